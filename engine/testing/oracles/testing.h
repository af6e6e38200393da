// Turns a sample into a small model, and runs it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/session/session.h"
#include "engine/testing/oracles/samples.h"
#include "kernels/support/lists.h"
#include "kernels/testing/matchers.h"

namespace graphrun::oracles {

using Texts = std::vector<std::string>;

// "a", "b" and so on.
Texts input_names(const Sample& sample);

// The same on every run. Each `seed` gives other values.
Tensor draw(const SampleInput& input, DType dtype, uint64_t seed);

// The sample's call is the function `f`. Functions and outputs can be added to it.
class SampleModel {
 public:
  SampleModel(const Sample& sample, DType dtype);

  // For use in a call: "a, b".
  const std::string& arguments() const { return arguments_; }
  void add_input(const std::string& name, const Tensor& value);
  // By default it takes the inputs of `f`.
  void add_function(const std::string& name, const std::string& result);
  void add_function(const std::string& name, const std::string& inputs, const std::string& result);
  void add_output(const std::string& name, const std::string& expression);

  std::string text() const;
  std::shared_ptr<const Model> parse() const;
  std::vector<Named<TensorSpec>> inputs() const;
  NamedTensors run(const std::string& device = "cpu", Mode mode = Mode::Graph,
                   bool fusion = true) const;

 private:
  NamedTensors inputs_;
  std::string arguments_;
  std::string state_;
  std::string functions_;
  std::string outputs_;
};

const std::shared_ptr<Device>& device_named(const std::string& name);

// Whether the call gives floats for floats, and so has derivatives.
bool has_float_result(const Sample& sample);

// For `grad`: the positions of the inputs that take the dtype, as "[0, 2]".
std::string float_positions(const Sample& sample);

}  // namespace graphrun::oracles
