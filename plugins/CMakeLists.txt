# The headers in common/, which the daemon uses too.
add_library(satin_gst_common INTERFACE)
target_include_directories(satin_gst_common INTERFACE .)
target_link_libraries(satin_gst_common INTERFACE PkgConfig::GstVideo)

# Apart from the plugin, so that tests can link them, each with the kind of GPU that it wants.
add_library(satin_elements STATIC
  pinned_allocator.cc
  properties.cc
  smooth_element.cc
  stream_timer.cc
  video_frames.cc
  writable_frames.cc)
target_include_directories(satin_elements PRIVATE ../cuda/include)
target_link_libraries(satin_elements PUBLIC satin::smooth satin_gst_common)

add_library(gstsatin MODULE plugin.cc)
target_link_libraries(gstsatin PRIVATE satin_elements satin::cuda)
target_compile_definitions(gstsatin PRIVATE PACKAGE="satin" SATIN_VERSION="${PROJECT_VERSION}")
target_link_options(gstsatin PRIVATE LINKER:--no-undefined)
# A folder of its own, because GStreamer tries every library under its plugin path.
set_target_properties(gstsatin PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/gstreamer-1.0)
install(TARGETS gstsatin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0)
