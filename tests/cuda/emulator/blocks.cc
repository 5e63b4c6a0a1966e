#include "blocks.h"

#include <boost/context/fiber.hpp>

#include <stdexcept>
#include <vector>

namespace satin::emulator {
namespace {

using boost::context::fiber;

constexpr std::size_t kStackBytes = std::size_t{32} * 1024;

/// Plays one thread of every block in turn, and steps aside at each barrier.
struct Lane {
  dim3 index;
  fiber self;
  fiber scheduler;
  bool has_work = true;
  bool has_returned = false;

  void resume();
  void yield() { scheduler = std::move(scheduler).resume(); }
};

thread_local Lane* running = nullptr;

void Lane::resume() {
  threadIdx = index;
  running = this;
  self = std::move(self).resume();
}

void run_block(std::vector<Lane>& lanes, bool is_backwards) {
  for (Lane& lane : lanes) lane.has_returned = false;
  for (std::size_t left = lanes.size(); left > 0;) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      lanes[is_backwards ? lanes.size() - 1 - i : i].resume();
    }
    const auto returned =
        static_cast<std::size_t>(std::ranges::count(lanes, true, &Lane::has_returned));
    if (returned != 0 && returned != left)
      throw std::logic_error("only some threads of a block reached a barrier");
    left -= returned;
  }
}

}  // namespace

void run_grid(dim3 blocks, dim3 threads, const std::function<void()>& thread) {
  std::vector<Lane> lanes(std::size_t{threads.x} * threads.y * threads.z);
  for (unsigned i = 0; Lane & lane : lanes) {
    lane.index = dim3(i % threads.x, i / threads.x % threads.y, i / threads.x / threads.y);
    ++i;
    lane.self = fiber(std::allocator_arg, boost::context::fixedsize_stack(kStackBytes),
                      [&](fiber&& scheduler) {
                        lane.scheduler = std::move(scheduler);
                        while (lane.has_work) {
                          thread();
                          lane.has_returned = true;
                          lane.yield();
                        }
                        return std::move(lane.scheduler);
                      });
  }

  blockDim = threads;
  for (unsigned i = 0; i < blocks.x * blocks.y * blocks.z; ++i) {
    blockIdx = dim3(i % blocks.x, i / blocks.x % blocks.y, i / blocks.x / blocks.y);
    run_block(lanes, i % 2 == 1);
  }
  for (Lane& lane : lanes) {
    lane.has_work = false;
    lane.resume();
  }
}

}  // namespace satin::emulator

void __syncthreads() {
  satin::emulator::running->yield();
}
