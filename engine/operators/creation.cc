#include <numbers>

#include "engine/operators/table.h"
#include "engine/primitives/random.h"
#include "engine/values/convert.h"

namespace graphrun {
namespace {

Value tensor_from(Args a) {
  if (!a.has("dtype")) {
    return a["value"];
  }
  if (is_plain_numbers(a.value("value")) && !plain_fits(a.value("value"), a.dtype("dtype"))) {
    fail(a.value("value"), " does not fit ", a.dtype("dtype"), "; Cast converts it anyway");
  }
  return a.call("Cast", {a.value("value"), a.dtype("dtype")});
}

Value filled_with(Args a) {
  const Shape shape = TensorType(a.dtype("dtype"), a.integers("shape")).shape();
  return a.call("BroadcastTo",
                {a.call("Tensor", {a.value("value"), a.dtype("dtype")}), Value::tuple(shape)});
}

Array evenly_spaced(const Values& bounds, DType dtype) {
  const double delta = to_real(bounds[2]);
  const auto exact = [&](size_t index) { return scalar_as<long double>(to_scalar(bounds[index])); };
  const long double steps = is_float(dtype) ? (to_real(bounds[1]) - to_real(bounds[0])) / delta
                                            : (exact(1) - exact(0)) / exact(2);
  if (delta == 0 || !(steps < 0x1p62)) {
    fail("there is no finite range from ", bounds[0], " to ", bounds[1], " in steps of ",
         bounds[2]);
  }
  const Array counts = iota(DType::Int64, {convert<int64_t>(std::max(std::ceil(steps), 0.0L))}, 0);
  if (is_float(dtype)) {
    return cast(to_real(bounds[0]) + cast(counts, DType::Float64) * delta, dtype);
  }
  return cast(to_integer(bounds[0]) + counts * to_integer(bounds[2]), dtype);
}

Value range_of(Args a) {
  Promotion promotion;
  promotion.add(Value::tuple(a.values()));
  const Values bounds = each(a.values(), to_plain);
  return a.cached(joined(bounds, {promotion.dtype()}),
                  [&](const Values&) { return evenly_spaced(bounds, promotion.dtype()); });
}

Value identity_matrix(Args a) {
  const Shape shape = {a.integer("n", 0), a.integer(a.has("m") ? "m" : "n", 0)};
  return cast(equal(iota(DType::Int64, shape, 0), iota(DType::Int64, shape, 1)), a.dtype("dtype"));
}

// The next draw; the slots become operands of the operator's call.
Array draw(const Shape& shape) {
  Builder& builder = Builder::current();
  const Array counter = builder.read_slot(kRandomCounter);
  builder.write_slot(kRandomCounter, counter + 1);
  return random_bits(builder.read_slot(kRandomStream), counter,
                     TensorType(DType::UInt64, shape).shape());
}

// Box and Muller's method, on two parts of the same bits.
Value standard_normal(Args a) {
  const DType dtype = Arguments::widened(DType::Float32);
  const Array bits = draw(a.integers("shape"));
  const Array radius = apply(Op::Sqrt, -2 * apply(Op::Log, 1 - unit_interval(bits, 40, dtype)));
  const Array angle = unit_interval(bits, 16, dtype) * (2 * std::numbers::pi);
  return cast(radius * apply(Op::Cos, angle), DType::Float32);
}

Value dropout(Args a) {
  const double keep = a.real("keep_prob");
  if (!(keep > 0 && keep <= 1)) {
    fail("keep_prob must be above 0 and at most 1, but is ", keep);
  }
  return select(unit_interval(draw(a["x"].shape()), 40, DType::Float32) < keep, a["x"] / keep, 0);
}

}  // namespace

Operators creation_operators() {
  return {
      {"Tensor", "value, dtype=none", "A tensor from a number or nested lists.", Style::Direct,
       tensor_from},
      {"Zeros", "shape, dtype=float32", "Zeros.", Style::Exact,
       [](Args a) {
         return zeros({a.dtype("dtype"), a.integers("shape")});
       }},
      {"Ones", "shape, dtype=float32", "Ones.", Style::Exact,
       [](Args a) {
         return full({a.dtype("dtype"), a.integers("shape")}, true);
       }},
      {"Fill", "dtype, shape, value", "One value everywhere.", Style::Direct, filled_with},
      {"Range", "start, limit, delta=1", "From `start` up to, but not including, `limit`.",
       Style::Direct, range_of},
      {"Eye", "n, m=none, dtype=float32", "Ones on the diagonal of an n by m matrix of zeros.",
       Style::Exact, identity_matrix},
  };
}

Operators random_operators() {
  return with_effects({
      {"StandardNormal", "shape", "Normal float32 draws, new at each call.", Style::Exact,
       standard_normal},
      {"UniformReal", "shape", "float32 draws from [0, 1), new at each call.", Style::Exact,
       [](Args a) { return unit_interval(draw(a.integers("shape")), 40, DType::Float32); }},
      {"Dropout", "x: operand, keep_prob=0.5",
       "Keeps each element with this probability, divided by it; the rest are 0. It always drops.",
       Style::Float, dropout},
  });
}

}  // namespace graphrun
