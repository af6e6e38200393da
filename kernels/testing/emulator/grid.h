// Runs the blocks and threads of one launch.
#pragma once

#include <vector>

#include "kernels/testing/emulator/host_compiler.h"

namespace graphrun::cuda::emulator {

// Blocks and warps run from last to first, so that code which counts on the obvious order goes
// wrong. Throws Fault.
void run_grid(const HostFunction& function, int blocks, int block_size,
              std::vector<uint64_t> arguments);

}  // namespace graphrun::cuda::emulator
