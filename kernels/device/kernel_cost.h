// The work that a kernel asks for, on any device.
#pragma once

#include <string>

#include "kernels/device/kernel.h"

namespace graphrun {

struct KernelCost {
  // Each arithmetic step on floats counts as one, an Exp too.
  double flops = 0;
  // Each element that is read or written counts once.
  double bytes = 0;
};

KernelCost cost_of(const Kernel& kernel);

// One short line: "matmul 64x784x512", or "add max [64, 512]".
std::string kernel_title(const Kernel& kernel);

}  // namespace graphrun
