#include "kernels/cpu/products/vector_loops.h"

#include <algorithm>
#include <cmath>

#include "kernels/cpu/base/instruction_sets.h"
#include "kernels/tensor/element.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/products/vector_loops.cc"
#include <hwy/foreach_target.h>

#include "kernels/cpu/base/narrow_types-inl.h"
#include "kernels/cpu/products/tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kFloatLanes = kLanes<float>;

HWY_INLINE Floats load_floats(const float* from) {
  return hn::LoadU(Tag<float>(), from);
}

HWY_INLINE void store_floats(Floats lanes, float* to) {
  hn::StoreU(lanes, Tag<float>(), to);
}

template <int64_t kRows, int64_t kCount>
HWY_INLINE void sum_vectors(const ProductRows& given, int64_t row, int64_t first) {
  std::array<Floats, kRows * kCount> sums;
#pragma GCC unroll 8
  for (Floats& sum : sums) {
    sum = floats(0);
  }
  const int64_t stride = given.left_stride;
  for (const Factors& term : given.terms) {
    const float* left = term.left + row * stride + first;
#pragma GCC unroll 8
    for (int64_t index = 0; index < kRows * kCount; ++index) {
      const int64_t offset = index / kRows * kFloatLanes;
      sums[index] = hn::MulAdd(load_floats(left + index % kRows * stride + offset),
                               load_floats(term.right + first + offset), sums[index]);
    }
  }
  const int64_t width = given.width;
  float* results = given.results + row * width;
#pragma GCC unroll 8
  for (int64_t index = 0; index < kRows * kCount; ++index) {
    const int64_t column = first + index / kRows * kFloatLanes;
    store_first(sums[index], results + index % kRows * width + column, width - column);
  }
}

template <int64_t kRows, int64_t kCount>
HWY_INLINE void sum_rows(const ProductRows& given, int64_t row) {
  int64_t first = 0;
  for (; first + kCount * kFloatLanes <= given.width; first += kCount * kFloatLanes) {
    sum_vectors<kRows, kCount>(given, row, first);
  }
  for (; first < given.width; first += kFloatLanes) {
    sum_vectors<kRows, 1>(given, row, first);
  }
}

// Four rows at once share each load of a right factor.
void sum_products(const ProductRows& given) {
  int64_t row = 0;
  for (; row + 4 <= given.rows; row += 4) {
    sum_rows<4, 2>(given, row);
  }
  for (; row < given.rows; ++row) {
    sum_rows<1, 4>(given, row);
  }
}

using Four = std::array<Floats, 4>;

HWY_INLINE Four spread_pixels(Floats a, Floats b, Floats c, Floats d) {
  return {a - c, b + c, c - b, b - d};
}

HWY_INLINE Four spread_taps(Floats a, Floats b, Floats c) {
  const Floats ends = (a + c) * floats(0.5F);
  return {a, hn::MulAdd(b, floats(0.5F), ends), hn::NegMulAdd(b, floats(0.5F), ends), c};
}

HWY_INLINE std::array<Floats, 2> gather_sums(Floats a, Floats b, Floats c, Floats d) {
  return {a + b + c, b - c - d};
}

HWY_INLINE void store_four(const Four& values, float* to, int64_t stride) {
  store_floats(values[0], to);
  store_floats(values[1], to + stride);
  store_floats(values[2], to + 2 * stride);
  store_floats(values[3], to + 3 * stride);
}

void transform_pixels(const std::array<const float*, 16>& pixels, int64_t count, float* places,
                      int64_t stride) {
  for (int64_t first = 0; first < count; first += kFloatLanes) {
    std::array<Four, 4> rows;
#pragma GCC unroll 4
    for (int64_t y = 0; y < 4; ++y) {
      rows[y] = spread_pixels(
          load_floats(pixels[4 * y] + first), load_floats(pixels[4 * y + 1] + first),
          load_floats(pixels[4 * y + 2] + first), load_floats(pixels[4 * y + 3] + first));
    }
#pragma GCC unroll 4
    for (int64_t x = 0; x < 4; ++x) {
      store_four(spread_pixels(rows[0][x], rows[1][x], rows[2][x], rows[3][x]),
                 places + x * stride + first, 4 * stride);
    }
  }
}

// Each row of places needs only some of the taps, which the compiler can see.
template <int64_t kRow>
void transform_filter_row(const float* taps, int64_t tap_stride, int64_t count, float* places,
                          int64_t stride) {
  for (int64_t first = 0; first < count; first += kFloatLanes) {
    std::array<Floats, 3> row;
#pragma GCC unroll 3
    for (int64_t x = 0; x < 3; ++x) {
      const float* tap = taps + x * tap_stride + first;
      row[x] = spread_taps(load_floats(tap), load_floats(tap + 3 * tap_stride),
                           load_floats(tap + 6 * tap_stride))[kRow];
    }
    store_four(spread_taps(row[0], row[1], row[2]), places + first, stride);
  }
}

