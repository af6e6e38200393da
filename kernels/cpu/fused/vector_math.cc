// Functions built on Highway's, each with the range in which that holds. Lanes outside it, which
// are rare, are done again by the C library.
#include "kernels/cpu/base/dispatch.h"
#include "kernels/cpu/base/instruction_sets.h"
#include "kernels/cpu/fused/array_loops.h"
#include "kernels/device/op_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/fused/vector_math.cc"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/cpu/base/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {
namespace {

template <typename V>
struct Estimate {
  V value;
  hn::Mask<hn::DFromV<V>> holds;
};

template <typename V>
HWY_INLINE V all(V, double number) {
  return hn::Set(hn::DFromV<V>(), static_cast<hn::TFromV<V>>(number));
}

template <typename V>
HWY_INLINE auto is_within(V x, double low, double high) {
  return hn::And(x >= all(x, low), x <= all(x, high));
}

template <typename V>
HWY_INLINE auto is_ordinary(V size) {
  using Limits = std::numeric_limits<hn::TFromV<V>>;
  return is_within(size, Limits::min(), Limits::max());
}

template <typename V>
HWY_INLINE V log1p_of(V x) {
  // The ratio undoes the rounding of 1 + x.
  const V one = all(x, 1);
  const V sum = one + x;
  return hn::IfThenElse(sum == one, x, hn::Log(hn::DFromV<V>(), sum) * (x / (sum - one)));
}

// A float's power is taken in double, so that rounding it gives exact results exactly.
template <typename V>
HWY_INLINE V power_of_size(V size, V exponent) {
  const hn::DFromV<V> narrow;
  const hn::Rebind<double, decltype(narrow)> wide;
  const auto logarithm = hn::Log(wide, hn::PromoteTo(wide, size)) * hn::PromoteTo(wide, exponent);
  const auto bounded = hn::Clamp(logarithm, hn::Set(wide, -200), hn::Set(wide, 200));
  return hn::DemoteTo(narrow, hn::Exp(wide, bounded));
}

HWY_INLINE Estimate<Floats> power(Floats x, Floats y) {
  if (hn::AllTrue(Tag<float>(), y == floats(2))) {
    return {x * x, y == floats(2)};
  }
  const hn::Half<Tag<float>> half;
  const Floats size = hn::Abs(x);
  const Floats result =
      hn::Combine(Tag<float>(), power_of_size(hn::UpperHalf(half, size), hn::UpperHalf(half, y)),
                  power_of_size(hn::LowerHalf(half, size), hn::LowerHalf(half, y)));
  const auto is_even = hn::Floor(y * floats(0.5)) == y * floats(0.5);
  const auto is_real = hn::Or(x > floats(0), hn::Floor(y) == y);
  return {hn::IfThenElse(is_even, result, hn::CopySign(result, x)),
          hn::And(hn::And(is_ordinary(size), hn::IsFinite(y)), is_real)};
}

// Doubles hold the quotient of two floats or int32s well enough to truncate it rightly, and the
// remainder exactly.
template <Op kOp, typename V>
HWY_INLINE V divide_in_doubles(V x, V y) {
  const hn::DFromV<V> narrow;
  const hn::Rebind<double, decltype(narrow)> wide;
  const auto dividend = hn::PromoteTo(wide, x);
  const auto divisor = hn::PromoteTo(wide, y);
  const auto quotient = hn::Trunc(dividend / divisor);
  return hn::DemoteTo(narrow, kOp == Op::Div ? quotient : dividend - quotient * divisor);
}

template <Op kOp, typename V>
requires(kOp == Op::Div || kOp == Op::Mod) HWY_INLINE Estimate<V> estimate(V x, V y) {
  const hn::DFromV<V> d;
  const hn::Half<decltype(d)> half;
  const V result =
      hn::Combine(d, divide_in_doubles<kOp>(hn::UpperHalf(half, x), hn::UpperHalf(half, y)),
                  divide_in_doubles<kOp>(hn::LowerHalf(half, x), hn::LowerHalf(half, y)));
  if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return {result, hn::Or(y > all(y, 0), y < all(y, -1))};
  } else {
    return {hn::CopySign(result, x),
            hn::And(hn::IsFinite(y), hn::Abs(x) < hn::Abs(y) * all(y, 0x1p24))};
  }
}

