// Prefix sums by segments: total each segment, scan the totals in the same way, and then scan each
// segment from the total before it. Sizes are arguments, so one function serves every shape.
#include "kernels/cuda/codegen/recipe.h"

namespace graphrun::cuda {
namespace {

constexpr int64_t kStepsPerSegment = 32;

// kLanes threads walk each segment together. A block holds whole warps, so all lanes leave at once.
constexpr std::string_view kScan =
    R"(  const int64 thread = int64(blockIdx.x) * blockDim.x + threadIdx.x;
  const int lane = thread % kLanes;
  const int64 walker = thread / kLanes;
  const int64 segments = (length + segment_length - 1) / segment_length;
  if (walker >= outer * segments * inner) {
    return;
  }
  const int64 segment = walker / inner % segments;
  const int64 line = walker / inner / segments * length * inner + walker % inner;
  const int64 end = minimum((segment + 1) * segment_length, length);
  Sum carry = kWritesResult && segment > 0 ? totals[walker - inner] : Sum(0);
  for (int64 first = segment * segment_length; first < end; first += kLanes) {
    const bool is_inside = first + lane < end;
    const int64 element = line + (first + lane) * inner;
    Sum sum = is_inside ? Sum(operand[element]) : Sum(0);
    for (int distance = 1; distance < kLanes; distance *= 2) {
      const Sum before = __shfl_up_sync(0xffffffff, sum, distance);
      sum += lane >= distance ? before : Sum(0);
    }
    sum += carry;
    if (kWritesResult && is_inside) {
      result[element] = T(sum);
    }
    carry = kLanes == 1 ? sum : __shfl_sync(0xffffffff, sum, kLanes - 1);
  }
  if (!kWritesResult && lane == 0) {
    totals[walker] = carry;
  }
)";

DType sum_dtype(DType dtype) {
  return is_float(dtype) ? DType::Float64 : DType::UInt64;
}

Function scan_function(DType dtype, int lanes, bool writes_result) {
  Code code;
  code.line("using T = ", dtype, ";");
  code.line("using Sum = ", sum_dtype(dtype), ";");
  code.line("constexpr int kLanes = ", lanes, ";");
  code.line("constexpr bool kWritesResult = ", writes_result, ";");
  code.paste(kScan);
  return make_function(
      writes_result ? "scan_segments" : "total_segments", kUsualBlockSize,
      {str("const ", dtype, "* __restrict__ operand"), str(dtype, "* __restrict__ result"),
       str(sum_dtype(dtype), "* __restrict__ totals"), "int64 outer", "int64 length", "int64 inner",
       "int64 segment_length"},
      code);
}

}  // namespace

void add_calls(Recipe& recipe, const PrefixSum& sum, Arguments buffers) {
  const int lanes = sum.inner == 1 && sum.length >= kWarpSize / 2 ? kWarpSize : 1;
  const int64_t threads_per_segment = sum.outer * sum.inner * lanes;
  const int64_t segment_length =
      threads_per_segment >= kEnoughThreads ? sum.length : kStepsPerSegment * lanes;
  const int64_t segments = divide_up(sum.length, segment_length);
  const auto add_walk = [&](bool writes_result, Argument totals) {
    recipe.call(
        scan_function(sum.dtype, lanes, writes_result), threads_per_segment * segments,
        {buffers[0], buffers[1], totals, Argument::number(sum.outer), Argument::number(sum.length),
         Argument::number(sum.inner), Argument::number(segment_length)});
  };
  Argument running_totals = Argument::number(0);  // one segment never reads them
  if (segments > 1) {
    const int64_t bytes = sum.outer * segments * sum.inner * size_of(sum_dtype(sum.dtype));
    const Argument totals = recipe.reserve_scratch(bytes);
    running_totals = recipe.reserve_scratch(bytes);
    add_walk(false, totals);
    add_calls(recipe, PrefixSum{sum_dtype(sum.dtype), sum.outer, segments, sum.inner},
              std::array{totals, running_totals});
  }
  add_walk(true, running_totals);
}

}  // namespace graphrun::cuda
