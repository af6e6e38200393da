#include "engine/operators/table.h"
#include "engine/primitives/indexing.h"
#include "engine/values/convert.h"

namespace graphrun {
namespace {

Value gather_slices(Args a) {
  const int axis = a.axis("axis", a["x"].rank());
  return take(a["x"], check_index(a.indices("indices"), a["x"].shape()[axis]), axis);
}

// The part of x that an index of its own rank reaches.
Window reached_by(const Array& index, const Array& x, int axis) {
  require_rank(index, "index", x.rank(), x.rank());
  Window window = Window::whole(x.shape());
  for (int other = 0; other < x.rank(); ++other) {
    if (other != axis && index.shape()[other] > x.shape()[other]) {
      fail("along axis ", other, ", the index ", index, " is longer than ", x);
    }
    window = other == axis ? window : window.along(other, 0, index.shape()[other]);
  }
  return window;
}

Value gather_along(Args a) {
  const Array x = a["x"];
  const Array index = a.indices("index");
  const int axis = a.axis("dim", x.rank());
  const Array reached = slice(x, reached_by(index, x, axis));
  return gather(reached, check_index(index, x.shape()[axis]), axis);
}

// x with its indexed axes merged into one, and each tuple of indices as a position along that.
struct FlatIndex {
  Array rows;
  Array positions;
  Shape picked;  // the shape of what the indices pick
};

FlatIndex flat_index(const Array& x, const Array& indices) {
  require_rank(indices, "indices", 1);
  const int last = indices.rank() - 1;
  const int64_t depth = indices.shape()[last];
  if (depth > x.rank()) {
    fail("the last axis of 'indices' has ", depth, " numbers, but ", x, " has rank ", x.rank());
  }
  const Shape count = part(indices.shape(), 0, last);
  Array positions = zeros({DType::Int64, count});
  for (int axis = 0; axis < depth; ++axis) {
    const Array position =
        check_index(reshape(slice(indices, last, axis, 1), count), x.shape()[axis]);
    positions = axis == 0 ? position : positions * x.shape()[axis] + position;
  }
  const Shape rest = part(x.shape(), depth);
  return {reshape(x, {element_count(part(x.shape(), 0, depth)), element_count(rest)}),
          reshape(positions, {positions.count(), 1}), joined(count, rest)};
}

Value gather_points(Args a) {
  const FlatIndex index = flat_index(a["x"], a.indices("indices"));
  return reshape(gather(index.rows, index.positions, 0), index.picked);
}

Array scatter_into(const Array& x, const Array& index, const Array& updates, int axis,
                   bool accumulates) {
  return accumulates ? scatter_add_in(Arguments::widened(x.dtype()), x, index, updates, axis)
                     : scatter(x, index, updates, axis, false);
}

Value scatter_points(Args a, bool accumulates) {
  const FlatIndex index = flat_index(a["x"], a.indices("indices"));
  const Array updates = reshape(broadcast_to(a["updates"], index.picked, "updates"),
                                {index.positions.count(), index.rows.shape()[1]});
  return reshape(scatter_into(index.rows, index.positions, updates, 0, accumulates),
                 a["x"].shape());
}

// The updates are put in such an order that the extreme one for each place comes last, and wins.
Array scatter_extreme(Op op, const Array& x, const Array& index, const Array& updates, int axis) {
  const int last = x.rank() - 1;
  // NaN sorts as the largest, and must come last either way.
  const bool is_negated = op == Op::Min && is_float(x.dtype());
  const Array keys = move_axis(is_negated ? -updates : updates, axis, last);
  const Array order =
      cast(move_axis(emit<SortOrder>({keys}, op == Op::Min && !is_negated, keys.shape()[last]),
                     last, axis),
           DType::Int64);
  return apply(op, x,
               scatter(x, gather(index, order, axis), gather(updates, order, axis), axis, false));
}

// Each place meets every update along the axis, and takes the factors that are its own.
Array scatter_product(const Array& x, const Array& index, const Array& updates, int axis) {
  const Array places = expand_dims(iota(DType::Int64, x.shape(), axis), axis + 1);
  const Array factors =
      select(equal(places, expand_dims(index, axis)), expand_dims(countable(updates), axis), 1);
  return x * cast(reduce(Op::Mul, factors, {axis + 1}), x.dtype());
}

Value scatter_elements(Args a) {
  const Array x = a["x"];
  const int axis = a.axis("axis", x.rank());
  const Window window = reached_by(a.indices("indices"), x, axis);
  const Array index = check_index(a.indices("indices"), x.shape()[axis]);
  const Array updates = broadcast_to(a["updates"], index.shape(), "updates");
  const std::string reduction = a.choice("reduction", {"none", "add", "mul", "max", "min"});
  Array reached = slice(x, window);
  if (reduction == "mul") {
    reached = scatter_product(reached, index, updates, axis);
  } else if (reduction == "max" || reduction == "min") {
    reached =
        scatter_extreme(reduction == "max" ? Op::Max : Op::Min, reached, index, updates, axis);
  } else {
    reached = scatter(reached, index, updates, axis, reduction == "add");
  }
  return embed(x, reached, window);
}

Value change_rows(Args a, const Array& rows, bool accumulates) {
  const Array x = a["x"];
  const int axis = a.axis("axis", x.rank());
  const Array indices = a.indices("indices");
  require_rank(indices, "indices", 0, 1);
  if (rows.shape() != replacing(x.shape(), axis, indices.count())) {
    fail("v must have the shape ", shape_text(replacing(x.shape(), axis, indices.count())),
         ", one row for each index, but is ", rows);
  }
  const Array index = reshape(check_index(indices, x.shape()[axis]),
                              replacing(Shape(x.rank(), 1), axis, indices.count()));
  return scatter_into(x, index, rows, axis, accumulates);
}

Value one_hot(Args a) {
  const Array indices = a.indices("indices");
  const int axis = a.axis("axis", indices.rank() + 1);
  const int64_t depth = a.integer("depth", 0);
  const bool is_narrow = size_of(indices.dtype()) <= 4 && depth <= INT32_MAX;
  const DType dtype = is_narrow ? DType::Int32 : DType::Int64;
  const Array classes = iota(dtype, inserted(indices.shape(), axis, depth), axis);
  return select(equal(expand_dims(cast(indices, dtype), axis), classes),
                broadcast_to(a["on_value"], {}, "on_value"),
                broadcast_to(a["off_value"], {}, "off_value"));
}

// The row-major positions of the `count` true elements.
Array true_positions(const Array& mask, int64_t count) {
  const Array flat = reshape(mask, {mask.count()});
  const Array places = select(flat, prefix_sum(cast(flat, DType::Int64), 0) - 1, count);
  const Array found = scatter(zeros({DType::Int64, {count + 1}}), places,
                              iota(DType::Int64, flat.shape(), 0), 0, false);
  return slice(found, 0, 0, count);
}

int64_t count_true(Args a, const Array& mask) {
  return to_integer(a.call("ReduceSum", {mask}));
}

Value non_zero(Args a) {
  const Array mask = to_array(a.call("Cast", {a["x"], DType::Bool}));
  return a.cached({mask, count_true(a, mask)}, [](const Values& v) {
    const Shape shape = to_array(v[0]).shape();
    const int64_t count = to_integer(v[1]);
    const Array positions = true_positions(to_array(v[0]), count);
    const Shape strides = contiguous_strides(shape);
    const Arrays columns = each(counting(0, static_cast<int>(shape.size())), [&](int axis) {
      return apply(Op::Mod, positions / strides[axis], shape[axis]);
    });
    return columns.empty() ? zeros({DType::Int64, {count, 0}}) : stack(columns, 1);
  });
}

Value masked_select(Args a) {
  if (a["mask"].dtype() != DType::Bool) {
    fail("'mask' must be bool, but is ", a["mask"]);
  }
  const Array mask = broadcast(a["mask"], broadcast_shapes({a["x"], a["mask"]}));
  return a.cached({a["x"], mask, count_true(a, mask)}, [](const Values& v) {
    const Array wanted = to_array(v[1]);
    const Array flat = reshape(broadcast(to_array(v[0]), wanted.shape()), {wanted.count()});
    return gather(flat, true_positions(wanted, to_integer(v[2])), 0);
  });
}

}  // namespace

Operators index_operators() {
  constexpr std::string_view kRows = "x: operand, v: operand, indices: tensor, axis=0";
  constexpr std::string_view kPoints = "x: operand, indices: tensor, updates: operand";
  return {
      {"Gather", "x: operand, indices: tensor, axis=0",
       "The slices of x along an axis, at the indices.", Style::Exact, gather_slices},
      {"GatherD", "x: operand, dim, index: tensor",
       "For each element of `index`, the element of x at the same place but for `dim`.",
       Style::Exact, gather_along},
      {"GatherNd", "x: operand, indices: tensor",
       "The slices of x that the tuples along the last axis of `indices` point to.", Style::Exact,
       gather_points},
      {"TensorScatterUpdate", kPoints,
       "x with the slices of GatherNd replaced; the last repeat wins.", Style::Exact,
       [](Args a) { return scatter_points(a, false); }},
      {"TensorScatterAdd", kPoints, "x with `updates` added to the slices of GatherNd.",
       Style::Exact, [](Args a) { return scatter_points(a, true); }},
      {"TensorScatterElements",
       "x: operand, indices: tensor, updates: operand, axis=0, reduction='none'",
       "x with the elements of GatherD replaced, where the last repeat wins, or else combined with "
       "`updates` by 'add', 'mul', 'max' or 'min'.",
       Style::Widened, scatter_elements},
      {"InplaceUpdate", kRows,
       "x with row `indices[i]` replaced by row i of v. If nothing else reads x, only the rows "
       "cost.",
       Style::Exact, [](Args a) { return change_rows(a, a["v"], false); }},
      {"InplaceAdd", kRows, "x with row i of v added to row `indices[i]`; repeats accumulate.",
       Style::Exact, [](Args a) { return change_rows(a, a["v"], true); }},
      {"InplaceSub", kRows, "x with row i of v taken from row `indices[i]`; repeats accumulate.",
       Style::Exact, [](Args a) { return change_rows(a, -a["v"], true); }},
      {"OneHot", "indices: tensor, depth, on_value: operand=1.0, off_value: operand=0.0, axis=-1",
       "A new axis of size `depth`, on at each index. An index out of range gives all off.",
       Style::Exact, one_hot},
      {"NonZero", "x", "The int64 places of the elements that are not 0, as [count, rank].",
       Style::Direct, non_zero},
      {"MaskedSelect", "x, mask", "The elements of x where the mask is true, as a vector.",
       Style::Direct, masked_select},
  };
}

}  // namespace graphrun
