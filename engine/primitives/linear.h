#pragma once

#include "engine/graph/primitive.h"

namespace graphrun {

// A primitive that is linear in its float inputs taken together, and so is its own derivative.
class Linear : public Primitive {
 public:
  Tangents jvp(const Application& at, const Tangents& tangents) const final;
  Tangents vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const final;
  Residuals residuals(const Types& inputs) const final { return Residuals::of_linear(inputs); }
  // Gives all inputs a batch axis, and applies with_batch_axis().
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 protected:
  // The transpose: the cotangent of one input.
  virtual Array transposed(const Application& at, const Array& cotangent, size_t input) const = 0;
  // The same operation on inputs that have one more axis in front.
  virtual Array with_batch_axis(const Arrays& inputs) const = 0;
};

}  // namespace graphrun
