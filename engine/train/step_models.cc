#include "engine/train/step_models.h"

#include "format/loading/model_file.h"
#include "kernels/support/lists.h"

namespace graphrun {
namespace {

constexpr std::string_view kUnpackGradients = R"(
inputs: [vector]
outputs: {size: start}
nodes:
  - grads, start = (), 0
  - for: w
    in: leaves(net)
    do:
      - grads = grads + (Cast(Reshape(vector[start:start + w.size], w.shape), w.dtype),)
      - start = start + w.size
)";

std::string batch_names(size_t count) {
  return join(
      each(counting(0, static_cast<int>(count)), [](int index) { return str("x", index); }));
}

std::string differentiation(size_t input_count) {
  return str(R"(
functions:
  mean_loss:
    inputs: [batch]
    nodes:
      - results = model(*batch)
    outputs: ['ReduceMean(results[0])', results]
nodes:
  - batch = [)",
             batch_names(input_count), R"(]
  - grads, (results,) = grad(mean_loss, none, net, has_aux=true)(batch)
)");
}

std::shared_ptr<const Model> parse_step(const std::string& text) {
  // Under this name, an import cannot mean a file in the current folder.
  return parse_model(text, "<library>/training step");
}

// A group of zeros, named and ordered as `net` is.
void declare_zeros(Model& model, const std::string& group, const ParameterTypes& trainable) {
  // A session keeps its initial values, so they all share one buffer.
  int64_t most_bytes = 0;
  for (const auto& [name, type] : trainable) {
    most_bytes = std::max(most_bytes, type.bytes());
  }
  const Buffer zeros = Tensor::filled({DType::UInt8, {most_bytes}}, false).buffer();
  for (const auto& [name, type] : trainable) {
    std::string member = str(group, ".", name);
    // With a star it would be a pattern.
    std::ranges::replace(member, '*', '_');
    model.parameters.push_back(
        {.name = member, .tensor = {.data = Tensor(type, zeros)}, .trainable = false});
  }
}

// Adam's averages: in float16 its epsilon is 0, and in bfloat16 its rate of 0.999 has no effect.
ParameterTypes widened(ParameterTypes types) {
  for (auto& [name, type] : types) {
    type = size_of(type.dtype()) < 4 ? type.with_dtype(DType::Float32) : type;
  }
  return types;
}

// `text` ends inside `nodes`, with `grads` bound.
std::shared_ptr<const Model> with_update(std::string text, const Optimizer& optimizer,
                                         const ParameterTypes& trainable) {
  const std::string rates =
      str("lr=", optimizer.learning_rate, ", weight_decay=", optimizer.weight_decay);
  std::vector<std::string> groups;
  if (optimizer.name != "sgd") {
    groups = {"m", "v"};
    text += str("  - ", optimizer.name, "(net, grads, m, v, t, ", rates, ")\n",
                "params: {t: {value: 0, trainable: false}}\n");
  } else if (optimizer.momentum != 0) {
    groups = {"velocity"};
    text += str("  - momentum(net, grads, velocity, beta=", optimizer.momentum, ", ", rates, ")\n");
  } else {
    text += str("  - sgd(net, grads, ", rates, ")\n");
  }
  Model model = *parse_step(text + "imports: [optimizers]\n");
  for (const std::string& group : groups) {
    declare_zeros(model, group, optimizer.name == "sgd" ? trainable : widened(trainable));
  }
  return std::make_shared<const Model>(std::move(model));
}

}  // namespace

std::shared_ptr<const Model> forward_step_model(size_t input_count) {
  const std::string batch = batch_names(input_count);
  return parse_step(str("inputs: [", batch, "]\noutputs: {results: 'model(", batch, ")'}\n"));
}

std::shared_ptr<const Model> whole_step_model(size_t input_count, const Optimizer& optimizer,
                                              const ParameterTypes& trainable) {
  return with_update(str("inputs: [", batch_names(input_count), "]\noutputs: [results]",
                         differentiation(input_count)),
                     optimizer, trainable);
}

TensorType gradient_vector_type(const ParameterTypes& trainable) {
  DType dtype = DType::Float32;
  int64_t size = 0;
  for (const auto& [name, type] : trainable) {
    dtype = type.dtype() == DType::Float64 ? DType::Float64 : dtype;
    size += type.count();
  }
  return {dtype, {size}};
}

std::shared_ptr<const Model> gradient_step_model(size_t input_count,
                                                 const ParameterTypes& trainable) {
  return parse_step(
      str("inputs: [", batch_names(input_count), ", share]\n", "outputs: [results, vector]",
          differentiation(input_count), "  - vector = Concat([Reshape(Cast(g, ",
          gradient_vector_type(trainable).dtype(), ") * share, (g.size,)) for g in grads])\n"));
}

std::shared_ptr<const Model> update_step_model(const Optimizer& optimizer,
                                               const ParameterTypes& trainable) {
  return with_update(std::string(kUnpackGradients), optimizer, trainable);
}

}  // namespace graphrun
