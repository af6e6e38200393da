// Plain loops, which the compiler vectorises for each target where the stride allows.
#include <algorithm>

#include "kernels/cpu/array_loops.h"
#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/instruction_sets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/staging.cc"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {
namespace {

template <typename T>
struct ReadLine {
  static HWY_INLINE void run(Address line, int64_t stride, T* HWY_RESTRICT staged, int64_t count) {
    if (stride == 0) {
      const T element = *at<T>(line);
      for (int64_t index = 0; index < count; ++index) {
        staged[index] = element;
      }
      return;
    }
    if (stride == sizeof(T) && count >= 16) {
      std::copy_n(at<T>(line), count, staged);
      return;
    }
#pragma GCC unroll 4
    for (int64_t index = 0; index < count; ++index) {
      staged[index] = *at<T>(line + index * stride);
    }
  }
};

template <typename T>
struct WriteLine {
  static HWY_INLINE void run(Address line, int64_t stride, T* HWY_RESTRICT staged, int64_t count) {
    if (stride == sizeof(T) && count >= 16) {
      std::copy_n(staged, count, at<T>(line));
      return;
    }
#pragma GCC unroll 4
    for (int64_t index = 0; index < count; ++index) {
      *at<T>(line + index * stride) = staged[index];
    }
  }
};

template <typename T>
struct NumberLine {
  static HWY_INLINE void run(Address line, int64_t stride, T* HWY_RESTRICT staged, int64_t count) {
    auto number = static_cast<T>(line);
    for (int64_t index = 0; index < count; ++index) {
      staged[index] = number;
      number += static_cast<T>(stride);
    }
  }
};

// Splits a run into lines along the last axis. The strided operand is inputs[0], whichever way
// the elements move, and the scratch memory is `output`.
template <typename T, template <typename> typename Line>
void walk_lines(const Segment& segment, const Address* operands, int64_t start, int64_t count) {
  T* staged = at<T>(operands[segment.output]);
  Address line = operands[segment.inputs[0]];
  const size_t last = segment.sizes.size() - 1;
  const int64_t length = segment.sizes[last];
  const int64_t stride = segment.strides[last];
  if (last == 0) {
    Line<T>::run(line + start * stride, stride, staged, count);
    return;
  }

  std::array<int64_t, 64> point;  // no grid has more axes, as each has a size of 2 at least
  int64_t column = start % length;
  int64_t rest = start / length;
  for (size_t axis = last; axis-- > 0;) {
    point[axis] = rest % segment.sizes[axis];
    rest /= segment.sizes[axis];
    line += point[axis] * segment.strides[axis];
  }
  while (count > 0) {
    const int64_t taken = std::min(count, length - column);
    Line<T>::run(line + column * stride, stride, staged, taken);
    staged += taken;
    count -= taken;
    column = 0;
    for (size_t axis = last; axis-- > 0;) {
      line += segment.strides[axis];
      if (++point[axis] < segment.sizes[axis]) {
        break;
      }
      line -= segment.sizes[axis] * segment.strides[axis];
      point[axis] = 0;
    }
  }
}

template <template <typename> typename Line>
SegmentFunction walker(int64_t element_size) {
  return with_width(element_size, []<typename T>(T) { return walk_lines<T, Line>; });
}

}  // namespace

SegmentFunction target_stage_in(int64_t element_size) {
  return walker<ReadLine>(element_size);
}

SegmentFunction target_stage_out(int64_t element_size) {
  return walker<WriteLine>(element_size);
}

SegmentFunction target_addresses(int64_t element_size) {
  return element_size == 4 ? walk_lines<uint32_t, NumberLine> : walk_lines<uint64_t, NumberLine>;
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphrun::cpu {

SegmentFunction stage_in_loop(int64_t element_size) {
  return BEST_VERSION(target_stage_in)(element_size);
}

SegmentFunction stage_out_loop(int64_t element_size) {
  return BEST_VERSION(target_stage_out)(element_size);
}

SegmentFunction address_loop(int64_t element_size) {
  return BEST_VERSION(target_addresses)(element_size);
}

}  // namespace graphrun::cpu
#endif
