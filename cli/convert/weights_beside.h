#pragma once

#include <filesystem>

#include "kernels/tensor/tensor.h"

namespace graphrun::cli {

// Saves model.safetensors for model.yaml, and returns its path. If that name holds other tensors,
// which are not the weights of the model that is being replaced, it takes model-2.safetensors.
std::filesystem::path save_weights_beside(const std::filesystem::path& model,
                                          const NamedTensors& weights);

}  // namespace graphrun::cli
