#include "engine/primitives/views.h"

#include "engine/primitives/maths.h"
#include "kernels/support/text.h"

namespace graphrun {

std::string Reshape::text() const {
  return str("reshape ", shape_text(shape_));
}

Types Reshape::result_types(const Types& inputs) const {
  require(element_count(shape_) == inputs[0].count(), inputs);
  return {inputs[0].with_shape(shape_)};
}

Layout Reshape::layout(const Shape&) const {
  return {0, contiguous_strides(shape_)};
}

Array Reshape::transposed(const Application& at, const Array& cotangent, size_t) const {
  return reshape(cotangent, at.inputs[0].shape());
}

Array Reshape::with_batch_axis(const Arrays& inputs) const {
  return reshape(inputs[0], inserted(shape_, 0, inputs[0].shape()[0]));
}

std::string Transpose::text() const {
  return str("transpose [", join(order_), "]");
}

Types Transpose::result_types(const Types& inputs) const {
  require(std::ssize(order_) == inputs[0].rank(), inputs);
  return {inputs[0].with_shape(each(order_, [&](int axis) { return inputs[0].shape()[axis]; }))};
}

Layout Transpose::layout(const Shape& input) const {
  const Shape strides = contiguous_strides(input);
  return {0, each(order_, [&](int axis) { return strides[axis]; })};
}

Array Transpose::transposed(const Application&, const Array& cotangent, size_t) const {
  Axes inverse(order_.size());
  for (int axis = 0; axis < cotangent.rank(); ++axis) {
    inverse[order_[axis]] = axis;
  }
  return transpose(cotangent, inverse);
}

Array Transpose::with_batch_axis(const Arrays& inputs) const {
  return transpose(inputs[0], inserted(each(order_, [](int axis) { return axis + 1; }), 0, 0));
}

std::string Broadcast::text() const {
  return str("broadcast ", shape_text(shape_));
}

Types Broadcast::result_types(const Types& inputs) const {
  const auto stretches = [](int64_t from, int64_t to) { return from == to || from == 1; };
  require(std::ranges::equal(inputs[0].shape(), shape_, stretches), inputs);
  return {inputs[0].with_shape(shape_)};
}

Layout Broadcast::layout(const Shape& input) const {
  Shape strides = contiguous_strides(input);
  for (size_t axis = 0; axis < input.size(); ++axis) {
    strides[axis] = input[axis] == 1 ? 0 : strides[axis];
  }
  return {0, strides};
}

Array Broadcast::transposed(const Application& at, const Array& cotangent, size_t) const {
  Axes stretched = counting(0, cotangent.rank());
  std::erase_if(stretched, [&](int axis) { return at.inputs[0].shape()[axis] != 1; });
  return reduce_keeping(Op::Add, cotangent, stretched);
}

Array Broadcast::with_batch_axis(const Arrays& inputs) const {
  return broadcast(inputs[0], inserted(shape_, 0, inputs[0].shape()[0]));
}

std::string to_text(const Window& window) {
  return str("starts=", shape_text(window.starts), " steps=", shape_text(window.steps),
             " sizes=", shape_text(window.sizes));
}

Window in_each_slice(const Window& window, int64_t batch_size) {
  return {inserted(window.starts, 0, 0), inserted(window.steps, 0, 1),
          inserted(window.sizes, 0, batch_size)};
}

std::string Slice::text() const {
  return str("slice ", window_);
}

Types Slice::result_types(const Types& inputs) const {
  require(std::ssize(window_.sizes) == inputs[0].rank(), inputs);
  for (int axis = 0; axis < inputs[0].rank(); ++axis) {
    const int64_t first = window_.starts[axis];
    const int64_t last = first + (window_.sizes[axis] - 1) * window_.steps[axis];
    require(window_.sizes[axis] == 0 ||
                (std::min(first, last) >= 0 && std::max(first, last) < inputs[0].shape()[axis]),
            inputs);
  }
  return {inputs[0].with_shape(window_.sizes)};
}

Layout Slice::layout(const Shape& input) const {
  Layout layout{0, contiguous_strides(input)};
  layout.offset = layout.at(window_.starts);
  for (size_t axis = 0; axis < input.size(); ++axis) {
    layout.strides[axis] *= window_.steps[axis];
  }
  return layout;
}

Array Slice::transposed(const Application& at, const Array& cotangent, size_t) const {
  return embed(zeros(at.inputs[0].type()), cotangent, window_);
}

Array Slice::with_batch_axis(const Arrays& inputs) const {
  return slice(inputs[0], in_each_slice(window_, inputs[0].shape()[0]));
}

std::string Unfold::text() const {
  return str("unfold axis=", axis_, " size=", size_, " step=", step_);
}

Types Unfold::result_types(const Types& inputs) const {
  const Shape& shape = inputs[0].shape();
  require(shape[axis_] >= size_, inputs);
  const int64_t windows = (shape[axis_] - size_) / step_ + 1;
  return {inputs[0].with_shape(joined(replacing(shape, axis_, windows), {size_}))};
}

Layout Unfold::layout(const Shape& input) const {
  const Shape strides = contiguous_strides(input);
  return {0, joined(replacing(strides, axis_, strides[axis_] * step_), {strides[axis_]})};
}

Array Unfold::transposed(const Application& at, const Array& cotangent, size_t) const {
  const Shape& shape = at.inputs[0].shape();
  const Shape taps = {cotangent.shape()[axis_], size_};
  const int64_t count = element_count(taps);
  const Array updates = reshape(move_axis(cotangent, cotangent.rank() - 1, axis_ + 1),
                                replacing(shape, axis_, count));
  if (step_ == size_) {
    return embed(zeros(at.inputs[0].type()), updates, Window::whole(shape).along(axis_, 0, count));
  }
  const Array positions = iota(DType::Int64, taps, 0) * step_ + iota(DType::Int64, taps, 1);
  const Array index = reshape(positions, replacing(Shape(shape.size(), 1), axis_, count));
  return scatter(zeros(at.inputs[0].type()), index, updates, axis_, true);
}

Array Unfold::with_batch_axis(const Arrays& inputs) const {
  return unfold(inputs[0], axis_ + 1, size_, step_);
}

}  // namespace graphrun
