// Loads the CUDA module on demand, so that the program starts without a driver.
#pragma once

#include "kernels/device.h"

namespace graphrun {

// Throws MachineError with the reason if there is no such GPU.
std::shared_ptr<Device> open_cuda_device(int ordinal, const DeviceOptions& options);

// One entry for each GPU, or a single one that says why there is none.
std::vector<DeviceStatus> list_cuda_devices();

}  // namespace graphrun
