#pragma once

#include <cuda.h>

namespace satin::cuda {

/// A context of Satin's own on the first GPU. The runtime's primary context would stay for the life
/// of the process, and keep a laptop's GPU awake between calls.
class Context {
 public:
  /// Makes the context current on this thread, for as long as this lives.
  class Scope {
   public:
    explicit Scope(const Context& context);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    const Context& context_;
  };

  /// Throws std::runtime_error with the cause.
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

 private:
  CUresult (*push_)(CUcontext) = nullptr;
  CUresult (*pop_)(CUcontext*) = nullptr;
  CUresult (*destroy_)(CUcontext) = nullptr;
  CUcontext handle_ = nullptr;
};

}  // namespace satin::cuda
