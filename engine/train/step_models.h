// The statements that train puts around a model, as the `outer` of a Wrapper. They call `model`
// with all inputs, and take its first output for the loss. The optimisers are the library's.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "format/model/model.h"

namespace graphrun {

struct Optimizer {
  std::string name = "adam";  // or "adamw", "sgd", "none"
  double learning_rate = 0.001;
  double momentum = 0;
  double weight_decay = 0;

  bool is_none() const { return name == "none"; }
};

using ParameterTypes = std::vector<Named<TensorType>>;

// Gives the outputs.
std::shared_ptr<const Model> forward_step_model(size_t input_count);

// Gives the outputs, and updates the parameters.
std::shared_ptr<const Model> whole_step_model(size_t input_count, const Optimizer& optimizer,
                                              const ParameterTypes& trainable);

// The same step in two halves, between which the ranks add up one vector with all gradients.
TensorType gradient_vector_type(const ParameterTypes& trainable);

// Has a last input, which scales the gradients. Gives the outputs, and then that vector.
std::shared_ptr<const Model> gradient_step_model(size_t input_count,
                                                 const ParameterTypes& trainable);

// Its input is that vector.
std::shared_ptr<const Model> update_step_model(const Optimizer& optimizer,
                                               const ParameterTypes& trainable);

}  // namespace graphrun
