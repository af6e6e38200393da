// The safetensors format: the size of a JSON header, that header, and the elements.
#pragma once

#include "format/files/input_file.h"
#include "format/files/output_file.h"
#include "format/tensors/tensor_spec.h"

namespace graphrun {

bool is_safetensors(const FileBytes& bytes);

// A tensor of a dtype that is not read has only its `unread_because`.
std::vector<Named<TensorSpec>> parse_safetensors(const FileBytes& bytes);
void write_safetensors(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
