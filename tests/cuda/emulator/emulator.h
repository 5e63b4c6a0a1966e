// What tests can do to the emulated GPU, and learn from it.
#pragma once

#include <cstddef>

namespace satin::emulator {

struct Faults {
  bool has_driver = true;
  /// After this many more calls that can fail, all do, as after a real device's fault. -1 is never.
  int calls_until_failure = -1;
  /// Frames come back with a wrong byte.
  bool corrupts_frames = false;
};

struct Counts {
  int contexts = 0;  ///< Alive now.
  int calls_without_context = 0;
  int allocations = 0;
  int launches = 0;
  int spinning_waits = 0;
  std::size_t bytes_copied = 0;
  std::size_t unpinned_bytes_copied = 0;
};

void set_faults(const Faults& faults);
Counts counts();

}  // namespace satin::emulator
