// Seeded choices for property tests; the same with every standard library.
#pragma once

#include <random>
#include <vector>

#include "kernels/device/program.h"
#include "kernels/tensor/tensor.h"

namespace graphrun {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  // Both ends included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % static_cast<uint64_t>(high - low + 1));
  }

  bool one_in(int64_t count) { return between(1, count) == 1; }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (int64_t last = std::ssize(items) - 1; last > 0; --last) {
      std::swap(items[last], items[between(0, last)]);
    }
  }

  // Half of the time, float32.
  DType dtype() { return one_in(2) ? DType::Float32 : kAllDTypes[between(0, 12)]; }

  // Sizes that crowd around the vector widths, with at most `most` elements in all.
  Shape shape(int rank, int64_t most) {
    Shape sizes;
    for (int axis = 0; axis < rank; ++axis) {
      const auto size =
          pick<int64_t>({1,  2,  3,  4,  5,   7,   8,   9,   16,   17,   31,   33,
                         63, 64, 65, 96, 127, 128, 130, 300, 1000, 2049, 5000, 70000});
      sizes.push_back(size <= most ? size : between(1, std::min<int64_t>(most, 6)));
      most /= sizes.back();
    }
    shuffle(sizes);
    return sizes;
  }

  // Small multiples of a quarter, so that sums of them are exact in any order.
  Scalar number(DType dtype) {
    if (is_float(dtype)) {
      return static_cast<double>(between(-12, 12)) / 4;
    }
    return cast(dtype == DType::Bool ? between(0, 1) : between(-9, 9), dtype);
  }

  Tensor tensor(const TensorType& type) {
    Tensor result(type);
    for (int64_t index = 0; index < type.count(); ++index) {
      result.set(index, number(type.dtype()));
    }
    return result;
  }

  struct View {
    Layout layout;
    int64_t extent;  // the elements that its buffer needs
  };

  // Often contiguous; otherwise permuted, strided or reversed. Axes of size 1 get stride 0.
  View view(const Shape& sizes) {
    std::vector<int> order;
    for (auto axis = static_cast<int>(sizes.size()); axis-- > 0;) {
      order.push_back(axis);
    }
    const bool is_plain = !one_in(3);
    if (!is_plain) {
      shuffle(order);
    }
    View view{{is_plain ? 0 : between(0, 3), Shape(sizes.size())}, 1};
    const int64_t start = view.layout.offset;
    for (int axis : order) {
      if (sizes[axis] == 1) {
        continue;
      }
      const int64_t stride = view.extent * (is_plain ? 1 : pick<int64_t>({1, 1, 1, 2, -1}));
      view.layout.strides[axis] = stride;
      view.layout.offset -= std::min<int64_t>(stride, 0) * (sizes[axis] - 1);
      view.extent = std::abs(stride) * sizes[axis];
    }
    view.extent += start;
    return view;
  }

  // As view(), and at times broadcast along some axes.
  View broadcast_view(Shape sizes) {
    const bool broadcasts = one_in(3);
    for (int64_t& size : sizes) {
      size = broadcasts && one_in(2) ? 1 : size;
    }
    return view(sizes);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace graphrun
