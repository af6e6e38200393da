// NumPy's zip archive of .npy files.
#pragma once

#include "format/input_file.h"
#include "format/output_file.h"

namespace graphrun {

NamedTensors parse_npz(const FileBytes& bytes);
void write_npz(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
