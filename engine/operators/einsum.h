#pragma once

#include <string>

#include "engine/graph/array.h"

namespace graphrun {

// NumPy's einsum on operands of one dtype, not bool. They are contracted from the left.
Array einsum(const std::string& equation, const Arrays& operands);

}  // namespace graphrun
