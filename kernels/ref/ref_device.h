#pragma once

#include <memory>

#include "kernels/device/device.h"

namespace graphrun {

// The oracle: plain loops and Eigen, floats in float64, written to be obviously right.
std::shared_ptr<Device> make_ref_device();

}  // namespace graphrun
