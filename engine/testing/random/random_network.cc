#include "engine/testing/random/random_network.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/support/text.h"
#include "kernels/testing/sample_dice.h"

namespace graphrun {
namespace {

// Each statement binds `x` again. Weights are scaled so that its values stay near 1.
class NetworkWriter {
 public:
  explicit NetworkWriter(uint64_t seed) : dice_(seed), is_differentiated_(dice_.one_in(3)) {}

  std::string text() {
    const Shape input = {dice_.between(1, 3), channels_, dice_.between(5, 15),
                         dice_.between(5, 15)};
    for (int64_t left = dice_.between(1, 3); left > 0; --left) {
      convolution();
    }
    add(dice_.one_in(4) ? "x = ReduceMean(x, (2, 3))[:, none]"
                        : "x = Transpose(Reshape(x, x.shape[:2] + (-1,)), (0, 2, 1))");
    if (dice_.one_in(2)) {
      attention();
    }
    dense(width());
    activation();
    return str("inputs:\n  x: {shape: [", join(input), "], init: normal}\nparams:\n", parameters_,
               "functions:\n  net:\n    inputs: [x]\n    nodes:\n", statements_,
               "    outputs: [x]\n", ending());
  }

 private:
  int64_t width() { return dice_.pick<int64_t>({1, 3, 8, 16, 17, 32, 48, 70}); }

  void add(const std::string& statement) { statements_ += str("      - ", statement, "\n"); }

  std::string parameter(const Shape& shape, const std::string& init) {
    std::string name = str("p", parameter_count_++);
    parameters_ += str("  ", name, ": {shape: [", join(shape), "], init: '", init, "'}\n");
    return name;
  }

  std::string weight(const Shape& shape, int64_t terms) {
    return parameter(shape, str("normal(0, ", 1 / std::sqrt(static_cast<double>(terms)), ")"));
  }

  std::string offsets() { return parameter({channels_}, "normal(0, 0.5)"); }
  std::string scales() { return parameter({channels_}, "uniform(0.5, 1.5)"); }

  // A gradient jumps at a corner, so a rounding error could change it.
  void activation() {
    const bool is_smooth = is_differentiated_ || dice_.one_in(2);
    add(str(
        "x = ", is_smooth ? dice_.pick<std::string>({"Tanh", "GeLU", "SiLU", "Identity"}) : "ReLU",
        "(x)"));
  }

  void convolution() {
    const int64_t before = channels_;
    const bool is_residual = dice_.one_in(3);
    const int64_t groups = dice_.one_in(5) ? before : (before % 2 == 0 && dice_.one_in(5) ? 2 : 1);
    channels_ = is_residual || groups > 1 ? before : width();
    const auto size = dice_.pick<int64_t>({1, 2, 3, 3, 3, 5});
    const std::string filters =
        weight({channels_, before / groups, size, size}, before / groups * size * size);
    const std::string bias = dice_.one_in(2) ? offsets() : "none";
    const int64_t stride = is_residual ? 1 : dice_.between(1, 2);
    add(str("h = Conv2D(x, ", filters, ", ", bias, ", ", stride, ", 'same', group=", groups, ")"));
    if (dice_.one_in(2)) {
      const std::vector<std::string> statistics = {scales(), offsets(), offsets(), scales()};
      add(str("h = BatchNorm(h, ", join(statistics), ")"));
    }
    add(is_residual ? "x = x + h" : "x = h");
    activation();
    if (dice_.one_in(3)) {
      add(str("x = ", is_differentiated_ ? "AvgPool" : "MaxPool", "(x, 3, 2, pad=1)"));
    }
  }

  void dense(int64_t after) {
    const int64_t before = std::exchange(channels_, after);
    const std::string matrix = weight({after, before}, before);
    const std::string bias = offsets();
    // A gradient would be rounded to 16 bits too.
    const std::string narrowed =
        is_differentiated_ ? matrix : str("Cast(Cast(", matrix, ", float16), float32)");
    const std::vector<std::string> spellings = {
        str("Dense(x, ", matrix, ", ", bias, ")"), str("x @ (", matrix, ".T * ", bias, ")"),
        str("x @ ", narrowed, ".T"),
        str("Dense(Tanh(Dense(x, ", matrix, ") @ ", matrix, " * ",
            std::min(1.0, 1.0 * before / after), "), ", matrix, ")")};
    add("x = " + dice_.pick(spellings));
  }

  void attention() {
    const int64_t heads = dice_.between(1, 3);
    dense(3 * heads * dice_.pick<int64_t>({4, 8, 20}));
    channels_ /= 3;
    add(str("q, k, v = Split(Transpose(Reshape(x, x.shape[:2] + (", 3 * heads,
            ", -1)), (0, 2, 1, 3)), 1, 3)"));
    add(str("h = Attention(q, k, v, ",
            dice_.pick<std::string>({"none", "is_causal=true", "Range(0, k.shape[2]) % 3 == 0",
                                     "Sin(k[..., none, :, 0])"}),
            ")"));
    add("x = Reshape(Transpose(h + q, (0, 2, 1, 3)), x.shape[:2] + (-1,))");
  }

  std::string ending() {
    if (!is_differentiated_) {
      return dice_.one_in(4) ? "outputs: {y: 'vmap(net)(Stack([x, -x]))'}\n"
                             : "outputs: {y: net(x)}\n";
    }
    return R"(nodes:
  - y, (dx, grads) = value_and_grad(net, 0, params)(x)
  - {for: 'p, g', in: 'zip(params[::3], grads[::3])', do: ['AssignSub(p, 0.01 * Tanh(g / 64))']}
outputs: [y, dx, grads]
)";
  }

  Dice dice_;
  bool is_differentiated_;
  int64_t channels_ = width();
  int parameter_count_ = 0;
  std::string parameters_;
  std::string statements_;
};

}  // namespace

std::string random_network(uint64_t seed) {
  return NetworkWriter(seed).text();
}

}  // namespace graphrun
