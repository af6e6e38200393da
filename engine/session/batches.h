// Cuts a model's inputs into slices along the symbol that its first input begins with.
#pragma once

#include <optional>
#include <vector>

#include "format/model/model.h"

namespace graphrun {

// For each input, whether its first size is the first input's leading symbol. Throws if there is
// none.
std::vector<bool> sliced_inputs(const Model& model);

// Throws unless the input has as many rows along this axis as the first, which ONNX does not ask.
void check_row_count(const Named<Tensor>& input, int axis, const Named<Tensor>& first);

// The type with another size along an axis. A scalar counts as one row.
TensorType with_rows(const TensorType& type, int64_t rows, int axis = 0);

// Slices the inputs that have the symbol, along whichever axis; the others stay whole.
class Batches {
 public:
  // `inputs` are all of the model's, in order.
  Batches(const Model& model, const NamedTensors& inputs, int64_t batch_size);

  // At least one, which is empty if the inputs are.
  int64_t count() const { return rows_ == 0 ? 1 : (rows_ - 1) / batch_size_ + 1; }
  // Of `count` batches from `index` on, as one.
  int64_t rows_in(int64_t index, int64_t count = 1) const;
  std::vector<Tensor> at(int64_t index, int64_t count = 1) const;

 private:
  std::vector<Tensor> inputs_;
  std::vector<std::optional<int>> axes_;
  int64_t rows_;
  int64_t batch_size_;
};

}  // namespace graphrun
