#include "engine/primitives/shaping.h"

#include "engine/graph/sources.h"
#include "engine/primitives/assembly.h"
#include "engine/primitives/views.h"
#include "engine/trace/builder.h"

namespace graphrun {

Array scalar(DType dtype, const Scalar& value) {
  static const Types types = each(kAllDTypes, [](DType each) { return TensorType(each, {}); });
  return Array::constant(Tensor::filled(types[static_cast<size_t>(dtype)], value));
}

Array full(const TensorType& type, const Scalar& value) {
  return broadcast(scalar(type.dtype(), value), type.shape());
}

Array zeros(const TensorType& type) {
  return full(type, false);
}

Array iota(DType dtype, const Shape& shape, int axis) {
  const Array counts = emit<Iota>({}, TensorType(dtype, {shape[axis]}));
  return broadcast(reshape(counts, replacing(Shape(shape.size(), 1), axis, shape[axis])), shape);
}

Array reshape(const Array& x, const Shape& shape) {
  return shape == x.shape() ? x : emit<Reshape>({x}, shape);
}

Array expand_dims(const Array& x, int axis) {
  return reshape(x, inserted(x.shape(), axis, 1));
}

Array transpose(const Array& x, const Axes& order) {
  Axes moving = order;
  std::erase_if(moving, [&](int axis) { return x.shape()[axis] == 1; });
  if (std::ranges::is_sorted(moving)) {
    return reshape(x, each(order, [&](int axis) { return x.shape()[axis]; }));
  }
  return emit<Transpose>({x}, order);
}

Array move_axis(const Array& x, int from, int to) {
  return transpose(x, inserted(without(counting(0, x.rank()), from), to, from));
}

Array transpose_matrices(const Array& x) {
  return move_axis(x, x.rank() - 1, x.rank() - 2);
}

Array broadcast(const Array& x, const Shape& shape) {
  if (shape == x.shape()) {
    return x;
  }
  const Array aligned = reshape(x, joined(Shape(shape.size() - x.rank(), 1), x.shape()));
  return aligned.shape() == shape ? aligned : emit<Broadcast>({aligned}, shape);
}

Shape broadcast_shapes(const Arrays& arrays) {
  Shape shape;
  for (const Array& array : arrays) {
    shape.insert(shape.begin(), std::max<int64_t>(array.rank() - std::ssize(shape), 0), 1);
    auto size = shape.end() - array.rank();
    for (int64_t given : array.shape()) {
      if (given != 1 && *size != 1 && *size != given) {
        fail("the shapes do not broadcast: ",
             join(each(arrays, [](const Array& x) { return shape_text(x.shape()); }), " and "));
      }
      *size = given == 1 ? *size : given;
      ++size;
    }
  }
  return shape;
}

Window Window::whole(const Shape& shape) {
  return {Shape(shape.size(), 0), Shape(shape.size(), 1), shape};
}

Window Window::along(int axis, int64_t start, int64_t size, int64_t step) const {
  return {replacing(starts, axis, size == 0 ? 0 : start),
          replacing(steps, axis, size <= 1 ? 1 : step), replacing(sizes, axis, size)};
}

Array slice(const Array& x, const Window& window) {
  return window == Window::whole(x.shape()) ? x : emit<Slice>({x}, window);
}

Array slice(const Array& x, int axis, int64_t start, int64_t size) {
  return slice(x, Window::whole(x.shape()).along(axis, start, size));
}

Array reverse(const Array& x, int axis) {
  const int64_t size = x.shape()[axis];
  return slice(x, Window::whole(x.shape()).along(axis, size - 1, size, -1));
}

Array embed(const Array& base, const Array& piece, const Window& window) {
  return window == Window::whole(base.shape()) ? piece : emit<Embed>({piece, base}, window);
}

Array pad(const Array& x, const Shape& before, const Shape& after, const Array& fill) {
  Shape shape = x.shape();
  Window kept = Window::whole(shape);
  Window placed = kept;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const int64_t first = std::max<int64_t>(-before[axis], 0);
    const int64_t size =
        std::max<int64_t>(shape[axis] + std::min<int64_t>(after[axis], 0) - first, 0);
    kept = kept.along(axis, first, size);
    placed = placed.along(axis, std::max<int64_t>(before[axis], 0), size);
    shape[axis] += before[axis] + after[axis];
  }
  return embed(broadcast(fill, shape), slice(x, kept), placed);
}

Array concat(const Arrays& pieces, int axis) {
  return pieces.size() == 1 ? pieces[0] : emit<Concat>(pieces, axis);
}

Array stack(const Arrays& pieces, int axis) {
  return concat(each(pieces, [&](const Array& piece) { return expand_dims(piece, axis); }), axis);
}

Array unfold(const Array& x, int axis, int64_t size, int64_t step) {
  return emit<Unfold>({x}, axis, size, step);
}

Array stop_gradient(const Array& x) {
  return is_float(x.dtype()) ? emit<StopGradient>({x}) : x;
}

}  // namespace graphrun
