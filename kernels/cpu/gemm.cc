// A slab of b is packed to fit the second-level cache. A few rows of a stay in the first-level
// cache, and sweep it with a tile of c in registers.
#include "kernels/cpu/gemm.h"

#include <algorithm>

#include "kernels/cpu/instruction_sets.h"
#include "kernels/tensor/shape.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/gemm.cc"
#include <hwy/foreach_target.h>

#include "kernels/cpu/vector_ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kRows = 6;
// With 32 registers there is room for twice the columns.
constexpr int64_t kVectors = HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int64_t kDeepest = 256;
constexpr int64_t kSlabRowBytes = 1024;

template <typename T>
constexpr int64_t kColumns = kVectors* kLanes<T>;

// Turns four rows of four floats into four columns.
HWY_INLINE void transpose_4x4(const float* from, int64_t from_stride, float* to,
                              int64_t to_stride) {
  const hn::Full128<float> d;
  const auto r0 = hn::LoadU(d, from);
  const auto r1 = hn::LoadU(d, from + from_stride);
  const auto r2 = hn::LoadU(d, from + 2 * from_stride);
  const auto r3 = hn::LoadU(d, from + 3 * from_stride);
  const auto low02 = hn::InterleaveLower(d, r0, r2);
  const auto low13 = hn::InterleaveLower(d, r1, r3);
  const auto high02 = hn::InterleaveUpper(d, r0, r2);
  const auto high13 = hn::InterleaveUpper(d, r1, r3);
  hn::StoreU(hn::InterleaveLower(d, low02, low13), d, to);
  hn::StoreU(hn::InterleaveUpper(d, low02, low13), d, to + to_stride);
  hn::StoreU(hn::InterleaveLower(d, high02, high13), d, to + 2 * to_stride);
  hn::StoreU(hn::InterleaveUpper(d, high02, high13), d, to + 3 * to_stride);
}

// Copies `depth` rows of up to kColumns columns into a contiguous panel, padded with zeros.
template <typename T>
void pack_panel(const T* from, const StridedMatrix& b, int64_t depth, int64_t columns, T* panel) {
  int64_t row = 0;
  if (columns == kColumns<T> && b.column_stride == 1) {
    for (; row < depth; ++row) {
      for (int64_t column = 0; column < kColumns<T>; column += kLanes<T>) {
        hn::Store(hn::LoadU(Tag<T>(), from + row * b.row_stride + column), Tag<T>(),
                  panel + row * kColumns<T> + column);
      }
    }
  }
  if constexpr (std::is_same_v<T, float>) {
    if (columns == kColumns<T> && b.row_stride == 1 && row == 0) {
      row = depth / 4 * 4;
      for (int64_t column = 0; column < kColumns<T>; column += 4) {
        for (int64_t first = 0; first < row; first += 4) {
          transpose_4x4(from + column * b.column_stride + first, b.column_stride,
                        panel + first * kColumns<T> + column, kColumns<T>);
        }
      }
    }
  }
  for (; row < depth; ++row) {
    for (int64_t column = 0; column < kColumns<T>; ++column) {
      panel[row * kColumns<T> + column] =
          column < columns ? from[row * b.row_stride + column * b.column_stride] : 0;
    }
  }
}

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
};

template <typename T>
HWY_INLINE void store_sums(const Tile<T>& tile, Vector<T> sums, int64_t row, int64_t column) {
  const Tag<T> d;
  T* c = tile.c + row * tile.c_stride + column;
  if (HWY_LIKELY(column + kLanes<T> <= tile.columns)) {
    hn::StoreU(tile.adds_to_c ? sums + hn::LoadU(d, c) : sums, d, c);
    return;
  }
  std::array<T, kLanes<T>> lanes;
  hn::StoreU(sums, d, lanes.data());
  for (int64_t lane = 0; lane < tile.columns - column; ++lane) {
    c[lane] = tile.adds_to_c ? lanes[lane] + c[lane] : lanes[lane];
  }
}

