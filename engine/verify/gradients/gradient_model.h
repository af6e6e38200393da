// The models that the gradient check derives from the user's.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/session/session.h"

namespace graphrun {

struct BoundParameter {
  std::string name;
  Tensor value;
  bool is_trainable;

  // The input of a derived model that sets it, if it is trainable.
  std::string input_name() const { return "value of " + name; }
};

// A model with its first values, whether they came from files, flags or initializers.
struct BoundModel {
  std::shared_ptr<const Model> model;
  NamedTensors inputs;
  std::vector<BoundParameter> parameters;
};

BoundModel bind_model(const std::shared_ptr<const Model>& model,
                      const std::vector<Named<TensorSpec>>& inputs,
                      const std::shared_ptr<Device>& device, const SessionOptions& options);

BoundModel with_floats_as(BoundModel bound, DType precision);

inline constexpr const char* kSeedInput = "seed of the gradient";

// Has the same outputs. Its inputs are the model's, and the trainable parameters.
std::shared_ptr<const Model> forward_model(const BoundModel& bound, DType precision);

// The same, but what passes through a parameter or a queue is changed a little, which shows the
// outputs that depend on it.
std::shared_ptr<const Model> disturbed_model(const BoundModel& bound, DType precision);

// Also takes the seed, and gives the gradients of one flattened output: for the float inputs, and
// then for the trainable parameters.
std::shared_ptr<const Model> gradient_model(const BoundModel& bound, DType precision,
                                            const std::string& output);

}  // namespace graphrun
