// Functions that make and rearrange arrays. Axes are in range, and shapes fit: operators have
// checked what users gave them.
#pragma once

#include <vector>

#include "engine/graph/array.h"
#include "kernels/support/lists.h"

namespace graphrun {

using Axes = std::vector<int>;

Array scalar(DType dtype, const Scalar& value);
Array full(const TensorType& type, const Scalar& value);
Array zeros(const TensorType& type);
// Counts along one axis of `shape`, in int32 or int64.
Array iota(DType dtype, const Shape& shape, int axis);

Array reshape(const Array& x, const Shape& shape);
Array expand_dims(const Array& x, int axis);
Array transpose(const Array& x, const Axes& order);
Array move_axis(const Array& x, int from, int to);
// Swaps the last two axes.
Array transpose_matrices(const Array& x);
// By NumPy's rule, so `shape` may have more axes in front.
Array broadcast(const Array& x, const Shape& shape);
// Throws Error if the shapes do not broadcast.
Shape broadcast_shapes(const Arrays& arrays);

// Every `step`th element from `start`, along each axis, making up `sizes`.
struct Window {
  Shape starts;
  Shape steps;
  Shape sizes;

  static Window whole(const Shape& shape);
  Window along(int axis, int64_t start, int64_t size, int64_t step = 1) const;
  bool operator==(const Window&) const = default;
};

Array slice(const Array& x, const Window& window);
Array slice(const Array& x, int axis, int64_t start, int64_t size);
Array reverse(const Array& x, int axis);
// `base` with `piece` in the window.
Array embed(const Array& base, const Array& piece, const Window& window);
// Adds this many `fill`s before and after each axis; a negative number crops.
Array pad(const Array& x, const Shape& before, const Shape& after, const Array& fill);
Array concat(const Arrays& pieces, int axis);
Array stack(const Arrays& pieces, int axis);
// Sliding windows: `axis` counts them, and a new last axis runs through each.
Array unfold(const Array& x, int axis, int64_t size, int64_t step);

Array stop_gradient(const Array& x);

}  // namespace graphrun
