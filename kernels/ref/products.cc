#include <Eigen/Core>

#include "kernels/ref/kernels.h"

namespace graphrun::ref {
namespace {

template <typename T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <typename T>
Matrix<T> read_matrix(const void* buffer, DType dtype, const Layout& layout, const Shape& batch,
                      int64_t rows, int64_t columns) {
  Matrix<T> matrix(rows, columns);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const int64_t element =
          layout.at(batch) + row * layout.strides.end()[-2] + column * layout.strides.back();
      matrix(row, column) = scalar_as<T>(read_scalar(buffer, element, dtype));
    }
  }
  return matrix;
}

template <typename T>
void multiply(const MatMul& product, Buffers buffers) {
  Shape batch(product.batch.size());
  int64_t written = 0;
  do {
    const Matrix<T> result =
        read_matrix<T>(buffers[0], product.dtype, product.a, batch, product.m, product.k) *
        read_matrix<T>(buffers[1], product.dtype, product.b, batch, product.k, product.n);
    for (T element : std::span(result.data(), result.size())) {
      write_scalar(buffers[2], written++, product.dtype, element);
    }
  } while (next_point(batch, product.batch));
}

// Calls visit(input, weight, output) with the element numbers of each term of the convolution.
template <typename Visitor>
void for_each_term(const Convolution& conv, Visitor visit) {
  const Shape output_shape = conv.shape_of(Convolution::Result::Output);
  const Shape weight_shape = conv.shape_of(Convolution::Result::Weight);
  const Shape filter_shape(weight_shape.begin() + 1, weight_shape.end());
  Shape at(output_shape.size());
  Shape tap(filter_shape.size());
  int64_t output = 0;
  do {
    const int64_t group = at[1] / (conv.out_channels / conv.groups);
    int64_t weight = at[1] * element_count(filter_shape);
    do {
      int64_t input = at[0] * conv.in_channels + group * filter_shape[0] + tap[0];
      bool is_inside = true;
      for (size_t axis = 0; axis < conv.input.size(); ++axis) {
        const int64_t position = at[2 + axis] * conv.strides[axis] +
                                 tap[1 + axis] * conv.dilations[axis] - conv.padding[axis];
        is_inside = is_inside && position >= 0 && position < conv.input[axis];
        input = input * conv.input[axis] + position;
      }
      if (is_inside) {
        visit(std::array{input, weight, output});
      }
      ++weight;
    } while (next_point(tap, filter_shape));
    ++output;
  } while (next_point(at, output_shape));
}

}  // namespace

void run(const MatMul& product, Buffers buffers) {
  if (is_float(product.dtype)) {
    multiply<double>(product, buffers);
  } else {
    multiply<uint64_t>(product, buffers);  // wraps as every narrower integer does
  }
}

void run(const Convolution& conv, Buffers buffers) {
  const auto result = static_cast<size_t>(conv.result);
  const size_t first = result == 0 ? 1 : 0;
  const size_t second = result == 2 ? 1 : 2;
  const auto read = [&](const void* buffer, int64_t element) -> double {
    return conv.dtype == DType::Float32 ? static_cast<const float*>(buffer)[element]
                                        : static_cast<const double*>(buffer)[element];
  };
  std::vector<double> sums(element_count(conv.shape_of(conv.result)));
  for_each_term(conv, [&](const std::array<int64_t, 3>& elements) {
    sums[elements[result]] +=
        read(buffers[0], elements[first]) * read(buffers[1], elements[second]);
  });
  for (size_t element = 0; element < sums.size(); ++element) {
    write_scalar(buffers[2], element, conv.dtype, sums[element]);
  }
}

}  // namespace graphrun::ref
