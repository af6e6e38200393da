// The safetensors format: the size of a JSON header, that header, and the elements.
#pragma once

#include "format/input_file.h"
#include "format/output_file.h"

namespace graphrun {

NamedTensors parse_safetensors(const FileBytes& bytes);
void write_safetensors(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
