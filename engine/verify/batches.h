// Feeds a model its inputs in slices, and joins what comes out.
#pragma once

#include <vector>

#include "format/model.h"

namespace graphrun {

// For each input, whether its first size is the first input's leading symbol. Throws if there is
// none.
std::vector<bool> sliced_inputs(const Model& model);

// The type with another first size.
TensorType with_rows(const TensorType& type, int64_t rows);

// Slices those inputs; the others stay whole.
class Batches {
 public:
  // `inputs` are all of the model's, in order.
  Batches(const Model& model, const NamedTensors& inputs, int64_t batch_size);

  // At least one, which is empty if the inputs are.
  int64_t count() const { return rows_ == 0 ? 1 : (rows_ - 1) / batch_size_ + 1; }
  std::vector<Tensor> at(int64_t index) const;

 private:
  std::vector<Tensor> inputs_;
  std::vector<bool> is_sliced_;
  int64_t rows_;
  int64_t batch_size_;
};

// Along the first axis. A scalar output becomes one value for each batch.
NamedTensors join_batches(const std::vector<NamedTensors>& outputs);

}  // namespace graphrun
