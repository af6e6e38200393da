// NumPy's zip archive of .npy files.
#pragma once

#include "format/files/input_file.h"
#include "format/files/output_file.h"
#include "format/tensors/tensor_spec.h"

namespace graphrun {

bool is_zip(const FileBytes& bytes);

// If it has a member called `only`, the others are left alone, and may hold anything.
// A member of a kind that is not read has only its `unread_because`.
std::vector<Named<TensorSpec>> parse_npz(const FileBytes& bytes, const std::string& only = "");
void write_npz(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
