// The micro-kernel: a tile of the result, in registers. Compiled once for each target.
#if defined(GRAPHRUN_TILES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAPHRUN_TILES_INL_H
#undef GRAPHRUN_TILES_INL_H
#else
#define GRAPHRUN_TILES_INL_H
#endif

#include "kernels/cpu/base/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {

inline constexpr int64_t kTileRows = 6;
// With 32 registers there is room for twice the columns.
inline constexpr int64_t kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;

inline constexpr int64_t kStepsPerFetch = 4;

template <typename T>
inline constexpr int64_t kTileColumns = kTileVectors* kLanes<T>;

template <typename T>
struct Tile {
  const T* a;  // rows with contiguous elements
  int64_t a_stride;
  const T* panel;
  int64_t depth;
  T* c;
  int64_t c_stride;
  int64_t columns;
  bool adds_to_c;
  // Memory to fetch meanwhile: one address every kStepsPerFetch steps, so many bytes apart.
  const std::byte* upcoming;
  int64_t upcoming_stride;
};

// Stores the first `count` lanes, or all.
template <typename T>
HWY_INLINE void store_first(Vector<T> lanes, T* to, int64_t count) {
  if (HWY_LIKELY(count >= kLanes<T>)) {
    hn::StoreU(lanes, Tag<T>(), to);
    return;
  }
  std::array<T, kLanes<T>> all;
  hn::StoreU(lanes, Tag<T>(), all.data());
  std::copy_n(all.data(), count, to);
}

// The last columns of a matrix: another thread may be writing what follows them.
template <typename T>
HWY_NOINLINE void store_edge(const Tile<T>& tile, const T* sums, int64_t rows, int64_t width) {
  for (int64_t row = 0; row < rows; ++row) {
    T* c = tile.c + row * tile.c_stride;
    for (int64_t column = 0; column < tile.columns; ++column) {
      c[column] =
          tile.adds_to_c ? sums[row * width + column] + c[column] : sums[row * width + column];
    }
  }
}

template <typename T, int64_t kHeight, int64_t kWidth>
HWY_NOINLINE void multiply_tile(const Tile<T>& tile) {
  const Tag<T> d;
  std::array<Vector<T>, kHeight * kWidth> sums;
  std::array<const T*, kHeight> rows;
#pragma GCC unroll 32
  for (Vector<T>& sum : sums) {
    sum = hn::Zero(d);
  }
#pragma GCC unroll 8
  for (int64_t row = 0; row < kHeight; ++row) {
    rows[row] = tile.a + row * tile.a_stride;
    __builtin_prefetch(tile.c + row * tile.c_stride + tile.columns - 1, 1);
  }
  const T* panel = tile.panel;
  const int64_t depth = tile.depth;
  const auto take_step = [&](int64_t step) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 8
    for (int64_t row = 0; row < kHeight; ++row) {
      const Vector<T> a = hn::Set(d, rows[row][step]);
#pragma GCC unroll 4
      for (int64_t v = 0; v < kWidth; ++v) {
        const Vector<T> b = hn::Load(d, panel + step * kTileColumns<T> + v * kLanes<T>);
        sums[row * kWidth + v] = hn::MulAdd(a, b, sums[row * kWidth + v]);
      }
    }
  };
  const std::byte* upcoming = tile.upcoming;
  const int64_t upcoming_stride = tile.upcoming_stride;
  int64_t step = 0;
  for (; step + kStepsPerFetch <= depth; step += kStepsPerFetch) {
    __builtin_prefetch(upcoming, 0, 2);
    upcoming += upcoming_stride;
#pragma GCC unroll 4
    for (int64_t later = 0; later < kStepsPerFetch; ++later) {
      take_step(step + later);
    }
  }
  for (; step < depth; ++step) {
    take_step(step);
  }
  const auto each_sum = [&](T* corner, int64_t stride, auto visit) HWY_ATTR {
#pragma GCC unroll 32
    for (int64_t index = 0; index < kHeight * kWidth; ++index) {
      visit(sums[index], corner + index / kWidth * stride + index % kWidth * kLanes<T>);
    }
  };
  const auto store = [&](Vector<T> sum, T* c) HWY_ATTR { hn::StoreU(sum, d, c); };
  const auto add = [&](Vector<T> sum, T* c) HWY_ATTR { hn::StoreU(sum + hn::LoadU(d, c), d, c); };
  if (tile.columns < kWidth * kLanes<T>) {
    std::array<T, kHeight * kWidth * kLanes<T>> whole;
    each_sum(whole.data(), kWidth * kLanes<T>, store);
    store_edge(tile, whole.data(), kHeight, kWidth * kLanes<T>);
  } else if (tile.adds_to_c) {
    each_sum(tile.c, tile.c_stride, add);
  } else {
    each_sum(tile.c, tile.c_stride, store);
  }
}

template <typename T, size_t... kIndices>
constexpr auto all_tile_kernels(std::index_sequence<kIndices...>) {
  return std::array{multiply_tile<T, kIndices / kTileVectors + 1, kIndices % kTileVectors + 1>...};
}

template <typename T>
HWY_INLINE void multiply_rows(const Tile<T>& tile, int64_t rows) {
  static constexpr auto kKernels =
      all_tile_kernels<T>(std::make_index_sequence<kTileRows * kTileVectors>());
  kKernels[(rows - 1) * kTileVectors + (tile.columns - 1) / kLanes<T>](tile);
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
