// ONNX's own layout for tests: model.onnx beside test_data_set_N/{input,output}_K.pb.
#pragma once

#include <filesystem>
#include <vector>

#include "format/model/model.h"

namespace graphrun {

// In natural order. Empty unless the folder has that layout.
std::vector<std::filesystem::path> onnx_data_sets(const std::filesystem::path& folder);

// The files go by their tensors' names if those are all inputs, and else by their numbers.
std::vector<Named<TensorSpec>> load_onnx_inputs(const std::filesystem::path& data_set);
// A sequence `y` gives `y.0`, `y.1` and so on.
NamedTensors load_onnx_outputs(const std::filesystem::path& data_set);

}  // namespace graphrun
