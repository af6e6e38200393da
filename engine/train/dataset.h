// The rows that a model is fitted to, or validated on.
#pragma once

#include <span>
#include <vector>

#include "engine/session/configuration.h"

namespace graphrun {

using Rows = std::vector<int64_t>;

// All of a model's inputs. Those in mapped files stay there, and are read a batch at a time.
class Dataset {
 public:
  // The inputs are made on `host`, a device that computes in host memory.
  Dataset(const Model& model, const std::vector<Named<TensorSpec>>& given,
          const ModelSettings& settings, std::shared_ptr<Device> host);

  struct Input {
    std::string name;
    Tensor values;
    DType dtype;  // the model's, which `values` may not have yet
    bool is_sliced;
  };

  const std::vector<Input>& inputs() const { return inputs_; }
  int64_t size() const { return inputs_[0].values.shape()[0]; }

  // One tensor for each input, in order.
  std::vector<Tensor> batch(std::span<const int64_t> rows) const;

 private:
  std::vector<Input> inputs_;
};

// Some rows of a dataset.
struct Split {
  std::shared_ptr<const Dataset> data;
  Rows rows;

  static Split whole(Dataset data);

  // Takes this share of the rows out, at random.
  Split hold_out(double fraction, uint64_t seed);
  // The same on every machine. Epochs count from 1.
  Rows shuffled(uint64_t seed, int64_t epoch) const;
};

// The inputs for validation: as `given`, with the sliced ones from `file`. They have the same
// columns or keys there, or else the inputs' names.
std::vector<Named<TensorSpec>> inputs_from_file(const Model& model,
                                                std::vector<Named<TensorSpec>> given,
                                                const std::filesystem::path& file);

}  // namespace graphrun
