#pragma once

#include <filesystem>
#include <optional>

#include "kernels/tensor/tensor.h"

namespace graphrun::cli {

struct WeightsBeside {
  std::filesystem::path file;
  // Nothing if the file holds them already.
  std::optional<NamedTensors> to_save;
};

// Chooses model.safetensors for model.yaml. If that name holds other tensors, which are not the
// weights of the model that is being replaced, it takes model-2.safetensors.
WeightsBeside place_weights_beside(const std::filesystem::path& model, const NamedTensors& weights);

}  // namespace graphrun::cli
