find_package(OpenCV REQUIRED COMPONENTS imgproc)
pkg_check_modules(GstCheck REQUIRED IMPORTED_TARGET gstreamer-check-1.0 gstreamer-controller-1.0)

add_library(satin_test_support STATIC
  support/clips.cc
  support/element.cc
  support/filtering.cc
  support/judge.cc
  support/picture.cc
  support/random_case.cc)
target_include_directories(satin_test_support PUBLIC . ../core)
target_compile_definitions(satin_test_support PRIVATE
  SATIN_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
target_link_libraries(satin_test_support PUBLIC
  satin::highway satin::smooth_cpu satin::smooth_training satin_elements
  opencv_imgproc PkgConfig::GstCheck)

add_library(satin_daemon_support STATIC support/daemon.cc)
target_compile_definitions(satin_daemon_support PUBLIC
  SATIN_PROGRAMS="$<TARGET_FILE_DIR:satind>" SATIN_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(satin_daemon_support PUBLIC satin_client satin_service satin_test_support)
add_dependencies(satin_daemon_support satind satinctl)

if(SATIN_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(NOT SATIN_BUILD_TESTS)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# satin_test(NAME LABEL SOURCE...). TSan runs the label "threads".
function(satin_test name label)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE satin_test_support GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

satin_test(kernel_checker kernels core/kernel_checker.cc core/simd_candidates.cc cuda/cuda_candidate.cc)
target_compile_definitions(kernel_checker PRIVATE SATIN_GPU_NAME="CUDA")
target_link_libraries(kernel_checker PRIVATE satin::cuda)

# The real kernels and their launch code, built for the host against cuda/emulator.
find_package(Boost 1.74 REQUIRED COMPONENTS context)
set_source_files_properties(../cuda/kernels.cu PROPERTIES LANGUAGE CXX)
satin_test(cuda_emulated_test cuda-emulated
  ../cuda/context.cc
  ../cuda/cuda_backend.cc
  ../cuda/device_filter.cc
  ../cuda/device_smoother.cc
  ../cuda/kernels.cu
  core/kernel_checker.cc
  cuda/cuda_candidate.cc
  cuda/emulated_test.cc
  cuda/emulator/blocks.cc
  cuda/emulator/runtime.cc)
target_compile_definitions(cuda_emulated_test PRIVATE SATIN_GPU_NAME="EmulatedCUDA")
target_include_directories(cuda_emulated_test PRIVATE cuda/emulator ../cuda/include)
target_link_libraries(cuda_emulated_test PRIVATE Boost::context)

satin_test(filter_test filter
  core/clips_test.cc
  core/exact_filter_test.cc
  core/filter_properties_test.cc
  core/grid_test.cc
  core/peak_tracker_test.cc
  core/settings_test.cc
  core/training_schedule_test.cc
  core/training_test.cc)
target_link_libraries(filter_test PRIVATE satin_cuda_absent)
satin_test(smoother_test threads core/smoother_test.cc core/threads_test.cc)
satin_test(element_test threads plugins/smooth_buffers_test.cc plugins/smooth_stream_test.cc)

satin_test(daemon_parts_test daemon
  daemon/cameras_test.cc
  daemon/lifecycle_test.cc
  daemon/rpc_test.cc
  daemon/settings_store_test.cc
  daemon/video_test.cc)
# Not under TSan: GStreamer hands frames between threads through GLib's locks, which it cannot see.
satin_test(daemon_test daemon daemon/control_test.cc daemon/streaming_test.cc)
target_link_libraries(element_test PRIVATE satin_cuda_absent)
target_link_libraries(daemon_parts_test PRIVATE satin_daemon_support)
target_link_libraries(daemon_test PRIVATE satin_daemon_support)

if(SATIN_SANITIZE)
  foreach(target daemon_parts_test daemon_test satin_daemon_support)
    target_compile_options(${target} PRIVATE -O0) # As in daemon/.
  endforeach()
endif()

# A sanitizer brings its own malloc, and gst-launch cannot load a plugin that needs one.
if(NOT SATIN_SANITIZE)
  satin_test(memory_test memory core/memory_test.cc)
  add_test(NAME InstalledPlugin
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plugins/installed_test.sh ${PROJECT_BINARY_DIR})

  add_test(NAME System.Guest
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system/guest_test.sh ${PROJECT_BINARY_DIR})
  add_test(NAME System.PipeWire
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/system/pipewire_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(System.Guest System.PipeWire PROPERTIES
    LABELS system RUN_SERIAL TRUE TIMEOUT 1500)
endif()
