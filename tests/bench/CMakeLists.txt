find_package(benchmark REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS ximgproc)

add_executable(bench_speed speed.cc)
target_link_libraries(bench_speed PRIVATE satin_test_support benchmark::benchmark opencv_ximgproc)

add_executable(bench_accuracy accuracy.cc)
target_link_libraries(bench_accuracy PRIVATE satin_test_support)

add_executable(bench_daemon daemon.cc)
target_link_libraries(bench_daemon PRIVATE satin_daemon_support)

# These measure the CPU, on any machine.
foreach(benchmark bench_speed bench_accuracy bench_daemon)
  target_link_libraries(${benchmark} PRIVATE satin_cuda_absent)
endforeach()

# It needs nothing but libc and a driver, so that it can be carried to a machine with a GPU.
if(SATIN_CUDA)
  add_executable(bench_gpu gpu.cc windowed_bilateral.cu ../support/picture.cc ../support/random_case.cc)
  target_include_directories(bench_gpu PRIVATE .. ../../core ../../cuda)
  target_link_libraries(bench_gpu PRIVATE satin::cuda -static-libstdc++ -static-libgcc)
endif()
