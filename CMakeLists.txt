cmake_minimum_required(VERSION 3.25)
project(satin VERSION 0.1.0 DESCRIPTION "Real-time video-call filter" LANGUAGES CXX)

option(SATIN_BUILD_TESTS "Build the tests" OFF)
option(SATIN_BUILD_BENCHMARKS "Build the benchmarks" OFF)
set(SATIN_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wnon-virtual-dtor;-Wfloat-conversion>")
if(SATIN_SANITIZE)
  add_compile_options(-fsanitize=${SATIN_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SATIN_SANITIZE})
endif()

include(cmake/Cuda.cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core)
find_library(LIBSVM_LIBRARY svm REQUIRED)
pkg_check_modules(GstVideo REQUIRED IMPORTED_TARGET gstreamer-video-1.0>=1.22)

add_subdirectory(core)
add_subdirectory(cuda)
add_subdirectory(plugins)
add_subdirectory(daemon)
include(cmake/InstallSystemFiles.cmake)

if(SATIN_BUILD_TESTS OR SATIN_BUILD_BENCHMARKS)
  enable_testing()
  add_subdirectory(tests)
endif()