template <typename T, int64_t kHeight>
HWY_NOINLINE void multiply_tile(const Tile<T>& given) {
  const Tile<T> tile = given;
  const Tag<T> d;
  std::array<Vector<T>, kHeight * kVectors> sums;
#pragma GCC unroll 32
  for (Vector<T>& sum : sums) {
    sum = hn::Zero(d);
  }
#pragma GCC unroll 8
  for (int64_t row = 0; row < kHeight; ++row) {
    __builtin_prefetch(tile.c + row * tile.c_stride + kColumns<T> - 1, 1);
  }
#pragma GCC unroll 4
  for (int64_t step = 0; step < tile.depth; ++step) {
#pragma GCC unroll 8
    for (int64_t row = 0; row < kHeight; ++row) {
      const Vector<T> a = hn::Set(d, tile.a[row * tile.a_stride + step]);
#pragma GCC unroll 4
      for (int64_t v = 0; v < kVectors; ++v) {
        const Vector<T> b = hn::Load(d, tile.panel + step * kColumns<T> + v * kLanes<T>);
        sums[row * kVectors + v] = hn::MulAdd(a, b, sums[row * kVectors + v]);
      }
    }
  }
#pragma GCC unroll 32
  for (int64_t index = 0; index < kHeight * kVectors; ++index) {
    store_sums(tile, sums[index], index / kVectors, index % kVectors * kLanes<T>);
  }
}

template <typename T>
constexpr std::array kTileKernels = {multiply_tile<T, 1>, multiply_tile<T, 2>, multiply_tile<T, 3>,
                                     multiply_tile<T, 4>, multiply_tile<T, 5>, multiply_tile<T, 6>};

template <typename T>
void multiply_slab(const GemmBlock& block, int64_t first, int64_t depth, const T* slab, T* rows) {
  for (int64_t row = 0; row < block.m; row += kRows) {
    const int64_t height = std::min(kRows, block.m - row);
    const StridedMatrix& a = block.a;
    Tile<T> tile{static_cast<const T*>(a.data) + row * a.row_stride + first * a.column_stride,
                 a.row_stride};
    if (a.column_stride != 1) {
      for (int64_t step = 0; step < depth; ++step) {
        for (int64_t line = 0; line < height; ++line) {
          rows[line * kDeepest + step] = tile.a[line * a.row_stride + step * a.column_stride];
        }
      }
      tile = {rows, kDeepest};
    }
    tile.depth = depth;
    tile.c_stride = block.c_stride;
    tile.adds_to_c = first > 0;
    for (int64_t column = 0; column < block.n; column += kColumns<T>) {
      tile.panel = slab + column * depth;
      tile.c = static_cast<T*>(block.c) + row * block.c_stride + column;
      tile.columns = std::min(kColumns<T>, block.n - column);
      kTileKernels<T>[height - 1](tile);
    }
  }
}

template <typename T>
void multiply_block(const GemmBlock& block, std::byte* scratch) {
  T* rows = reinterpret_cast<T*>(scratch);
  T* slab = rows + kRows * kDeepest;
  const int64_t even_depth = round_up(divide_up(block.k, divide_up(block.k, kDeepest)), 8);
  for (int64_t first = 0; first < block.k; first += even_depth) {
    const int64_t depth = std::min(even_depth, block.k - first);
    const StridedMatrix& b = block.b;
    for (int64_t column = 0; column < block.n; column += kColumns<T>) {
      pack_panel(static_cast<const T*>(b.data) + first * b.row_stride + column * b.column_stride, b,
                 depth, std::min(kColumns<T>, block.n - column), slab + column * depth);
    }
    multiply_slab(block, first, depth, slab, rows);
  }
}

template <typename T>
Gemm gemm_of() {
  constexpr int64_t kSize = sizeof(T);
  return {multiply_block<T>, kRows, kColumns<T>, kSlabRowBytes / kSize,
          (kRows * kSize + kSlabRowBytes) * kDeepest};
}

}  // namespace

Gemm target_gemm(DType dtype) {
  return dtype == DType::Float32 ? gemm_of<float>() : gemm_of<double>();
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphrun::cpu {

Gemm gemm_for(DType dtype) {
  return BEST_VERSION(target_gemm)(dtype);
}

}  // namespace graphrun::cpu
#endif
