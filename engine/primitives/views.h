// Primitives that only pick and rearrange elements. Fusion folds them into loads.
#pragma once

#include "engine/primitives/linear.h"
#include "engine/primitives/shaping.h"
#include "kernels/device/program.h"

namespace graphrun {

class View : public Linear {
 public:
  // Where each element of the result lies in a contiguous input of this shape.
  virtual Layout layout(const Shape& input) const = 0;
};

// To the same shape, it gives a value a fresh identity.
class Reshape final : public View {
 public:
  explicit Reshape(Shape shape) : shape_(std::move(shape)) {}

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Layout layout(const Shape& input) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  Shape shape_;
};

class Transpose final : public View {
 public:
  explicit Transpose(Axes order) : order_(std::move(order)) {}

  const Axes& order() const { return order_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Layout layout(const Shape& input) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  Axes order_;
};

// Stretches axes of size 1; the rank stays.
class Broadcast final : public View {
 public:
  explicit Broadcast(Shape shape) : shape_(std::move(shape)) {}

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Layout layout(const Shape& input) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  Shape shape_;
};

class Slice final : public View {
 public:
  explicit Slice(Window window) : window_(std::move(window)) {}

  const Window& window() const { return window_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Layout layout(const Shape& input) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  Window window_;
};

class Unfold final : public View {
 public:
  Unfold(int axis, int64_t size, int64_t step) : axis_(axis), size_(size), step_(step) {}

  int axis() const { return axis_; }
  int64_t size() const { return size_; }
  int64_t step() const { return step_; }

  std::string text() const override;
  Types result_types(const Types& inputs) const override;
  Layout layout(const Shape& input) const override;

 private:
  Array transposed(const Application& at, const Array& cotangent, size_t input) const override;
  Array with_batch_axis(const Arrays& inputs) const override;

  int axis_;
  int64_t size_;
  int64_t step_;
};

class StopGradient final : public Primitive {
 public:
  std::string text() const override { return "stop_gradient"; }
  Types result_types(const Types& inputs) const override { return inputs; }
  bool is_differentiable() const override { return false; }
  std::vector<Batched> batch(const Batch&, const std::vector<Batched>& inputs) const override {
    return {{stop_gradient(inputs[0].array), true}};
  }
};

std::string to_text(const Window& window);
// The same window in each slice of a batch.
Window in_each_slice(const Window& window, int64_t batch_size);

}  // namespace graphrun
