// Primitives that put a tensor together from pieces.
#pragma once

#include "engine/primitives/linear.h"
#include "engine/primitives/shaping.h"

namespace graphrun {

// (piece, base): the base, with the piece in a window of it.
class Embed final : public Linear {
 public:
  explicit Embed(Window window) : window_(std::move(window)) {}

  const Window& window() const { return window_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  Window window_;
};

class Concat final : public Primitive {
 public:
  explicit Concat(int axis) : axis_(axis) {}

  // Where each piece lies in the result.
  std::vector<Window> windows(const Types& pieces) const;

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Tangents jvp(const Application& at, const Tangents& tangents) const override;
  Tangents vjp(const Application& at, const Tangents& cotangents,
               const Flags& wanted) const override;
  Residuals residuals(const Types& inputs) const override { return Residuals::of_linear(inputs); }
  std::vector<Batched> batch(const Batch& batch, const std::vector<Batched>& inputs) const override;

 private:
  int axis_;
};

}  // namespace graphrun
