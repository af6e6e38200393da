#pragma once

#include <functional>
#include <memory>
#include <string>

#include "kernels/device.h"

namespace graphrun {

// 0 threads stands for the cores that this process may use.
std::shared_ptr<Device> make_cpu_device(int threads);

// The instruction set that kernels are prepared for, such as "AVX2".
std::string cpu_instruction_set();

// For tests: calls `work` once with each instruction set that this machine has in force.
void for_each_instruction_set(const std::function<void()>& work);

}  // namespace graphrun
