#pragma once

#include "protocol/rpc.h"
#include "service/service.h"

namespace satin {

/// The protocol's methods, as docs/protocol.md describes them.
rpc::Handler make_handler(Service& service, SettingsStore& settings);

}  // namespace satin
