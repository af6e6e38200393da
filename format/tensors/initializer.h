// The values of `init`.
#pragma once

#include "format/tensors/tensor_spec.h"

namespace graphrun {

// Random values depend on the seed, the name and the element's index alone. They use only the
// arithmetic that IEEE 754 fixes, so they are the same on every machine.
Tensor initialize(const Initializer& initializer, const TensorType& type, uint64_t seed,
                  std::string_view name);

}  // namespace graphrun
