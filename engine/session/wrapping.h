// A model as a function that the statements of another model can call.
#pragma once

#include "engine/interpreter/interpreter.h"
#include "engine/session/session.h"

namespace graphrun {

// It has an interpreter of its own, so the two models' names never meet, and its errors read as
// they do when it runs alone.
class WrappedModel {
 public:
  WrappedModel(std::shared_ptr<const Model> model, const ModelSettings& settings, const Group* root,
               Wrapper::Choice choose_outputs);

  const Operator* as_function() const { return &function_; }

 private:
  Value run(const Values& inputs);
  void bind_symbols(const Types& inputs);

  std::shared_ptr<const Model> model_;
  Wrapper::Choice choose_outputs_;
  Interpreter interpreter_;
  Operator function_;
  Types bound_for_;
};

// With a tuple's members as "name.0", "name.1". `signature` is that of all the model's outputs.
std::vector<Named<TensorType>> flattened_outputs(const Model& model, const Value& signature);

}  // namespace graphrun
