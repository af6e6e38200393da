#include "engine/session/wrapping.h"

#include "engine/binding/names.h"
#include "engine/binding/sizes.h"
#include "engine/values/tree.h"

namespace graphrun {
namespace {

void name_leaves(const std::string& name, const Value& signature,
                 std::vector<Named<TensorType>>& leaves) {
  if (const auto* type = signature.as<TensorType>()) {
    leaves.push_back({name, *type});
    return;
  }
  for (size_t index = 0; index < signature.items()->size(); ++index) {
    name_leaves(str(name, ".", index), (*signature.items())[index], leaves);
  }
}

}  // namespace

WrappedModel::WrappedModel(std::shared_ptr<const Model> model, const ModelSettings& settings,
                           const Group* root, Wrapper::Choice choose_outputs)
    : model_(std::move(model)),
      choose_outputs_(std::move(choose_outputs)),
      function_{"model", "*inputs", "", Style::Direct,
                [this](Args a) { return run(*a.value("inputs").items()); }} {
  interpreter_.change_globals() = declare_globals(*model_, settings);
  interpreter_.change_globals().root = root;
}

Value WrappedModel::run(const Values& inputs) {
  if (const Types types = types_in(Value::tuple(inputs)); types != bound_for_) {
    bind_symbols(types);
  }
  const Value outputs = interpreter_.run_main(*model_, inputs);
  const Arrays arrays = arrays_in(outputs);
  return Value::tuple(each(choose_outputs_(flattened_outputs(*model_, signature_of(outputs))),
                           [&](size_t position) { return arrays[position]; }));
}

void WrappedModel::bind_symbols(const Types& inputs) {
  bound_for_.clear();
  interpreter_.change_globals().symbols.clear();
  Sizes sizes(interpreter_);
  for (const Named<TensorSpec>& input : model_->inputs) {
    sizes.declare_symbols(input.value);
  }
  for (size_t index = 0; index < inputs.size(); ++index) {
    const auto& [name, declared] = model_->inputs[index];
    sizes.match(declared, inputs[index], str("input '", name, "'"));
  }
  bound_for_ = inputs;
}

std::vector<Named<TensorType>> flattened_outputs(const Model& model, const Value& signature) {
  std::vector<Named<TensorType>> leaves;
  std::set<std::string> names;
  for (size_t index = 0; index < model.output_names.size(); ++index) {
    name_leaves(model.output_names[index], signature.items()->at(index), leaves);
    while (names.size() < leaves.size()) {
      if (const std::string& name = leaves[names.size()].name; !names.insert(name).second) {
        fail_at(model.main.outputs[index].span, "two outputs are called '", name, "'");
      }
    }
  }
  return leaves;
}

}  // namespace graphrun
