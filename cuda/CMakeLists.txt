# satin::cuda is the back end if there is a toolkit, and otherwise says that there was none.
add_library(satin_cuda_absent OBJECT absent.cc)
target_include_directories(satin_cuda_absent PUBLIC include)
target_link_libraries(satin_cuda_absent PUBLIC satin::frame)

if(NOT SATIN_CUDA)
  add_library(satin::cuda ALIAS satin_cuda_absent)
  return()
endif()

add_library(satin_cuda STATIC context.cc cuda_backend.cc device_filter.cc kernels.cu)
add_library(satin::cuda ALIAS satin_cuda)
target_include_directories(satin_cuda PUBLIC include PRIVATE ../core)
# The static runtime looks for the driver only when it is first called.
target_link_libraries(satin_cuda PUBLIC satin::smooth_reference CUDA::cudart_static)
target_compile_options(satin_cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:${SATIN_NVCC_OPTIONS};-Xptxas=--warn-on-spills,--warn-on-local-memory-usage>")

add_library(satin_device_smoother STATIC device_smoother.cc)
add_library(satin::device_smoother ALIAS satin_device_smoother)
target_include_directories(satin_device_smoother PRIVATE ../core)
target_link_libraries(satin_device_smoother
  PUBLIC satin::cuda
  PRIVATE satin::highway satin::smooth_cpu satin::smooth_training)
