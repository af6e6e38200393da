#include "format/tensors/initializer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

namespace graphrun {
namespace {

// SplitMix64, read at any index. Goldens depend on every constant in this file.
class RandomBits {
 public:
  RandomBits(uint64_t seed, std::string_view name) : key_(seed) {
    for (char byte : name) {
      key_ = at(0) ^ static_cast<uint8_t>(byte);
    }
    key_ = at(0);
  }

  uint64_t at(uint64_t index) const {
    uint64_t bits = key_ + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

 private:
  uint64_t key_;
};

// In [0, 1).
double unit_fraction(uint64_t bits) {
  return static_cast<double>(static_cast<int64_t>(bits >> 11)) * 0x1p-53;
}

// Lowest power first.
template <size_t kCount>
double polynomial(double x, const std::array<double, kCount>& coefficients) {
  double sum = coefficients.back();
#pragma GCC unroll 16
  for (size_t power = kCount - 1; power > 0; --power) {
    sum = sum * x + coefficients[power - 1];
  }
  return sum;
}

// For a positive, normal x, to about twelve digits.
double logarithm(double x) {
  constexpr std::array kArctanhSeries = {1.0,     1.0 / 3,  1.0 / 5, 1.0 / 7,
                                         1.0 / 9, 1.0 / 11, 1.0 / 13};
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto near_one = std::bit_cast<double>(bits - (exponent << 52));
  const double ratio = (near_one - 1) / (near_one + 1);
  return static_cast<double>(exponent) * std::numbers::ln2 +
         2 * ratio * polynomial(ratio * ratio, kArctanhSeries);
}

// Within an eighth of a turn, to about eleven digits.
double sine(double x) {
  constexpr std::array kSeries = {1.0,         -1.0 / 6,     1.0 / 120,
                                  -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800};
  return x * polynomial(x * x, kSeries);
}

// The Box-Muller transform. The angle is drawn in one quarter of the circle, and two spare bits
// move it to any of the four.
void draw_normal_pair(uint64_t radius_bits, uint64_t angle_bits, double* pair) {
  const double radius = std::sqrt(-2 * logarithm(1 - unit_fraction(radius_bits)));
  const double across = sine((unit_fraction(angle_bits) - 0.5) * (std::numbers::pi / 2));
  const double along = std::sqrt(1 - across * across);
  const uint64_t axis = angle_bits & 1;
  const double sign = 1 - static_cast<double>(static_cast<int>(angle_bits & 2));
  pair[axis] = radius * along * sign;
  pair[1 - axis] = radius * across;
}

constexpr int64_t kBlockSize = 256;

template <typename Wide>
using Draws = std::array<Wide, kBlockSize>;

// `draw(start, block)` gives the values from index `start` on.
template <typename Wide, typename Draw>
Tensor generate(const TensorType& type, Draw draw) {
  Tensor tensor(type);
  Draws<Wide> block;
  for (int64_t start = 0; start < type.count(); start += kBlockSize) {
    draw(start, block);
    const int64_t count = std::min(kBlockSize, type.count() - start);
    with_element(type.dtype(), [&]<typename T>(T) {
      std::transform(block.begin(), block.begin() + count, &tensor.elements<T>()[start],
                     [](Wide value) { return convert<T>(value); });
    });
  }
  return tensor;
}

void require_float(const TensorType& type) {
  if (!is_float(type.dtype())) {
    fail("this init makes fractions, which ", type.dtype(), " cannot hold; use randint(low, high)");
  }
}

void require_range(int64_t least, int64_t most, DType dtype) {
  if (!fits(least, dtype) || !fits(most, dtype)) {
    fail("this init makes values from ", least, " to ", most, ", which do not fit ", dtype);
  }
}

Tensor normal(const TensorType& type, const RandomBits& random, double mean, double deviation) {
  require_float(type);
  return generate<double>(type, [=](int64_t start, Draws<double>& block) {
    for (int64_t i = 0; i < kBlockSize; i += 2) {
      draw_normal_pair(random.at(start + i), random.at(start + i + 1), &block[i]);
    }
    for (double& value : block) {
      value = mean + deviation * value;
    }
  });
}

Tensor uniform(const TensorType& type, const RandomBits& random, double low, double high) {
  require_float(type);
  // Rounding to the dtype must not reach `high`.
  double top = high;
  for (double gap = 0x1p-53; gap <= 1 && scalar_as<double>(cast(top, type.dtype())) >= high;
       gap *= 2) {
    top = high - gap * (high - low);
  }
  return generate<double>(type, [=](int64_t start, Draws<double>& block) {
    for (int64_t i = 0; i < kBlockSize; ++i) {
      block[i] = std::min(top, low + (high - low) * unit_fraction(random.at(start + i)));
    }
  });
}

Tensor random_integers(const TensorType& type, const RandomBits& random, int64_t low,
                       int64_t high) {
  require_range(low, high - 1, type.dtype());
  const __uint128_t width = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  return generate<int64_t>(type, [=](int64_t start, Draws<int64_t>& block) {
    for (int64_t i = 0; i < kBlockSize; ++i) {
      block[i] = static_cast<int64_t>(low + (random.at(start + i) * width >> 64));
    }
  });
}

Tensor arange(const TensorType& type) {
  require_range(0, std::max<int64_t>(type.count() - 1, 0), type.dtype());
  return generate<int64_t>(type, [](int64_t start, Draws<int64_t>& block) {
    for (int64_t i = 0; i < kBlockSize; ++i) {
      block[i] = start + i;
    }
  });
}

// As in PyTorch, a weight is [out, in, window...]. A vector is its own fan, either way.
double fan(const TensorType& type, int axis_left_out) {
  const int64_t left_out = type.rank() < 2 ? 1 : type.shape()[axis_left_out];
  return type.count() == 0 ? 1 : static_cast<double>(type.count()) / static_cast<double>(left_out);
}

}  // namespace

Tensor initialize(const Initializer& initializer, const TensorType& type, uint64_t seed,
                  std::string_view name) {
  const RandomBits random(seed, name);
  const bool has_arguments = !initializer.arguments.empty();
  const Scalar first = has_arguments ? initializer.arguments[0] : Scalar(0.0);
  const Scalar second = has_arguments ? initializer.arguments[1] : Scalar(1.0);
  switch (initializer.kind) {
    case Initializer::Kind::Zeros:
      return Tensor::filled(type, 0.0);
    case Initializer::Kind::Ones:
      return Tensor::filled(type, 1.0);
    case Initializer::Kind::Arange:
      return arange(type);
    case Initializer::Kind::Normal:
      return normal(type, random, scalar_as<double>(first), scalar_as<double>(second));
    case Initializer::Kind::Uniform:
      return uniform(type, random, scalar_as<double>(first), scalar_as<double>(second));
    case Initializer::Kind::RandInt:
      return random_integers(type, random, scalar_as<int64_t>(first), scalar_as<int64_t>(second));
    case Initializer::Kind::HeNormal:
      return normal(type, random, 0, std::sqrt(2 / fan(type, 0)));
    case Initializer::Kind::XavierUniform:
      break;
  }
  const double bound = std::sqrt(6 / (fan(type, 0) + fan(type, 1)));
  return uniform(type, random, -bound, bound);
}

}  // namespace graphrun
