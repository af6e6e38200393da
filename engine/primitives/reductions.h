#pragma once

#include "engine/primitives/linear.h"
#include "engine/primitives/shaping.h"
#include "kernels/device/op.h"

namespace graphrun {

// Who gets the gradient of a maximum or minimum that several elements reach.
enum class Ties : uint8_t { Share, FirstWins };

// Add, Mul, Max or Min over some axes, which stay with size 1.
class Reduce final : public Primitive {
 public:
  Reduce(Op op, Axes axes, Ties ties = Ties::Share)
      : op_(op), axes_(std::move(axes)), ties_(ties) {}

  Op op() const { return op_; }
  const Axes& axes() const { return axes_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents vjp(const Application& at, const Tangents& cotangents,
               const Flags& wanted) const override;
  Residuals residuals(const Types& inputs) const override;
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  // `t`, in the input's shape, times the result's derivative by each element.
  Array weighted(const Application& at, const Array& t) const;

  Op op_;
  Axes axes_;
  Ties ties_;
};

class CumulativeSum final : public Linear {
 public:
  explicit CumulativeSum(int axis) : axis_(axis) {}

  int axis() const { return axis_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override { return inputs; }

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  int axis_;
};

}  // namespace graphrun
