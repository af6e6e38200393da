// A stack of its own for each emulated thread, so that it can pause at a barrier or a shuffle.
#pragma once

#include <span>

namespace graphrun::cuda::emulator {

inline constexpr int kMostFibers = 1024;

// Runs fiber `number` until it pauses. The first time, and after abandon_fibers(), it starts at
// `main`, which must never return.
void resume_fiber(int number, void (*main)());

// From inside a fiber, back to where it was resumed.
void pause_fiber();

void abandon_fibers();

std::span<char> fiber_stacks();

}  // namespace graphrun::cuda::emulator
