// The part of the CUDA driver's header that Satin uses. See cuda_runtime.h.
#pragma once

// NOLINTBEGIN(readability-identifier-naming): these are CUDA's names.
enum CUresult { CUDA_SUCCESS = 0, CUDA_ERROR_UNKNOWN = 999 };
using CUdevice = int;
using CUcontext = struct CUctx_st*;
inline constexpr unsigned CU_CTX_SCHED_BLOCKING_SYNC = 4;
// NOLINTEND(readability-identifier-naming)
