// Tensors as JSON or YAML, and the index of a set of shards.
#pragma once

#include "format/tensors/file_format.h"

namespace graphrun {

TensorSpecs parse_text_tensors(const FileToRead& file);

// As `run --json` prints them.
void write_json_tensors(OutputFile& file, const NamedTensors& tensors);

}  // namespace graphrun
