find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(GstApp REQUIRED IMPORTED_TARGET gstreamer-app-1.0)
pkg_check_modules(PipeWire REQUIRED IMPORTED_TARGET libpipewire-0.3)
pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)
pkg_check_modules(Toml REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(TurboJpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_get_variable(system_plugins gstreamer-1.0 pluginsdir)

# Sanitized and optimised, Asio and the JSON library take twice as long to compile.
if(SATIN_SANITIZE)
  add_compile_options(-O0)
endif()

# The programs find the plugin by its place beside them, in any prefix and in the build folder.
file(RELATIVE_PATH plugin_from_bin
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gstreamer-1.0)
cmake_path(SET plugins_beside_bin NORMALIZE ${PROJECT_BINARY_DIR}/bin/${plugin_from_bin})
cmake_path(GET plugins_beside_bin PARENT_PATH libraries_beside_bin)
file(MAKE_DIRECTORY ${libraries_beside_bin})
file(CREATE_LINK ${PROJECT_BINARY_DIR}/gstreamer-1.0 ${plugins_beside_bin} SYMBOLIC)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../config/presets.toml)
file(READ ../config/presets.toml presets)
configure_file(settings/built_in_presets.h.in built_in_presets.h @ONLY)

# What both programs use. It links no GStreamer, so that satinctl starts at once.
add_library(satin_control STATIC
  protocol/places.cc
  protocol/rpc.cc
  settings/config_file.cc
  settings/keys.cc
  v4l2/cameras.cc
  v4l2/controls.cc
  v4l2/device.cc
  v4l2/modes.cc)
target_include_directories(satin_control PUBLIC .)
target_compile_definitions(satin_control
  PUBLIC SATIN_VERSION="${PROJECT_VERSION}"
  PRIVATE SATIN_PLUGIN_FROM_BIN="${plugin_from_bin}/libgstsatin.so")
target_link_libraries(satin_control
  PUBLIC satin::settings Boost::headers fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE PkgConfig::Toml)

add_library(satin_client STATIC client/doctor.cc client/reports.cc client/rpc_client.cc)
target_compile_definitions(satin_client PRIVATE SATIN_SYSTEM_PLUGINS="${system_plugins}")
target_link_libraries(satin_client PUBLIC satin_control)

add_library(satin_service STATIC
  outputs/loopback_output.cc
  outputs/loopback_readers.cc
  outputs/output_set.cc
  outputs/pipeline_output.cc
  outputs/pipewire_formats.cc
  outputs/pipewire_output.cc
  service/connection.cc
  service/control_server.cc
  service/feed.cc
  service/lifecycle.cc
  service/methods.cc
  service/service.cc
  service/source_finder.cc
  settings/settings_store.cc
  v4l2/stream.cc
  video/camera_reader.cc
  video/capture.cc
  video/effect_chain.cc
  video/frame_fitter.cc
  video/frame_meter.cc
  video/gstreamer.cc
  video/jpeg_filter.cc
  video/mjpeg_decoder.cc
  video/pacer.cc
  video/placeholder.cc
  video/recolour.cc
  video/v4l2_layout.cc)
target_include_directories(satin_service PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(satin_service
  PUBLIC satin_control satin_gst_common spdlog::spdlog PkgConfig::Systemd
  PRIVATE satin::highway PkgConfig::GstApp PkgConfig::PipeWire PkgConfig::TurboJpeg)

add_executable(satind satind.cc)
target_link_libraries(satind PRIVATE satin_service CLI11::CLI11)
add_dependencies(satind gstsatin)

add_executable(satinctl satinctl.cc)
target_link_libraries(satinctl PRIVATE satin_client CLI11::CLI11)

set_target_properties(satind satinctl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS satind satinctl)