void transform_filters(const float* taps, int64_t tap_stride, int64_t row, int64_t count,
                       float* places, int64_t stride) {
  constexpr std::array kRows = {transform_filter_row<0>, transform_filter_row<1>,
                                transform_filter_row<2>, transform_filter_row<3>};
  kRows[row](taps, tap_stride, count, places, stride);
}

bool transform_sums(const float* places, int64_t stride, int64_t count,
                    const std::array<float*, 4>& pixels) {
  Floats total = floats(0);
  for (int64_t first = 0; first < count; first += kFloatLanes) {
    std::array<std::array<Floats, 2>, 4> rows;
#pragma GCC unroll 4
    for (int64_t y = 0; y < 4; ++y) {
      const float* row = places + 4 * y * stride + first;
      rows[y] = gather_sums(load_floats(row), load_floats(row + stride),
                            load_floats(row + 2 * stride), load_floats(row + 3 * stride));
    }
#pragma GCC unroll 4
    for (int64_t pixel = 0; pixel < 4; ++pixel) {
      const int64_t x = pixel % 2;
      if (pixels[pixel] != nullptr) {
        const Floats sums = gather_sums(rows[0][x], rows[1][x], rows[2][x], rows[3][x])[pixel / 2];
        store_first(sums, pixels[pixel] + first, count - first);
        total += sums;
      }
    }
  }
  return hn::AllTrue(Tag<float>(), hn::IsFinite(total));
}

// Scales and masks the scores, and returns the largest. A NaN stays among them in any case.
float mask_scores(const ScoreRow& given) {
  const ScoreRow row = given;
  const Floats hidden = floats(-INFINITY);
  Floats top = hidden;
  for (int64_t first = 0; first < row.visible; first += kFloatLanes) {
    Floats scores = load_floats(row.scores + first) * floats(row.scale);
    if (row.adds != nullptr) {
      scores += load_floats(row.adds + first);
    }
    if (row.keeps != nullptr) {
      const auto is_hidden = Storage<uint8_t>::load(row.keeps + first) == hn::Zero(Tag<int32_t>());
      scores = hn::IfThenElse(hn::RebindMask(Tag<float>(), is_hidden), hidden, scores);
    }
    if (first + kFloatLanes > row.visible) {
      scores = hn::IfThenElse(hn::FirstN(Tag<float>(), row.visible - first), scores, hidden);
    }
    store_floats(scores, row.scores + first);
    top = hn::Max(scores, top);
  }
  return hn::GetLane(hn::MaxOfLanes(Tag<float>(), top));
}

// For x <= 0. What would be subnormal is 0, since those are slow on many processors.
HWY_INLINE Floats weight_of(Floats x) {
  const auto is_tiny = x < floats(-80);
  return hn::IfThenZeroElse(is_tiny, exp_of(hn::IfThenZeroElse(is_tiny, x)));
}

float weigh_scores(const ScoreRow& row, RunningSoftmax& softmax) {
  const float top = std::max(softmax.top, mask_scores(row));
  const Floats base = floats(top == -INFINITY ? 0 : top);
  float* scores = row.scores;
  Floats total = floats(0);
  int64_t first = 0;
  for (const int64_t visible = row.visible; first < visible; first += kFloatLanes) {
    const Floats weights = weight_of(load_floats(scores + first) - base);
    store_floats(weights, scores + first);
    total += weights;
  }
  std::fill(scores + std::min(first, row.count), scores + row.count, 0.0F);
  const float factor = softmax.total == 0 ? 1 : hn::GetLane(weight_of(floats(softmax.top) - base));
  softmax = {top, softmax.total * factor + fold_lanes<Op::Add>(total)};
  return factor;
}

void scale_values(float* values, int64_t count, float factor) {
  int64_t first = 0;
  for (; first + kFloatLanes <= count; first += kFloatLanes) {
    store_floats(load_floats(values + first) * floats(factor), values + first);
  }
  for (; first < count; ++first) {
    values[first] *= factor;
  }
}

}  // namespace

VectorLoops target_vector_loops() {
  return {kFloatLanes,    sum_products, transform_pixels, transform_filters,
          transform_sums, weigh_scores, scale_values};
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphrun::cpu {

VectorLoops vector_loops() {
  return BEST_VERSION(target_vector_loops)();
}

}  // namespace graphrun::cpu
#endif
