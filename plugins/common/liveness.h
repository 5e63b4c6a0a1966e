#pragma once

#include "common/handles.h"

namespace satin::gst {

/// Whether the data that reaches `sink_pad` comes from a live source.
inline bool is_upstream_live(GstPad* sink_pad) {
  const Handle<GstQuery> query(gst_query_new_latency());
  gboolean live = FALSE;
  if (gst_pad_peer_query(sink_pad, query.get())) {
    gst_query_parse_latency(query.get(), &live, nullptr, nullptr);
  }
  return live;
}

}  // namespace satin::gst
