// The kernels whose elements depend on each other along one axis.
#include <algorithm>
#include <numeric>

#include "kernels/ref/kernels.h"

namespace graphrun::ref {
namespace {

bool sorts_before(const Scalar& a, const Scalar& b) {
  const bool a_is_nan = std::isnan(scalar_as<double>(a));
  const bool b_is_nan = std::isnan(scalar_as<double>(b));
  return a_is_nan || b_is_nan ? !a_is_nan : a < b;
}

}  // namespace

void run(const Scatter& scatter, Buffers buffers) {
  Shape target_shape = scatter.shape;
  target_shape[scatter.axis] = scatter.target_size;
  const Layout target{0, contiguous_strides(target_shape)};
  Shape point(scatter.shape.size());
  do {
    Shape destination = point;
    destination[scatter.axis] = static_cast<const int64_t*>(buffers[0])[scatter.index.at(point)];
    Scalar value = read_scalar(buffers[1], scatter.updates.at(point), scatter.dtype);
    if (scatter.accumulates) {
      const Scalar old = read_scalar(buffers[2], target.at(destination), scatter.dtype);
      value = combine(Op::Add, old, value, scatter.dtype);
    }
    write_scalar(buffers[2], target.at(destination), scatter.dtype, value);
  } while (next_point(point, scatter.shape));
}

void run(const PrefixSum& sum, Buffers buffers) {
  for (int64_t outer = 0; outer < sum.outer; ++outer) {
    for (int64_t inner = 0; inner < sum.inner; ++inner) {
      Scalar total = identity_of(Op::Add, sum.dtype);
      for (int64_t position = 0; position < sum.length; ++position) {
        const int64_t element = (outer * sum.length + position) * sum.inner + inner;
        const Scalar term = read_scalar(buffers[0], element, sum.dtype);
        total = combine(Op::Add, total, term, widened(sum.dtype));
        write_scalar(buffers[1], element, sum.dtype, total);
      }
    }
  }
}

void run(const ArgSort& sort, Buffers buffers) {
  for (int64_t row = 0; row < sort.rows; ++row) {
    const auto element = [&](int32_t position) {
      return read_scalar(buffers[0], row * sort.length + position, sort.dtype);
    };
    int32_t* order = static_cast<int32_t*>(buffers[1]) + row * sort.length;
    std::iota(order, order + sort.length, 0);
    std::stable_sort(order, order + sort.length, [&](int32_t a, int32_t b) {
      return sort.descending ? sorts_before(element(b), element(a))
                             : sorts_before(element(a), element(b));
    });
  }
}

}  // namespace graphrun::ref
