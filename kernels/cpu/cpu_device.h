#pragma once

#include <memory>

#include "kernels/cpu/base/instruction_sets.h"
#include "kernels/device/device.h"

namespace graphrun {

// 0 threads stands for the cores that this process may use.
std::shared_ptr<Device> make_cpu_device(int threads);

}  // namespace graphrun
