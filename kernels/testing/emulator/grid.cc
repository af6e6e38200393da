#include "kernels/testing/emulator/grid.h"

#include <algorithm>

#include "kernels/tensor/element.h"
#include "kernels/testing/emulator/access_checker.h"
#include "kernels/testing/emulator/calls.h"
#include "kernels/testing/emulator/fiber.h"
#include "kernels/testing/emulator/memory.h"

namespace graphrun::cuda::emulator {
namespace {

enum class State : uint8_t { AtShuffle, AtBarrier, Done };

struct Thread {
  State state = State::Done;
  uint64_t offered = 0;
  unsigned source_lane = 0;
  uint64_t received = 0;
};

struct Grid {
  const HostFunction& function;
  std::vector<uint64_t> arguments;
  AccessChecker checker;
  std::vector<Thread> threads;
  Hooks hooks{};
  std::string fault;
};

Grid* grid = nullptr;

// These run inside fibers, which no exception may leave.

Thread& pause_thread(State state) {
  Thread& thread = grid->threads[grid->hooks.thread];
  thread.state = state;
  pause_fiber();
  return thread;
}

void thread_main() {
  while (true) {
    grid->function.entry(grid->arguments.data());
    pause_thread(State::Done);
  }
}

void on_failure(const char* message) {
  grid->fault = message;
  pause_fiber();
}

void on_access(const void* address, unsigned long bytes, bool is_write, bool is_aligned_type) {
  try {
    grid->checker.check(static_cast<int>(grid->hooks.thread),
                        {static_cast<const std::byte*>(address), bytes}, is_write, is_aligned_type);
    return;
  } catch (const Fault& fault) {
    grid->fault = fault.what();
  }
  pause_fiber();
}

unsigned long long on_shuffle(unsigned long long value, unsigned source_lane) {
  Thread& thread = grid->threads[grid->hooks.thread];
  thread.offered = value;
  thread.source_lane = source_lane;
  return pause_thread(State::AtShuffle).received;
}

Hooks make_hooks(int block_size) {
  Hooks hooks{};
  hooks.block_size = block_size;
  hooks.stacks_begin = fiber_stacks().data();
  hooks.stacks_end = fiber_stacks().data() + fiber_stacks().size();
  hooks.access = on_access;
  hooks.barrier = [] { pause_thread(State::AtBarrier); };
  hooks.shuffle = on_shuffle;
  hooks.fail = on_failure;
  hooks.float16_value = [](uint16_t bits) { return convert<float>(Float16{bits}); };
  hooks.float16_bits = [](float value) { return Float16::from(value).bits; };
  return hooks;
}

// Until each of its threads is done, or at a barrier.
void run_warp(int first) {
  const std::span<Thread> rest = std::span(grid->threads).subspan(first);
  const std::span<Thread> warp = rest.first(std::min<size_t>(kWarpSize, rest.size()));
  while (true) {
    for (int lane = 0; lane < warp.size(); ++lane) {
      grid->hooks.thread = first + lane;
      resume_fiber(first + lane, thread_main);
      require(grid->fault.empty(), "thread ", first + lane, ": ", grid->fault);
    }
    const auto shuffling = std::ranges::count(warp, State::AtShuffle, &Thread::state);
    if (shuffling == 0) {
      return;
    }
    require(shuffling == kWarpSize, "only ", shuffling, " threads of a warp reach a shuffle");
    for (Thread& thread : warp) {
      thread.received = warp[thread.source_lane % kWarpSize].offered;
    }
  }
}

void run_block() {
  const auto size = static_cast<int>(grid->threads.size());
  grid->checker.start_block();
  while (true) {
    for (int first = (size - 1) / kWarpSize * kWarpSize; first >= 0; first -= kWarpSize) {
      run_warp(first);
    }
    const auto waiting = std::ranges::count(grid->threads, State::AtBarrier, &Thread::state);
    if (waiting == 0) {
      return;
    }
    require(waiting == size, "only ", waiting, " of ", size, " threads reach a barrier");
    grid->checker.pass_barrier();
  }
}

}  // namespace

void run_grid(const HostFunction& function, int blocks, int block_size,
              std::vector<uint64_t> arguments) {
  std::vector<AccessChecker::Region> buffers;
  for (uint64_t& argument : arguments) {
    if (is_device_address(argument)) {
      buffers.emplace_back(allocation_at(argument));
      argument = reinterpret_cast<uint64_t>(host_address(argument, 0));
    }
  }
  const std::span shared(function.linkage->shared_begin, function.linkage->shared_end);
  Grid launched{function, std::move(arguments), AccessChecker(buffers, std::as_bytes(shared)),
                std::vector<Thread>(block_size), make_hooks(block_size)};
  grid = &launched;
  function.linkage->hooks = &launched.hooks;
  try {
    for (int block = blocks; block-- > 0;) {
      launched.hooks.block = block;
      run_block();
    }
  } catch (const Fault& fault) {
    abandon_fibers();
    throw Fault(str(function.name, ", block ", launched.hooks.block, ": ", fault.what()));
  }
}

}  // namespace graphrun::cuda::emulator
