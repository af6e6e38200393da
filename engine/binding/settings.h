#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "format/model/model.h"
#include "format/tensors/weights.h"

namespace graphrun {

// What the flags, or a test's keys, change about a model.
struct ModelSettings {
  std::vector<Named<PlainData>> constants;
  std::map<std::string, int64_t> dims;
  uint64_t seed = 0;
  std::optional<std::filesystem::path> weights;
  bool random_inputs = false;
  // If set, the content of `weights`, which is then not read.
  std::optional<NamedTensors> loaded_weights;
  WeightsRules weights_rules;
};

}  // namespace graphrun
