// NumPy's file of one array.
#pragma once

#include <string>

#include "format/input_file.h"

namespace graphrun {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// Throws UnreadDType for an array that is sound, but of another kind.
Tensor parse_npy(const FileBytes& bytes);

// All that comes before the elements.
std::string npy_header(const TensorType& type);

}  // namespace graphrun
