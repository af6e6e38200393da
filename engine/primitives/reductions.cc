#include "engine/primitives/reductions.h"

#include "engine/primitives/maths.h"
#include "engine/trace/builder.h"

namespace graphrun {
namespace {

// For each element, the product of the others along an axis. It goes by pairs and never divides,
// so that it is right at zeros, to any order.
Array product_of_others(const Array& x, int axis) {
  const int64_t size = x.shape()[axis];
  if (size <= 1) {
    return full(x.type(), 1.0);
  }
  const Shape none(x.rank(), 0);
  const Array even = pad(x, none, replacing(none, axis, size % 2), scalar(x.dtype(), 1.0));
  const Array pairs =
      reshape(even, inserted(replacing(x.shape(), axis, (size + 1) / 2), axis + 1, 2));
  const Array products = slice(pairs, axis + 1, 0, 1) * slice(pairs, axis + 1, 1, 1);
  const Array other_pairs =
      product_of_others(reshape(products, without(products.shape(), axis + 1)), axis);
  const Array others = expand_dims(other_pairs, axis + 1) * reverse(pairs, axis + 1);
  return slice(reshape(others, even.shape()), axis, 0, size);
}

// Numbers the elements of each reduced group in row-major order.
Array positions_within(const Shape& shape, const Axes& axes) {
  Shape group(shape.size(), 1);
  for (int axis : axes) {
    group[axis] = shape[axis];
  }
  return reshape(iota(DType::Int32, {element_count(group)}, 0), group);
}

}  // namespace

std::string Reduce::text() const {
  return str("reduce_", op_, " axes=[", join(axes_), "]", ties_ == Ties::Share ? "" : " first");
}

Types Reduce::result_types(const Types& inputs) const {
  require(accepts(op_, inputs[0].dtype()) && std::ranges::is_sorted(axes_), inputs);
  Shape shape = inputs[0].shape();
  for (int axis : axes_) {
    shape.at(axis) = 1;
  }
  return {inputs[0].with_shape(shape)};
}

Array Reduce::weighted(const Application& at, const Array& t) const {
  Array x = at.inputs[0];
  if (op_ == Op::Add) {
    return t;
  }
  if (op_ == Op::Mul) {
    Array result = t;
    for (int axis : axes_) {
      result = result * product_of_others(x, axis);
      x = reduce_keeping(Op::Mul, x, {axis});
    }
    return result;
  }
  const Array reaches = equal(x, at.outputs[0]);
  if (ties_ == Ties::Share) {
    return select(reaches, t / reduce_keeping(Op::Add, cast(reaches, x.dtype()), axes_), 0);
  }
  const Array position = positions_within(x.shape(), axes_);
  const Array first = reduce_keeping(Op::Min, select(reaches, position, INT32_MAX), axes_);
  return select(equal(position, first), t, 0);
}

Tangents Reduce::jvp(const Application& at, const Tangents& tangents) const {
  return {reduce_keeping(Op::Add, weighted(at, *tangents[0]), axes_)};
}

Tangents Reduce::vjp(const Application& at, const Tangents& cotangents, const Flags&) const {
  return {weighted(at, broadcast(*cotangents[0], at.inputs[0].shape()))};
}

Residuals Reduce::residuals(const Types& inputs) const {
  return op_ == Op::Add ? Residuals::of_linear(inputs) : Residuals::all(inputs);
}

std::vector<Batched> Reduce::batch(const Batch&, const std::vector<Batched>& inputs) const {
  const Axes shifted = each(axes_, [](int axis) { return axis + 1; });
  return {{emit<Reduce>({inputs[0].array}, op_, shifted, ties_), true}};
}

std::string CumulativeSum::text() const {
  return str("prefix_sum axis=", axis_);
}

Array CumulativeSum::transposed(const Application&, const Array& cotangent, size_t) const {
  return reverse(prefix_sum(reverse(cotangent, axis_), axis_), axis_);
}

Array CumulativeSum::with_batch_axis(const Arrays& inputs) const {
  return prefix_sum(inputs[0], axis_ + 1);
}

}  // namespace graphrun
