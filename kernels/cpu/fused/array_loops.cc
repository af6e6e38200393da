#include "kernels/cpu/fused/array_loops.h"

#include "kernels/cpu/base/dispatch.h"
#include "kernels/device/device.h"
#include "kernels/device/op_math.h"

namespace graphrun::cpu {
namespace {

// The C++ type of lane_of(), with uint64 keeping its order.
template <typename T>
using LaneOf = std::conditional_t<
    kIsNarrowFloat<T>, float,
    std::conditional_t<sizeof(T) < 4, int32_t,
                       std::conditional_t<std::is_same_v<T, uint32_t>, int64_t, T>>>;

template <Op kOp, typename T>
void apply_each(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  const T* first = at<T>(operands[segment.inputs[0]]);
  const T* second = at<T>(operands[segment.inputs[arity(kOp) - 1]]);
  T* output = at<T>(operands[segment.output]);
  for (int64_t index = 0; index < count; ++index) {
    output[index] = is_comparison(kOp) ? compare(kOp, first[index], second[index])
                                       : compute(kOp, first[index], second[index]);
  }
}

template <typename From, typename To>
void cast_each(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  const From* input = at<From>(operands[segment.inputs[0]]);
  auto* output = at<LaneOf<To>>(operands[segment.output]);
  for (int64_t index = 0; index < count; ++index) {
    output[index] = convert<LaneOf<To>>(convert<To>(input[index]));
  }
}

template <Op kOp, typename T>
void fold_each(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  using Total = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
  T* partial = at<T>(operands[segment.inputs[0]]);
  const T identity = *at<T>(operands[segment.inputs[1]]);
  auto* total = at<Total>(operands[segment.output]);
  for (int64_t index = 0; index < count; ++index) {
    total[index] = compute<Total>(kOp, total[index], partial[index]);
    partial[index] = identity;
  }
}

void check_each(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  const int64_t* input = at<int64_t>(operands[segment.inputs[0]]);
  auto* output = at<int64_t>(operands[segment.output]);
  const int64_t size = segment.index_scale;
  for (int64_t index = 0; index < count; ++index) {
    const int64_t given = input[index];
    const int64_t place = given + (given < 0 ? size : 0);
    if (static_cast<uint64_t>(place) >= static_cast<uint64_t>(size)) {
      throw IndexFault(given, size, segment.tag);
    }
    output[index] = place;
  }
}

template <typename T>
void gather_each(const Segment& segment, Address* operands, const Piece& piece) {
  const int64_t count = piece.count;
  const Address* origins = at<Address>(operands[segment.inputs[0]]);
  const int64_t* indices = at<int64_t>(operands[segment.inputs[1]]);
  T* output = at<T>(operands[segment.output]);
  const int64_t stride = segment.index_scale;
  for (int64_t index = 0; index < count; ++index) {
    output[index] = *at<T>(origins[index] + indices[index] * stride);
  }
}

}  // namespace

SegmentFunction scalar_loop(Op op, DType dtype) {
  if (dtype == DType::UInt64) {
    return with_op<SegmentFunction, Op::Abs, Op::Div, Op::Mod, Op::Pow, Op::Max, Op::Min, Op::Less,
                   Op::LessEqual>(op, []<Op kOp>(OpTag<kOp>) { return apply_each<kOp, uint64_t>; });
  }
  return with_lane(dtype, [&]<typename T>(T) {
    return with_op<SegmentFunction, Op::Div, Op::Mod, Op::Pow, Op::Erf>(
        op, []<Op kOp>(OpTag<kOp>) { return apply_each<kOp, T>; });
  });
}

SegmentFunction cast_loop(DType from, DType to) {
  return with_element(from, [&]<typename From>(From) {
    return with_element(to, []<typename To>(To) { return cast_each<LaneOf<From>, To>; });
  });
}

SegmentFunction fold_loop(Op op, DType lane) {
  return with_lane(lane, [&]<typename T>(T) {
    return with_op<SegmentFunction, Op::Add, Op::Mul, Op::Max, Op::Min>(
        op, []<Op kOp>(OpTag<kOp>) { return fold_each<kOp, T>; });
  });
}

SegmentFunction check_index_loop() {
  return check_each;
}

SegmentFunction gather_loop(int64_t element_size) {
  return with_width(element_size, []<typename T>(T) { return gather_each<T>; });
}

}  // namespace graphrun::cpu
