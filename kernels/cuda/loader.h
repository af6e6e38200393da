// Loads the CUDA module on demand, so that the program starts without a driver.
#pragma once

#include "kernels/device/device.h"

namespace graphrun {

// Throws MachineError with the reason if there is no such GPU.
std::shared_ptr<Device> open_cuda_device(int ordinal, const DeviceOptions& options);

// One entry for each GPU, or a single one that says why there is none.
std::vector<DeviceStatus> list_cuda_devices();

// Compiles a kernel for a GPU architecture such as "sm_90", which needs no GPU. Returns the CUDA
// source, which is empty if a library does the work.
std::string compile_for_cuda(const Kernel& kernel, const std::string& architecture);

}  // namespace graphrun
