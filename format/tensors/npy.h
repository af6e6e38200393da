// NumPy's file of one array.
#pragma once

#include <string>

#include "format/files/input_file.h"
#include "format/files/output_file.h"

namespace graphrun {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

bool is_npy(const FileBytes& bytes);

// Throws UnreadDType for an array that is sound, but of another kind.
Tensor parse_npy(const FileBytes& bytes);

// All that comes before the elements.
std::string npy_header(const TensorType& type);

// Of one tensor.
void write_npy(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