template <Op kOp, typename V>
HWY_INLINE Estimate<V> estimate(V x, V y) {
  const hn::DFromV<V> d;
  constexpr double kExpRange = sizeof(hn::TFromV<V>) == 4 ? 80 : 700;
  const V size = hn::Abs(x);
  const auto has_exp = size <= all(x, kExpRange);
  if constexpr (kOp == Op::Exp) {
    return {hn::Exp(d, x), has_exp};
  } else if constexpr (kOp == Op::Expm1) {
    return {hn::Expm1(d, x), has_exp};
  } else if constexpr (kOp == Op::Log) {
    return {hn::Log(d, x), is_ordinary(x)};
  } else if constexpr (kOp == Op::Log1p) {
    return {log1p_of(x), is_ordinary(x + all(x, 1))};
  } else if constexpr (kOp == Op::Sin) {
    return {hn::Sin(d, x), size <= all(x, 1000)};
  } else if constexpr (kOp == Op::Cos) {
    return {hn::Cos(d, x), size <= all(x, 1000)};
  } else if constexpr (kOp == Op::Tan) {
    return {hn::Sin(d, x) / hn::Cos(d, x), size <= all(x, 1000)};
  } else if constexpr (kOp == Op::Asin) {
    return {hn::Asin(d, x), size <= all(x, 1)};
  } else if constexpr (kOp == Op::Acos) {
    return {hn::Acos(d, x), size <= all(x, 1)};
  } else if constexpr (kOp == Op::Atan) {
    return {hn::Atan(d, x), hn::IsFinite(x)};
  } else if constexpr (kOp == Op::Sinh) {
    return {hn::Sinh(d, x), has_exp};
  } else if constexpr (kOp == Op::Cosh) {
    const V growth = hn::Exp(d, size);
    return {all(x, 0.5) * growth + all(x, 0.5) / growth, has_exp};
  } else if constexpr (kOp == Op::Tanh) {
    return {hn::Tanh(d, x), hn::IsFinite(x)};
  } else if constexpr (kOp == Op::Sigmoid) {
    return {sigmoid_from(x, hn::Exp(d, hn::Neg(size))), has_exp};
  } else if constexpr (kOp == Op::Softplus) {
    return {hn::Max(x, hn::Zero(d)) + log1p_of(hn::Exp(d, hn::Neg(size))), has_exp};
  } else if constexpr (kOp == Op::Atan2) {
    const V turn = hn::IfThenElseZero(y < hn::Zero(d), hn::CopySign(all(x, M_PI), x));
    return {hn::Atan(d, x / y) + turn, is_ordinary(hn::Abs(x / y))};
  } else {
    return power(x, y);
  }
}

template <Op kOp, typename T>
void math_loop(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  const Tag<T> d;
  const T* first = at<T>(operands[segment.inputs[0]]);
  const T* second = at<T>(operands[segment.inputs[arity(kOp) - 1]]);
  T* output = at<T>(operands[segment.output]);
  for (int64_t index = 0; index < count; index += kLanes<T>) {
    const Estimate result =
        estimate<kOp>(hn::LoadU(d, first + index), hn::LoadU(d, second + index));
    hn::StoreU(result.value, d, output + index);
    if (HWY_LIKELY(hn::AllTrue(d, result.holds))) {
      continue;
    }
    std::array<T, kLanes<T>> holds{};
    hn::StoreU(hn::IfThenElseZero(result.holds, hn::Set(d, 1)), d, holds.data());
    for (int64_t lane = 0; lane < std::min(kLanes<T>, count - index); ++lane) {
      if (holds[lane] == 0) {
        output[index + lane] = compute(kOp, first[index + lane], second[index + lane]);
      }
    }
  }
}

template <typename T>
SegmentFunction loop_for(Op op) {
  const auto loop = []<Op kOp>(OpTag<kOp>) { return math_loop<kOp, T>; };
  if (auto found =
          with_op<SegmentFunction, Op::Expm1, Op::Log, Op::Log1p, Op::Sin, Op::Cos, Op::Tan,
                  Op::Asin, Op::Acos, Op::Atan, Op::Sinh, Op::Cosh, Op::Softplus, Op::Atan2>(
              op, loop)) {
    return found;
  }
  if constexpr (std::is_same_v<T, float>) {
    return with_op<SegmentFunction, Op::Pow, Op::Mod>(op, loop);
  } else {
    return with_op<SegmentFunction, Op::Exp, Op::Tanh, Op::Sigmoid>(op, loop);
  }
}

}  // namespace

SegmentFunction target_math_loop(Op op, DType lane) {
  if (lane == DType::Int32) {
    return with_op<SegmentFunction, Op::Div, Op::Mod>(
        op, []<Op kOp>(OpTag<kOp>) { return math_loop<kOp, int32_t>; });
  }
  if (lane == DType::Int64) {
    return nullptr;
  }
  return lane == DType::Float32 ? loop_for<float>(op) : loop_for<double>(op);
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphrun::cpu {

SegmentFunction vector_math_loop(Op op, DType lane) {
  return BEST_VERSION(target_math_loop)(op, lane);
}

}  // namespace graphrun::cpu
#endif
