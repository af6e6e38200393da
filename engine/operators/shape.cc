#include "engine/operators/slicing.h"
#include "engine/operators/table.h"
#include "engine/values/convert.h"

namespace graphrun {
namespace {

Value reshaped(Args a) {
  const Array x = a["x"];
  Shape shape = a.integers("shape");
  const auto free = std::ranges::find(shape, -1);
  if (free != shape.end()) {
    *free = 1;
    const int64_t rest = element_count(shape);
    *free = rest > 0 ? x.count() / rest : -1;
  }
  if (std::ranges::any_of(shape, [](int64_t size) { return size < 0; }) ||
      element_count(shape) != x.count()) {
    fail(x, " cannot take the shape ", shape_text(a.integers("shape")));
  }
  return reshape(x, shape);
}

Value flattened(Args a) {
  const Shape shape = a["x"].rank() == 0 ? Shape{1} : a["x"].shape();
  return reshape(a["x"], {shape[0], element_count(part(shape, 1))});
}

Value transposed(Args a) {
  const Array x = a["x"];
  Axes order = counting(0, x.rank());
  std::ranges::reverse(order);
  if (a.has("perm")) {
    if (std::ssize(a.axes("perm", x.rank())) != x.rank()) {
      fail("perm is ", a.value("perm"), ", but it must name each axis of ", x);
    }
    order = each(a.integers("perm"), [&](int64_t axis) { return checked_axis(axis, x.rank()); });
  }
  return transpose(x, order);
}

Value expanded(Args a) {
  Array x = a["x"];
  for (int axis : a.axes("axis", x.rank() + static_cast<int>(a.integers("axis").size()))) {
    x = expand_dims(x, axis);
  }
  return x;
}

Value squeezed(Args a) {
  const Shape shape = a["x"].shape();
  const Axes axes = a.has("axis") ? a.axes("axis", a["x"].rank()) : Axes();
  Flags stays = each(shape, [&](int64_t size) { return size != 1 || !axes.empty(); });
  for (int axis : axes) {
    if (shape[axis] != 1) {
      fail("axis ", axis, " has size ", shape[axis], ", not 1");
    }
    stays[axis] = false;
  }
  return reshape(a["x"], chosen(shape, stays));
}

Value broadcast_to_shape(Args a) {
  const Array x = a["x"];
  Shape shape = a.integers("shape");
  for (int64_t back = 1; back <= std::min<int64_t>(x.rank(), std::ssize(shape)); ++back) {
    shape.end()[-back] = shape.end()[-back] == -1 ? x.shape().end()[-back] : shape.end()[-back];
  }
  return broadcast_to(x, shape, "x");
}

Value tiled(Args a) {
  Shape multiples = a.integers("multiples");
  if (std::ranges::any_of(multiples, [](int64_t count) { return count < 0; })) {
    fail("'multiples' cannot be negative, but is ", a.value("multiples"));
  }
  const size_t rank = std::max<size_t>(multiples.size(), a["x"].rank());
  multiples = joined(Shape(rank - multiples.size(), 1), multiples);
  Array x = reshape(a["x"], joined(Shape(rank - a["x"].rank(), 1), a["x"].shape()));
  for (int axis = 0; axis < x.rank(); ++axis) {
    const Array copies =
        broadcast(expand_dims(x, axis), inserted(x.shape(), axis, multiples[axis]));
    x = reshape(copies, replacing(x.shape(), axis, x.shape()[axis] * multiples[axis]));
  }
  return x;
}

Value concatenated(Args a) {
  const Arrays pieces = a.arrays("xs");
  const int axis = a.axis("axis", pieces[0].rank());
  for (const Array& piece : pieces) {
    if (piece.rank() != pieces[0].rank() ||
        without(piece.shape(), axis) != without(pieces[0].shape(), axis)) {
      fail("the shapes may differ only along axis ", axis, ": ", pieces[0], " and ", piece);
    }
  }
  return concat(pieces, axis);
}

Value stacked(Args a) {
  const Arrays pieces = a.arrays("xs");
  for (const Array& piece : pieces) {
    if (piece.shape() != pieces[0].shape()) {
      fail("the shapes differ: ", pieces[0], " and ", piece);
    }
  }
  return stack(pieces, a.axis("axis", pieces[0].rank() + 1));
}

Arrays split_evenly(const Array& x, int axis, int64_t count) {
  require_tuple_length(count);
  Arrays pieces;
  for (int64_t piece = 0; piece < count; ++piece) {
    const int64_t size = x.shape()[axis] / count;
    pieces.push_back(slice(x, axis, piece * size, size));
  }
  return pieces;
}

Value unstacked(Args a) {
  const Array x = a["x"];
  const int axis = a.axis("axis", x.rank());
  return Value::tuple(each(split_evenly(x, axis, x.shape()[axis]), [&](const Array& piece) {
    return reshape(piece, without(x.shape(), axis));
  }));
}

Value split(Args a) {
  const int axis = a.axis("axis", a["x"].rank());
  const int64_t count = a.integer("output_num", 1);
  if (a["x"].shape()[axis] % count != 0) {
    fail("axis ", axis, " of size ", a["x"].shape()[axis], " does not split into ", count,
         " equal parts");
  }
  return Value::tuple(split_evenly(a["x"], axis, count));
}

Value strided_slice(Args a) {
  const Array x = a["x"];
  const Shape begin = a.integers("begin");
  const Shape end = a.integers("end");
  const Shape strides = a.integers("strides");
  if (begin.size() != end.size() || begin.size() != strides.size() ||
      std::ssize(begin) > x.rank()) {
    fail("begin, end and strides must have one length, of at most ", x.rank());
  }
  Window window = Window::whole(x.shape());
  for (int axis = 0; axis < std::ssize(begin); ++axis) {
    const auto range = SliceBounds{begin[axis], end[axis], strides[axis]}.within(x.shape()[axis]);
    window = window.along(axis, range.start, range.length, strides[axis]);
  }
  return slice(x, window);
}

// Pads one axis with elements of its own.
Array extended(const Array& x, int axis, int64_t before, int64_t after, std::string_view mode) {
  const Shape none(x.rank(), 0);
  Array kept = pad(x, replacing(none, axis, std::min<int64_t>(before, 0)),
                   replacing(none, axis, std::min<int64_t>(after, 0)), scalar(x.dtype(), false));
  const int64_t size = kept.shape()[axis];
  if (before <= 0 && after <= 0) {
    return kept;
  }
  if (size == 0) {
    fail("axis ", axis, " is empty, and so has nothing to pad with in mode '", mode, "'");
  }
  const Array place =
      iota(DType::Int64, {x.shape()[axis] + before + after}, 0) - std::max<int64_t>(before, 0);
  if (mode == "edge") {
    return take(kept, apply(Op::Min, apply(Op::Max, place, 0), size - 1), axis);
  }
  const int64_t period = mode == "wrap" ? size : std::max<int64_t>(2 * size - 2, 1);
  const Array phase = apply(Op::Mod, apply(Op::Mod, place, period) + period, period);
  return take(kept, select(phase < size, phase, period - phase), axis);
}

Value padded(Args a) {
  const Array x = a["x"];
  const Values* pairs = a.value("paddings").items();
  const auto is_pair = [](const Value& pair) {
    return pair.items() != nullptr && pair.items()->size() == 2;
  };
  if (pairs == nullptr || std::ssize(*pairs) != x.rank() || !std::ranges::all_of(*pairs, is_pair)) {
    fail("paddings must be one pair for each axis of ", x, ", but is ", a.value("paddings"));
  }
  const Shape before =
      each(*pairs, [](const Value& pair) { return to_integer(pair.items()->front()); });
  const Shape after =
      each(*pairs, [](const Value& pair) { return to_integer(pair.items()->back()); });
  for (int axis = 0; axis < x.rank(); ++axis) {
    const auto is_sane = [](int64_t size) { return size > -INT64_MAX / 4 && size < INT64_MAX / 4; };
    if (!is_sane(before[axis]) || !is_sane(after[axis]) ||
        x.shape()[axis] + before[axis] + after[axis] < 0) {
      fail("axis ", axis, " of size ", x.shape()[axis], " cannot take the padding ",
           (*pairs)[axis]);
    }
  }
  const std::string mode = a.choice("mode", {"constant", "reflect", "edge", "wrap"});
  if (mode == "constant") {
    return pad(x, before, after, broadcast_to(a["value"], {}, "value"));
  }
  Array result = x;
  for (int axis = 0; axis < x.rank(); ++axis) {
    result = extended(result, axis, before[axis], after[axis], mode);
  }
  return result;
}

Value reversed(Args a) {
  Array x = a["x"];
  for (int axis : a.axes("axis", x.rank())) {
    x = reverse(x, axis);
  }
  return x;
}

Value triangle(Args a, bool is_lower) {
  const Array x = a["x"];
  require_rank(x, "x", 2);
  const Shape matrix = part(x.shape(), x.rank() - 2);
  const int64_t longest = std::max(matrix[0], matrix[1]);
  const DType dtype = longest < INT32_MAX / 2 ? DType::Int32 : DType::Int64;
  const Array edge = iota(dtype, matrix, 0) + std::clamp(a.integer("diagonal"), -longest, longest);
  const Array column = iota(dtype, matrix, 1);
  return select(is_lower ? column <= edge : column >= edge, x, 0);
}

}  // namespace

Operators shape_operators() {
  return {
      {"Reshape", "x: operand, shape", "The same elements in another shape; one size may be -1.",
       Style::Exact, reshaped},
      {"Flatten", "x: operand", "Keeps axis 0, and merges the others.", Style::Exact, flattened},
      {"Transpose", "x: operand, perm=none", "The axes in the order `perm`, or else reversed.",
       Style::Exact, transposed},
      {"ExpandDims", "x: operand, axis", "Inserts an axis of size 1.", Style::Exact, expanded},
      {"Squeeze", "x: operand, axis=()", "Drops axes of size 1; with none named, all of them.",
       Style::Exact, squeezed},
      {"BroadcastTo", "x: operand, shape", "Stretches x to a shape, in which -1 keeps a size.",
       Style::Exact, broadcast_to_shape},
      {"Tile", "x: operand, multiples", "Repeats x along each axis.", Style::Exact, tiled},
      {"Concat", "xs: operands, axis=0", "Joins tensors along an axis.", Style::Exact,
       concatenated},
      {"Stack", "xs: operands, axis=0", "Joins tensors along a new axis.", Style::Exact, stacked},
      {"Unstack", "x: operand, axis=0", "The tuple of the slices along an axis.", Style::Exact,
       unstacked},
      {"Split", "x: operand, axis=0, output_num=1", "A tuple of equal parts along an axis.",
       Style::Exact, split},
      {"StridedSlice", "x: operand, begin, end, strides",
       "`x[begin[0]:end[0]:strides[0], ...]`, for the leading axes.", Style::Exact, strided_slice},
      {"Pad", "x: operand, paddings, value: operand=0, mode='constant'",
       "Adds `value` before and after each axis, by a pair for each; a negative number crops. The "
       "modes 'reflect', 'edge' and 'wrap' add elements of x instead.",
       Style::Exact, padded},
      {"Reverse", "x: operand, axis", "Reverses one axis, or several.", Style::Exact, reversed},
      {"Tril", "x: operand, diagonal=0", "Zeros above a diagonal of the last two axes.",
       Style::Exact, [](Args a) { return triangle(a, true); }},
      {"Triu", "x: operand, diagonal=0", "Zeros below a diagonal of the last two axes.",
       Style::Exact, [](Args a) { return triangle(a, false); }},
  };
}

}  // namespace graphrun
