// Shares a batch of matrix products among the threads.
#include <algorithm>

#include "kernels/cpu/gemm.h"
#include "kernels/cpu/kernels.h"

namespace graphrun::cpu {
namespace {

constexpr int64_t kSmallProduct = 1 << 18;

class MatMulExecutable final : public HostExecutable {
 public:
  MatMulExecutable(MatMul product, ThreadPool& threads)
      : product_(std::move(product)), gemm_(gemm_for(product_.dtype)), threads_(threads) {
    threads.reserve_scratch(gemm_.scratch_bytes);
    choose_blocks();
  }

  void run(Buffers buffers) const override {
    const int64_t across = divide_up(product_.n, block_columns_);
    const int64_t blocks = across * divide_up(product_.m, block_rows_);
    const int64_t cost = block_rows_ * block_columns_ * product_.k / 4;
    threads_.for_each(element_count(product_.batch) * blocks, cost,
                      [&](int64_t item, std::byte* scratch) {
                        const int64_t row = item % blocks / across * block_rows_;
                        const int64_t column = item % across * block_columns_;
                        gemm_.multiply(block_at(buffers, item / blocks, row, column), scratch);
                      });
  }

 private:
  // Blocks side by side pack different parts of b, so columns are shared out before rows.
  void choose_blocks() {
    const int64_t batch = element_count(product_.batch);
    const bool is_small = batch * product_.m * product_.n < kSmallProduct / product_.k;
    const int64_t wanted = is_small ? 1 : divide_up(threads_.size(), batch);
    const int64_t narrowest = 4 * gemm_.tile_columns;
    const int64_t across = std::min(round_up(divide_up(product_.n, gemm_.widest), wanted),
                                    divide_up(product_.n, narrowest));
    block_columns_ =
        std::min(round_up(divide_up(product_.n, across), gemm_.tile_columns), gemm_.widest);
    const int64_t down = across % wanted == 0 ? 1 : wanted;
    block_rows_ = round_up(divide_up(product_.m, down), gemm_.tile_rows);
  }

  StridedMatrix corner(const void* buffer, const Layout& layout, int64_t matrix, int64_t row,
                       int64_t column) const {
    const int64_t row_stride = layout.strides.end()[-2];
    const int64_t column_stride = layout.strides.back();
    const int64_t element = layout.offset + offset_of(matrix, product_.batch, layout.strides) +
                            row * row_stride + column * column_stride;
    return {static_cast<const std::byte*>(buffer) + element * size_of(product_.dtype), row_stride,
            column_stride};
  }

  GemmBlock block_at(Buffers buffers, int64_t matrix, int64_t row, int64_t column) const {
    const int64_t element = (matrix * product_.m + row) * product_.n + column;
    return {corner(buffers[0], product_.a, matrix, row, 0),
            corner(buffers[1], product_.b, matrix, 0, column),
            static_cast<std::byte*>(buffers[2]) + element * size_of(product_.dtype),
            product_.n,
            std::min(block_rows_, product_.m - row),
            std::min(block_columns_, product_.n - column),
            product_.k};
  }

  MatMul product_;
  Gemm gemm_;
  ThreadPool& threads_;
  int64_t block_rows_ = 0;
  int64_t block_columns_ = 0;
};

}  // namespace

std::unique_ptr<HostExecutable> prepare(const MatMul& product, ThreadPool& threads) {
  // With a vector on either side each element is used once, so packing would not pay.
  if (!is_float(product.dtype) || product.m == 1 || product.n == 1) {
    return prepare(as_program(product), threads);
  }
  return std::make_unique<MatMulExecutable>(product, threads);
}

}  // namespace graphrun::cpu
