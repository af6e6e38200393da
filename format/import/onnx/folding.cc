// Arithmetic on shapes, done on plain values, so that it launches no kernel.
#include <algorithm>

#include "format/import/onnx/rules.h"

namespace graphrun::onnx {
namespace {

constexpr size_t kLongestSizeText = 48;
constexpr size_t kMostSizes = 64;

using Wide = __int128_t;

struct Folding {
  std::string_view op;
  // What stands before, between and after the operands.
  std::array<std::string_view, 3> spelling;
  Wide (*evaluate)(Wide a, Wide b);
  bool takes_bools = false;
  bool gives_bool = false;
};

const std::vector<Folding>& foldings() {
  static const std::vector<Folding> table = {
      {"Add", {"", " + ", ""}, [](Wide a, Wide b) { return a + b; }},
      {"Sub", {"", " - ", ""}, [](Wide a, Wide b) { return a - b; }},
      {"Mul", {"", " * ", ""}, [](Wide a, Wide b) { return a * b; }},
      {"Div", {"onnx_quotient(", ", ", ")"}, [](Wide a, Wide b) { return a / b; }},
      {"Mod", {"", " % ", ""}, [](Wide a, Wide b) { return (a % b + b) % b; }},
      {"Min", {"min(", ", ", ")"}, [](Wide a, Wide b) { return std::min(a, b); }},
      {"Max", {"max(", ", ", ")"}, [](Wide a, Wide b) { return std::max(a, b); }},
      {"Equal", {"", " == ", ""}, [](Wide a, Wide b) -> Wide { return a == b; }, false, true},
      {"Less", {"", " < ", ""}, [](Wide a, Wide b) -> Wide { return a < b; }, false, true},
      {"Greater", {"", " > ", ""}, [](Wide a, Wide b) -> Wide { return a > b; }, false, true},
      {"And", {"", " and ", ""}, [](Wide a, Wide b) { return a & b; }, true, true},
      {"Or", {"", " or ", ""}, [](Wide a, Wide b) { return a | b; }, true, true},
  };
  return table;
}

// Nothing where plain arithmetic would fail, but that of tensors would not.
std::optional<Size> combined(const Folding& folding, const Size& a, const Size& b) {
  const std::string_view op = folding.op;
  if ((op == "Div" || op == "Mod") && b.value == 0) {
    return std::nullopt;
  }
  if (a.value && b.value) {
    const Wide result = folding.evaluate(*a.value, *b.value);
    if (result < INT64_MIN || result > INT64_MAX) {
      return std::nullopt;
    }
    Size size = Size::of(static_cast<int64_t>(result));
    size.text = folding.gives_bool ? str(result != 0) : size.text;
    return size;
  }
  const auto is_huge = [](const Size& size) {
    return size.value && (*size.value > INT32_MAX || *size.value < INT32_MIN);
  };
  if ((op == "Add" || op == "Sub" || op == "Mul") && (is_huge(a) || is_huge(b))) {
    return std::nullopt;
  }
  if (op == "Equal" && a.is_never_negative && b.value.value_or(0) < 0) {
    return Size{"false", 0};
  }
  const bool are_never_negative = a.is_never_negative && b.is_never_negative;
  if (op == "Div" && are_never_negative) {
    return Size{str(a.as_operand(), " // ", b.as_operand()), std::nullopt, true, true};
  }
  const auto [before, between, after] = folding.spelling;
  return Size{str(before, a.as_operand(), between, b.as_operand(), after), std::nullopt,
              before.empty(), are_never_negative && op != "Sub"};
}

Size chosen_by(const Size& condition, const Size& a, const Size& b) {
  if (condition.value) {
    return *condition.value != 0 ? a : b;
  }
  return {str(a.as_operand(), " if ", condition.as_operand(), " else ", b.as_operand()),
          std::nullopt, true, a.is_never_negative && b.is_never_negative};
}

// The length that the inputs broadcast to, if they are all sizes.
std::optional<size_t> common_length(const Terms& inputs) {
  size_t length = 1;
  for (const Term* input : inputs) {
    if (input == nullptr || !input->sizes || input->sizes->empty()) {
      return std::nullopt;
    }
    if (input->sizes->size() != 1 && length != 1 && input->sizes->size() != length) {
      return std::nullopt;
    }
    length = std::max(length, input->sizes->size());
  }
  return length <= kMostSizes ? std::optional(length) : std::nullopt;
}

}  // namespace

bool fold_arithmetic(Site& site) {
  const Terms& inputs = site.inputs();
  const std::string& op = site.node().op;
  const auto folding = std::ranges::find(foldings(), op, &Folding::op);
  const bool is_choice = op == "Where" && inputs.size() == 3;
  const std::optional<size_t> length = common_length(inputs);
  if (!length || (!is_choice && (folding == foldings().end() || inputs.size() != 2))) {
    return false;
  }
  if (!is_choice &&
      (inputs[0]->is_bool != folding->takes_bools || (op == "Mod" && site.integer("fmod") != 0))) {
    return false;
  }
  Sizes results;
  for (size_t index = 0; index < *length; ++index) {
    const auto item = [&](size_t input) {
      const Sizes& sizes = *inputs[input]->sizes;
      return sizes[sizes.size() == 1 ? 0 : index];
    };
    const std::optional<Size> result =
        is_choice ? chosen_by(item(0), item(1), item(2)) : combined(*folding, item(0), item(1));
    if (!result) {
      return false;
    }
    results.push_back(*result);
  }
  give_sizes(site, std::move(results), *site.broadcast_rank(),
             is_choice ? inputs[1]->is_bool : folding->gives_bool);
  return true;
}

void give_sizes(Site& site, Sizes sizes, int rank, bool is_bool) {
  for (Size& size : sizes) {
    if (size.is_compound && size.text.size() > kLongestSizeText) {
      size = {site.let("size", size.text), size.value, false, size.is_never_negative};
    } else if (size.text.size() > 4 * kLongestSizeText) {
      size.text = site.let("size", size.text);
    }
  }
  site.give(sizes_term(std::move(sizes), rank, is_bool));
}

}  // namespace graphrun::onnx
