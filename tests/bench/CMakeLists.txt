find_package(benchmark REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS ximgproc)

add_executable(bench_speed speed.cc)
target_link_libraries(bench_speed PRIVATE satin_test_support benchmark::benchmark opencv_ximgproc)

add_executable(bench_accuracy accuracy.cc)
target_link_libraries(bench_accuracy PRIVATE satin_test_support)

add_executable(bench_daemon daemon.cc)
target_link_libraries(bench_daemon PRIVATE satin_daemon_support)
