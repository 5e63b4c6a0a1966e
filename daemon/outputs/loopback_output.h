#pragma once

#include <utility>

#include <boost/asio/io_context.hpp>

#include <filesystem>
#include <memory>

#include "outputs/output.h"
#include "v4l2/modes.h"

namespace satin {

/// Holds a v4l2loopback device, which makes apps list it, and writes frames straight to it.
std::unique_ptr<Output> open_loopback(boost::asio::io_context& io,
                                      const std::filesystem::path& path, const VideoFormat& format,
                                      Wake wake);

}  // namespace satin
