#include "engine/verify/batches.h"

#include <algorithm>

#include "engine/verify/model_cut.h"
#include "kernels/tensor/lists.h"

namespace graphrun {
namespace {

// Empty if the input's first size is no symbol.
std::string leading_symbol(const Model& model, const TensorSpec& input) {
  for (const auto& [symbol, axis] : symbols_of(model, input)) {
    if (axis == 0) {
      return symbol;
    }
  }
  return "";
}

Tensor copy_rows(const Tensor& tensor, int64_t first, int64_t count) {
  Tensor rows(with_rows(tensor.type(), count));
  const int64_t row_bytes = with_rows(tensor.type(), 1).bytes();
  std::ranges::copy(tensor.bytes().subspan(first * row_bytes, count * row_bytes),
                    rows.bytes().begin());
  return rows;
}

Tensor join_output(const std::vector<NamedTensors>& outputs, size_t index) {
  const Named<Tensor>& first = outputs.front()[index];
  int64_t rows = 0;
  for (const NamedTensors& batch : outputs) {
    const TensorType& type = batch[index].value.type();
    if (with_rows(type, 0) != with_rows(first.value.type(), 0)) {
      fail("the batches of the output '", first.name,
           "' cannot be joined along the first axis: one is ", first.value.type(), " and another ",
           type);
    }
    rows += type.rank() == 0 ? 1 : type.shape()[0];
  }
  Tensor joined(with_rows(first.value.type(), rows));
  auto next = joined.bytes().begin();
  for (const NamedTensors& batch : outputs) {
    next = std::ranges::copy(batch[index].value.bytes(), next).out;
  }
  return joined;
}

}  // namespace

std::vector<bool> sliced_inputs(const Model& model) {
  const std::string symbol =
      model.inputs.empty() ? "" : leading_symbol(model, model.inputs[0].value);
  if (symbol.empty()) {
    fail_at(model.inputs.empty() ? model.span : model.inputs[0].value.span,
            "--batch-size needs a first input whose first size is a symbol, as in float32[N, 4]");
  }
  return each(model.inputs, [&](const Named<TensorSpec>& input) {
    return leading_symbol(model, input.value) == symbol;
  });
}

TensorType with_rows(const TensorType& type, int64_t rows) {
  Shape shape = type.rank() == 0 ? Shape{1} : type.shape();
  shape[0] = rows;
  return type.with_shape(std::move(shape));
}

Batches::Batches(const Model& model, const NamedTensors& inputs, int64_t batch_size)
    : inputs_(each(inputs, [](const Named<Tensor>& input) { return input.value; })),
      is_sliced_(sliced_inputs(model)),
      rows_(inputs_[0].shape()[0]),
      batch_size_(batch_size) {}

std::vector<Tensor> Batches::at(int64_t index) const {
  const int64_t first = index * batch_size_;
  std::vector<Tensor> batch = inputs_;
  for (size_t input = 0; input < batch.size(); ++input) {
    if (is_sliced_[input]) {
      batch[input] = copy_rows(batch[input], first, std::min(batch_size_, rows_ - first));
    }
  }
  return batch;
}

NamedTensors join_batches(const std::vector<NamedTensors>& outputs) {
  NamedTensors joined;
  for (const NamedTensors& batch : outputs) {
    if (batch.size() != outputs.front().size()) {
      fail("the batches cannot be joined, since they give different numbers of outputs");
    }
  }
  for (const Named<Tensor>& output : outputs.front()) {
    joined.push_back({output.name, join_output(outputs, joined.size())});
  }
  return joined;
}

}  // namespace graphrun
