// ucontext only starts a fiber. Later switches use _longjmp, which makes no system call; its
// fortified form would refuse to change stacks.
#undef _FORTIFY_SOURCE

#include "kernels/testing/emulator/fiber.h"

#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <memory>

namespace graphrun::cuda::emulator {
namespace {

constexpr size_t kStackBytes = (128 << 10) + 192;  // the odd part spreads them over the cache

struct Fiber {
  jmp_buf paused_at;
  bool is_started = false;
};

std::array<Fiber, kMostFibers> fibers;
Fiber* running = nullptr;
jmp_buf resumed_from;

void start(int number, void (*main)()) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = fiber_stacks().data() + number * kStackBytes;
  context.uc_stack.ss_size = kStackBytes;
  context.uc_link = nullptr;
  makecontext(&context, main, 0);
  fibers[number].is_started = true;
  setcontext(&context);
}

}  // namespace

void resume_fiber(int number, void (*main)()) {
  running = &fibers[number];
  if (_setjmp(resumed_from) != 0) {
    return;
  }
  if (running->is_started) {
    _longjmp(running->paused_at, 1);
  }
  start(number, main);
}

void pause_fiber() {
  if (_setjmp(running->paused_at) == 0) {
    _longjmp(resumed_from, 1);
  }
}

void abandon_fibers() {
  for (Fiber& fiber : fibers) {
    fiber.is_started = false;
  }
}

std::span<char> fiber_stacks() {
  static const auto stacks = std::make_unique_for_overwrite<char[]>(kMostFibers * kStackBytes);
  return {stacks.get(), kMostFibers * kStackBytes};
}

}  // namespace graphrun::cuda::emulator
