// One block of a float matrix product, on one thread.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/tensor/dtype.h"

namespace graphrun::cpu {

struct StridedMatrix {
  const void* data;
  int64_t row_stride;
  int64_t column_stride;
};

// c = a b. Each element's sum runs in the same order however the product is cut into blocks.
struct GemmBlock {
  StridedMatrix a;
  StridedMatrix b;
  void* c;
  int64_t c_stride;
  int64_t m;
  int64_t n;  // at most Gemm::widest
  int64_t k;
};

struct Gemm {
  void (*multiply)(const GemmBlock& block, std::byte* scratch);
  // The micro-kernel's size; blocks that are multiples of it waste nothing.
  int64_t tile_rows;
  int64_t tile_columns;
  int64_t widest;
  int64_t scratch_bytes;
};

// For float32 or float64, on the best instruction set of this machine.
Gemm gemm_for(DType dtype);

}  // namespace graphrun::cpu
