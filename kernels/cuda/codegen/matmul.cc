// A product as a call of cuBLAS, after packing any operand whose layout BLAS cannot describe.
#include <algorithm>
#include <climits>

#include "kernels/cuda/codegen/recipe.h"

namespace graphrun::cuda {
namespace {

// The one stride that steps through all these axes in row-major order, if there is one.
std::optional<int64_t> merged_stride(const Shape& sizes, const Shape& strides) {
  std::optional<int64_t> stride;
  int64_t count = 1;
  for (size_t axis = sizes.size(); axis-- > 0;) {
    if (sizes[axis] == 1) {
      continue;
    }
    if (stride && strides[axis] != *stride * count) {
      return std::nullopt;
    }
    stride = stride.value_or(strides[axis]);
    count *= sizes[axis];
  }
  return stride.value_or(0);
}

// BLAS wants lines of adjacent elements that neither overlap nor run backwards.
std::optional<int> leading_dimension(int64_t lines, int64_t line_stride, int64_t length,
                                     int64_t element_stride) {
  const int64_t leading = lines == 1 ? length : line_stride;
  if ((length > 1 && element_stride != 1) || leading < length || leading > INT_MAX) {
    return std::nullopt;
  }
  return static_cast<int>(leading);
}

std::optional<BlasMatrix> as_blas(Argument memory, const Shape& batch, int64_t rows,
                                  int64_t columns, const Layout& layout) {
  const std::optional<int64_t> batch_stride = merged_stride(batch, layout.strides);
  const int64_t down = layout.strides.end()[-2];
  const int64_t across = layout.strides.back();
  const std::optional<int> by_rows = leading_dimension(rows, down, columns, across);
  const std::optional<int> by_columns = leading_dimension(columns, across, rows, down);
  if (!batch_stride || *batch_stride < 0 || (!by_rows && !by_columns)) {
    return std::nullopt;
  }
  return BlasMatrix{memory, layout.offset, !by_rows, by_rows ? *by_rows : *by_columns,
                    *batch_stride};
}

BlasMatrix add_operand(Recipe& recipe, Argument memory, const MatMul& product, int64_t rows,
                       int64_t columns, const Layout& layout) {
  if (std::optional<BlasMatrix> direct = as_blas(memory, product.batch, rows, columns, layout)) {
    return *direct;
  }
  Shape shape = product.batch;
  const bool is_shared = merged_stride(product.batch, layout.strides) == 0;
  if (is_shared) {
    std::ranges::fill(shape, 1);
  }
  shape.insert(shape.end(), {rows, columns});
  const Argument packed = add_packing(recipe, memory, product.dtype, shape, layout);
  return {packed, 0, false, static_cast<int>(columns), is_shared ? 0 : rows * columns};
}

// Where the whole batch shares b, one tall product is faster than many short ones.
MatMul with_batch_as_rows(MatMul product) {
  Shape rows = product.batch;
  rows.push_back(product.m);
  const std::optional<int64_t> row_stride = merged_stride(rows, product.a.strides);
  if (!row_stride || merged_stride(product.batch, product.b.strides) != 0) {
    return product;
  }
  product.m = element_count(rows);
  product.batch.clear();
  product.a.strides = {*row_stride, product.a.strides.back()};
  product.b.strides = {product.b.strides.end()[-2], product.b.strides.back()};
  return product;
}

}  // namespace

void add_calls(Recipe& recipe, const MatMul& product, Arguments buffers) {
  const MatMul folded = with_batch_as_rows(product);
  const int64_t batch = element_count(folded.batch);
  // With k = 1 there is nothing to sum, and a program writes at the speed of memory.
  if (!is_float(folded.dtype) || folded.k == 1 ||
      std::max({batch, folded.m, folded.n, folded.k}) > INT_MAX) {
    add_calls(recipe, as_program(folded), buffers);
    return;
  }
  const BlasMatrix a = add_operand(recipe, buffers[0], folded, folded.m, folded.k, folded.a);
  const BlasMatrix b = add_operand(recipe, buffers[1], folded, folded.k, folded.n, folded.b);
  recipe.calls.emplace_back(BlasCall{folded.dtype, static_cast<int>(batch),
                                     static_cast<int>(folded.m), static_cast<int>(folded.n),
                                     static_cast<int>(folded.k), a, b, buffers[2]});
}

}  // namespace graphrun::cuda
