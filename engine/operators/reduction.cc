#include "engine/operators/table.h"
#include "engine/primitives/indexing.h"

namespace graphrun {
namespace {

using Reducer = std::function<Array(const Array& x, const Axes& axes)>;

Operator reduction(std::string_view name, std::string_view doc, Style style,
                   const Reducer& reducer) {
  return {name, "x: operand, axis=(), keep_dims=false", doc, style, [reducer](Args a) {
            const Array x = a["x"];
            const Axes named = a.has("axis") ? a.axes("axis", x.rank()) : Axes();
            const Axes axes = named.empty() ? counting(0, x.rank()) : named;
            const Array kept = reducer(x, axes);
            // Reducing axes of size 1 again only drops them.
            return a.flag("keep_dims") ? kept : reduce(Op::Max, kept, axes);
          }};
}

Array extreme(Op op, const Array& x, const Axes& axes) {
  for (int axis : axes) {
    if (x.shape()[axis] == 0) {
      fail("axis ", axis, " is empty, and so has no ", op == Op::Max ? "largest" : "smallest",
           " element");
    }
  }
  return reduce_keeping(op, x, axes);
}

Array mean_of_any_dtype(const Array& x, const Axes& axes) {
  if (x.dtype() == DType::Bool) {
    return cast(mean(cast(x, DType::Float64), axes), DType::Float32);
  }
  if (is_float(x.dtype())) {
    return mean(x, axes);
  }
  return cast(mean(cast(x, is_unsigned(x.dtype()) ? DType::UInt64 : DType::Int64), axes),
              x.dtype());
}

void require_int32_positions(const Array& x, int axis) {
  if (x.shape()[axis] > INT32_MAX) {
    fail("axis ", axis, " is too long for int32 positions");
  }
}

Value position_of_extreme(Args a, Op op) {
  const Array x = with_an_axis(a["x"]);
  const int axis = a.axis("axis", x.rank());
  require_int32_positions(x, axis);
  return reshape(first_position(x, extreme(op, x, {axis}), axis, DType::Int32),
                 without(x.shape(), axis));
}

// x moved along an axis, with `fill` coming in at the start.
Array delayed(const Array& x, int axis, int64_t steps, bool fill) {
  const Shape none(x.rank(), 0);
  return pad(x, replacing(none, axis, steps), replacing(none, axis, -steps),
             scalar(x.dtype(), fill));
}

// Each round doubles the number of factors that an element holds.
Array prefix_product(Array x, int axis) {
  for (int64_t steps = 1; steps < x.shape()[axis]; steps *= 2) {
    x = x * delayed(x, axis, steps, true);
  }
  return x;
}

Value cumulative(Args a, Op op) {
  Array x = with_an_axis(countable(a["x"]));
  const int axis = a.axis("axis", x.rank());
  x = a.flag("reverse") ? reverse(x, axis) : x;
  if (a.flag("exclusive") && x.shape()[axis] > 0) {
    x = delayed(x, axis, 1, op == Op::Mul);
  }
  x = op == Op::Mul ? prefix_product(x, axis) : prefix_sum(x, axis);
  return reshape(a.flag("reverse") ? reverse(x, axis) : x, a["x"].shape());
}

// The first `count` along an axis, in order: values and positions.
Value sorted(const Array& x, int axis, bool descending, int64_t count) {
  require_int32_positions(x, axis);
  const int last = x.rank() - 1;
  const Array order = emit<SortOrder>({move_axis(x, axis, last)}, descending, count);
  const Array positions = move_axis(slice(order, last, 0, count), last, axis);
  return Value::tuple(Arrays{gather(x, cast(positions, DType::Int64), axis), positions});
}

Value top_k(Args a) {
  const Array x = a["x"];
  require_rank(x, "x", 1);
  if (a.integer("k", 0) > x.shape().back()) {
    fail("k is ", a.integer("k"), ", but the last axis has only ",
         counted(x.shape().back(), "element"));
  }
  return sorted(x, x.rank() - 1, true, a.integer("k"));
}

}  // namespace

Operators reduction_operators() {
  return {
      reduction("ReduceSum", "The sum over the axes; with none, over all. Bools sum to int64.",
                Style::Widened,
                [](const Array& x, const Axes& axes) {
                  return reduce_keeping(Op::Add, countable(x), axes);
                }),
      reduction("ReduceMean",
                "The mean over the axes. That of integers is truncated, and that of bools is the "
                "float32 share that is true.",
                Style::Widened, mean_of_any_dtype),
      reduction("ReduceMax", "The largest over the axes, or NaN. Ties share the gradient.",
                Style::Widened,
                [](const Array& x, const Axes& axes) { return extreme(Op::Max, x, axes); }),
      reduction("ReduceMin", "The smallest over the axes, or NaN. Ties share the gradient.",
                Style::Widened,
                [](const Array& x, const Axes& axes) { return extreme(Op::Min, x, axes); }),
      reduction("ReduceProd", "The product over the axes.", Style::Widened,
                [](const Array& x, const Axes& axes) {
                  return cast(reduce_keeping(Op::Mul, countable(x), axes), x.dtype());
                }),
      reduction("ReduceAll", "Whether all are true, over the axes.", Style::Exact,
                [](const Array& x, const Axes& axes) {
                  return reduce_keeping(Op::Min, cast(x, DType::Bool), axes);
                }),
      reduction("ReduceAny", "Whether any is true, over the axes.", Style::Exact,
                [](const Array& x, const Axes& axes) {
                  return reduce_keeping(Op::Max, cast(x, DType::Bool), axes);
                }),
      {"Argmax", "x: operand, axis=-1",
       "The int32 position of the first NaN, or else the first largest.", Style::Exact,
       [](Args a) { return position_of_extreme(a, Op::Max); }},
      {"Argmin", "x: operand, axis=-1",
       "The int32 position of the first NaN, or else the first smallest.", Style::Exact,
       [](Args a) { return position_of_extreme(a, Op::Min); }},
      {"CumSum", "x: operand, axis, exclusive=false, reverse=false",
       "Running sums along the axis; `exclusive` leaves each element out of its own.",
       Style::Widened, [](Args a) { return cumulative(a, Op::Add); }},
      {"CumProd", "x: operand, axis, exclusive=false, reverse=false",
       "Running products, as for CumSum.", Style::Widened,
       [](Args a) { return cumulative(a, Op::Mul); }},
  };
}

Operators order_operators() {
  return {
      {"Sort", "x: operand, axis=-1, descending=false",
       "The sorted values and their int32 positions. It is stable, and NaN is largest.",
       Style::Exact,
       [](Args a) {
         const int axis = a.axis("axis", a["x"].rank());
         return sorted(a["x"], axis, a.flag("descending"), a["x"].shape()[axis]);
       }},
      {"TopK", "x: operand, k",
       "The k largest of the last axis, falling, and their int32 positions.", Style::Exact, top_k},
  };
}

}  // namespace graphrun
