#include "format/tensors/tensor_spec.h"

#include <algorithm>

#include "format/tensors/tensor_reader.h"
#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

using Numbers = std::vector<double>;

Tensor made(const std::string& text, const std::string& name = "x", uint64_t seed = 0) {
  return realize_alone(read_tensor(parse_document(text, "t.yaml")), {"input", name, seed});
}

double moment(const Tensor& tensor, int power) {
  double sum = 0;
  for (double value : numbers_in(tensor)) {
    sum += std::pow(value, power);
  }
  return sum / static_cast<double>(tensor.count());
}

}  // namespace

TEST_CASE("bare values are bool, int64 or float32") {
  CHECK(to_text(made("[true, false]").type()) == "bool[2]");
  CHECK(to_text(made("[[1], [2]]").type()) == "int64[2, 1]");
  CHECK(to_text(made("[1, 2.5, nan, -inf]").type()) == "float32[4]");
  CHECK(to_text(made("[[], []]").type()) == "float32[2, 0]");
}

TEST_CASE("values are exact until their dtype is known") {
  CHECK(made("{dtype: float64, value: 0.1}").at(0) == Scalar(0.1));
  CHECK(made("{dtype: uint64, value: 18446744073709551615}").at(0) == Scalar(UINT64_MAX));
  CHECK(made("{dtype: int64, value: [9007199254740993, 2.0]}").at(0) ==
        Scalar(int64_t{9007199254740993}));
  CHECK(made("{dtype: float64, value: 100000000000000000000}").at(0) == Scalar(1e20));
  CHECK_THROWS_WITH(made("{dtype: int32, value: 1.5}"),
                    "input 'x': the value 1.5 does not fit int32");
  CHECK_THROWS_WITH(made("{dtype: uint8, value: 300}"), mentions("300 does not fit uint8"));
  CHECK_THROWS_WITH(made("{dtype: int64, value: -9223372036854775809}"), mentions("64 bits"));
}

TEST_CASE("a shape reshapes flat values, and a single number fills it") {
  CHECK(made("{shape: [2, -1], value: [1, 2, 3, 4, 5, 6]}").shape() == Shape{2, 3});
  CHECK(made("{shape: [0, 3], value: []}").shape() == Shape{0, 3});
  CHECK(numbers_in(made("{shape: [3], value: 7}")) == Numbers{7, 7, 7});
  CHECK_THROWS_WITH(made("{shape: [3], value: [7]}"), mentions("do not fit the shape [3]"));
  CHECK_THROWS_WITH(made("{shape: [4], value: [[1, 2], [3, 4]]}"), mentions("[2, 2]"));
}

TEST_CASE("an init must fit its dtype and have a shape") {
  CHECK(numbers_in(made("{shape: [3], init: arange}")) == Numbers{0, 1, 2});
  CHECK_THROWS_WITH(made("{dtype: int8, shape: [200], init: arange}"), mentions("do not fit int8"));
  CHECK_THROWS_WITH(made("{dtype: int8, shape: [2], init: normal}"), mentions("randint"));
  CHECK_THROWS_WITH(made("{shape: [-1], init: ones}"), mentions("every size"));
  CHECK_THROWS_AS(made("{shape: [1000000000, 1000000], init: ones}"), MachineError);
}

TEST_CASE("random values have their distribution") {
  const Tensor normal = made("{shape: [100000], init: normal}");
  CHECK(moment(normal, 1) == Approx(0).margin(0.015));
  CHECK(moment(normal, 2) == Approx(1).margin(0.02));
  CHECK(moment(normal, 4) == Approx(3).margin(0.15));
  CHECK(moment(made("{shape: [500, 8, 5, 5], init: he_normal}"), 2) ==
        Approx(2.0 / 200).epsilon(0.02));
  CHECK(moment(made("{shape: [500, 200], init: xavier_uniform}"), 2) ==
        Approx(2.0 / 700).epsilon(0.02));
  const Numbers uniform =
      numbers_in(made("{dtype: bfloat16, shape: [9999], init: 'uniform(1, 2)'}"));
  CHECK(std::ranges::min(uniform) == 1);
  CHECK(std::ranges::max(uniform) == 2 - 1.0 / 128);
  const Numbers integers = numbers_in(made("{shape: [999], init: 'randint(-2, 3)'}"));
  CHECK(std::ranges::min(integers) == -2);
  CHECK(std::ranges::max(integers) == 2);
}

TEST_CASE("random values depend on the seed and the name alone, for ever") {
  // From the same recipe in Python, with math.log, math.sin and math.cos.
  const Numbers values = numbers_in(made("{dtype: float64, shape: [4], init: normal}", "w", 7));
  const Numbers wanted = {-1.2758610695753105, -0.8848214006495108, 1.0358304576630142,
                          -0.13246868594030997};
  for (size_t index = 0; index < wanted.size(); ++index) {
    CHECK(values[index] == Approx(wanted[index]).epsilon(1e-10));
  }
  const std::string text = "{shape: [4], init: uniform}";
  CHECK(!same_bits(made(text, "a"), made(text, "b")));
  CHECK(!same_bits(made(text, "a", 1), made(text, "a", 2)));
}

}  // namespace graphrun
