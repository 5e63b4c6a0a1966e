# Turns the CUDA back end on if there is a toolkit that is new enough for it.
if(NOT DEFINED SATIN_CUDA)
  find_package(CUDAToolkit 12.8 QUIET)
endif()
option(SATIN_CUDA "Build the CUDA back end, which needs CUDA 12.8 or later" ${CUDAToolkit_FOUND})
if(NOT SATIN_CUDA)
  message(STATUS "Building without the CUDA back end")
  return()
endif()

find_package(CUDAToolkit 12.8 REQUIRED)
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
# Code for an architecture also runs on its later minor versions, and the PTX on all that follow.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75 80-real 86-real 89-real 90-real 100-real 120)
endif()
enable_language(CUDA)

# CMake 3.25.1 does not know nvcc's flag for C++20. The shared arithmetic is plain constexpr.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(SATIN_NVCC_OPTIONS --expt-relaxed-constexpr --threads=2)
