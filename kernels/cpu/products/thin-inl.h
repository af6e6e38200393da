// Products with a few rows, whose speed is that of reading b. Compiled once for each target.
#if defined(GRAPHRUN_THIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHRUN_THIN_INL_H
#undef GRAPHRUN_THIN_INL_H
#else
#define GRAPHRUN_THIN_INL_H
#endif

#include "kernels/cpu/products/copies-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {

// The products of one row with kCount columns that each have contiguous elements.
template <int64_t kCount, typename T, typename Stored>
HWY_INLINE void multiply_columns(const T* a, const Stored* b, int64_t stride, int64_t depth, T* c,
                                 bool adds) {
  const Tag<T> d;
  std::array<Vector<T>, kCount> sums;
#pragma GCC unroll 8
  for (Vector<T>& sum : sums) {
    sum = hn::Zero(d);
  }
  int64_t step = 0;
  for (; step + kLanes<T> <= depth; step += kLanes<T>) {
    const Vector<T> left = hn::LoadU(d, a + step);
#pragma GCC unroll 8
    for (int64_t column = 0; column < kCount; ++column) {
      __builtin_prefetch(b + (column + kCount) * stride + step);
      sums[column] =
          hn::MulAdd(left, Storage<Stored>::load(b + column * stride + step), sums[column]);
    }
  }
  const auto is_inside = hn::FirstN(d, depth - step);
#pragma GCC unroll 8
  for (int64_t column = 0; column < kCount; ++column) {
    if (step < depth) {
      const Vector<T> last =
          hn::LoadU(d, a + step) * Storage<Stored>::load(b + column * stride + step);
      sums[column] += hn::IfThenElseZero(is_inside, last);
    }
    c[column] = fold_lanes<Op::Add>(sums[column]) + (adds ? c[column] : 0);
  }
}

template <typename T, typename Stored>
void multiply_by_columns(const GemmBlock& block, const Stored* b) {
  constexpr int64_t kTogether = 4;
  const int64_t stride = block.b.column_stride;
  for (int64_t column = 0; column < block.n;) {
    const bool is_whole = column + kTogether <= block.n;
    for (int64_t row = 0; row < block.m; ++row) {
      const T* a = static_cast<const T*>(block.a.from(row, 0).data);
      T* c = static_cast<T*>(block.c) + row * block.c_stride + column;
      if (is_whole) {
        multiply_columns<kTogether>(a, b + column * stride, stride, block.k, c, block.accumulates);
      } else {
        multiply_columns<1>(a, b + column * stride, stride, block.k, c, block.accumulates);
      }
    }
    column += is_whole ? kTogether : 1;
  }
}

// Adds kCount rows, each times an element of a, to the sums.
template <int64_t kCount, typename T, typename Stored>
HWY_INLINE void add_rows(const Matrix& a, const Stored* b, int64_t stride, int64_t columns,
                         T* sums) {
  const Tag<T> d;
  std::array<Vector<T>, kCount> factors;
#pragma GCC unroll 8
  for (int64_t row = 0; row < kCount; ++row) {
    factors[row] = hn::Set(d, static_cast<const T*>(a.data)[row * a.column_stride]);
  }
  for (int64_t column = 0; column < columns; column += kLanes<T>) {
    Vector<T> sum = hn::Zero(d);
#pragma GCC unroll 8
    for (int64_t row = 0; row < kCount; ++row) {
      __builtin_prefetch(b + (row + kCount) * stride + column);
      sum = hn::MulAdd(factors[row], Storage<Stored>::load(b + row * stride + column), sum);
    }
    hn::Store(sum + hn::Load(d, sums + column), d, sums + column);
  }
}

template <typename T, typename Stored>
void multiply_by_rows(const GemmBlock& block, const Stored* b, T* sums) {
  constexpr int64_t kTogether = 8;
  constexpr int64_t kWidest = 2048;
  const int64_t stride = block.b.row_stride;
  for (int64_t first = 0; first < block.n; first += kWidest) {
    const int64_t columns = std::min(kWidest, block.n - first);
    const int64_t width = round_up(columns, kLanes<T>);
    std::fill_n(sums, block.m * width, 0);
    for (int64_t step = 0; step < block.k;) {
      const bool is_whole = step + kTogether <= block.k;
      const Stored* rows = b + step * stride + first;
      for (int64_t row = 0; row < block.m; ++row) {
        if (is_whole) {
          add_rows<kTogether>(block.a.from(row, step), rows, stride, columns, sums + row * width);
        } else {
          add_rows<1>(block.a.from(row, step), rows, stride, columns, sums + row * width);
        }
      }
      step += is_whole ? kTogether : 1;
    }
    const Tile<T> result{.c = static_cast<T*>(block.c) + first,
                         .c_stride = block.c_stride,
                         .columns = columns,
                         .adds_to_c = block.accumulates};
    store_edge(result, sums, block.m, width);
  }
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
