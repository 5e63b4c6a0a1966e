# libsatin, in parts, so that each program links only what it uses.
function(satin_library name)
  add_library(satin_${name} STATIC ${ARGN})
  add_library(satin::${name} ALIAS satin_${name})
  target_include_directories(satin_${name} PUBLIC include PRIVATE .)
endfunction()

satin_library(settings settings/effects.cc settings/setting.cc settings/smooth_settings.cc)

satin_library(frame frame/frame.cc)

satin_library(threads threads/background_job.cc threads/worker_pool.cc)
target_link_libraries(satin_threads PUBLIC Threads::Threads)

# The per-frame filter in plain C++: what every back end shares, and the one that defines the answer.
satin_library(smooth_reference
  smooth/analytic_model.cc
  smooth/grid.cc
  smooth/recipe.cc
  smooth/reference_backend.cc
  smooth/startup_test.cc)
target_link_libraries(satin_smooth_reference PUBLIC satin::frame satin::settings)

satin_library(smooth_cpu
  smooth/cpu/band_filter.cc
  smooth/cpu/cell_kernels.cc
  smooth/cpu/cpu_backend.cc
  smooth/cpu/curve_kernels.cc
  smooth/cpu/grid_blur.cc
  smooth/cpu/pixel_kernels.cc
  smooth/cpu/sample_image.cc
  smooth/cpu/sigma_mapper.cc)
target_link_libraries(satin_smooth_cpu PUBLIC satin::smooth_reference PRIVATE satin::highway satin::threads)

# The kernels need vectors of a fixed size, 16 to 64 bytes. That rules out SVE, and makes EMU128 the
# last resort in place of SCALAR. The kernel checker covers it.
add_library(satin_highway INTERFACE)
add_library(satin::highway ALIAS satin_highway)
target_link_libraries(satin_highway INTERFACE hwy::hwy)
target_compile_definitions(satin_highway INTERFACE
  HWY_BROKEN_EMU128=0
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

satin_library(smooth_training
  smooth/training/examples.cc
  smooth/training/neighbourhood.cc
  smooth/training/regression.cc
  smooth/training/self_check.cc
  smooth/training/synthetic.cc
  smooth/training/trainer.cc
  smooth/training/untrained.cc)
target_link_libraries(satin_smooth_training
  PUBLIC satin::smooth_reference
  PRIVATE opencv_core ${LIBSVM_LIBRARY})

satin_library(smooth
  smooth/backend_keeper.cc
  smooth/model_keeper.cc
  smooth/smoother.cc
  smooth/training_schedule.cc)
target_link_libraries(satin_smooth
  PUBLIC satin::frame satin::settings
  PRIVATE satin::highway satin::smooth_cpu satin::smooth_training satin::threads)
