// Arranges the axes of a program so that neighbouring threads use neighbouring memory.
#pragma once

#include <vector>

#include "kernels/device/program.h"

namespace graphrun::cuda {

// One program, or two, that together do the work of this one. Parallel axes come first.
std::vector<Program> with_gpu_axes(const Program& program);

}  // namespace graphrun::cuda
