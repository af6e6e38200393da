// Feeds a model its inputs in slices, and joins what comes out.
#pragma once

#include <vector>

#include "format/model.h"

namespace graphrun {

// Slices the inputs whose first size is the first input's leading symbol; the others stay whole.
class Batches {
 public:
  // `inputs` are all of the model's, in order.
  Batches(const Model& model, NamedTensors inputs, int64_t batch_size);

  // At least one, which is empty if the inputs are.
  int64_t count() const { return rows_ == 0 ? 1 : (rows_ - 1) / batch_size_ + 1; }
  NamedTensors at(int64_t index) const;

 private:
  NamedTensors inputs_;
  std::vector<bool> is_sliced_;
  int64_t rows_ = 0;
  int64_t batch_size_;
};

// Along the first axis. A scalar output becomes one value for each batch.
NamedTensors join_batches(const std::vector<NamedTensors>& outputs);

}  // namespace graphrun
