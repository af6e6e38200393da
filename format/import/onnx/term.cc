#include "format/import/onnx/term.h"

namespace graphrun::onnx {
namespace {

std::string nested_text(const Tensor& tensor, size_t axis, int64_t& next) {
  if (axis == tensor.shape().size()) {
    return to_text(tensor.at(next++), tensor.dtype());
  }
  Texts rows;
  for (int64_t row = 0; row < tensor.shape()[axis]; ++row) {
    rows.push_back(nested_text(tensor, axis + 1, next));
  }
  return str("[", join(rows), "]");
}

// Such as `*x.shape[:2]`, for the sizes from `first` on that are the leading axes of one tensor.
// The second result is how many those are.
std::pair<std::string, size_t> leading_axes(const Sizes& sizes, size_t first) {
  constexpr std::string_view kFirstAxis = ".shape[0]";
  const Size& head = sizes[first];
  if (head.is_compound || !head.text.ends_with(kFirstAxis)) {
    return {head.text, 1};
  }
  const std::string tensor = head.text.substr(0, head.text.size() - kFirstAxis.size());
  size_t count = 1;
  while (first + count < sizes.size() &&
         sizes[first + count].text == str(tensor, ".shape[", count, "]")) {
    ++count;
  }
  return {count > 1 ? str("*", tensor, ".shape[:", count, "]") : head.text, count};
}

}  // namespace

std::string Term::as_operand() const {
  if (!is_plain_scalar()) {
    return text;
  }
  return sizes ? sizes->front().as_operand() : plain;
}

std::string Term::as_integer() const {
  if (sizes && sizes->size() == 1) {
    return sizes->front().text;
  }
  return rank == 0 ? plain_or_text() : str("int(", text, ")");
}

std::optional<double> Term::number() const {
  if (constant && constant->count() == 1) {
    return scalar_as<double>(constant->at(0));
  }
  return std::nullopt;
}

std::optional<Shape> Term::integers() const {
  if (!sizes) {
    return std::nullopt;
  }
  Shape numbers;
  for (const Size& size : *sizes) {
    if (!size.value) {
      return std::nullopt;
    }
    numbers.push_back(*size.value);
  }
  return numbers;
}

bool is_writable(const Tensor& tensor, int64_t most_elements) {
  if (tensor.count() > most_elements) {
    return false;
  }
  // The language has no integers past int64.
  for (int64_t index = 0; tensor.dtype() == DType::UInt64 && index < tensor.count(); ++index) {
    if (!fits(tensor.at(index), DType::Int64)) {
      return false;
    }
  }
  return true;
}

Term written_constant(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  Term term{.rank = tensor.type().rank(), .is_static = true, .constant = tensor};
  if (tensor.count() == 0) {
    term.plain = term.rank == 1 ? "[]" : "";
    term.text = str("Zeros(", shape_text(tensor.shape()), ", ", dtype, ")");
  } else if (!is_writable(tensor, INT64_MAX)) {
    term.text = str("Cast(", written_constant(tensor.cast(DType::Int64)).text, ", ", dtype, ")");
  } else {
    int64_t next = 0;
    term.plain = nested_text(tensor, 0, next);
    term.text = str("Tensor(", term.plain, ", ", dtype, ")");
  }
  term.is_bool = dtype == DType::Bool;
  if ((dtype == DType::Int64 || term.is_bool) && term.rank <= 1) {
    term.sizes.emplace();
    for (int64_t index = 0; index < tensor.count(); ++index) {
      term.sizes->push_back(Size::of(scalar_as<int64_t>(tensor.at(index))));
      term.sizes->back().text = to_text(tensor.at(index), dtype);
    }
  }
  return term;
}

Term sizes_term(Sizes sizes, int rank, bool is_bool) {
  const DType dtype = is_bool ? DType::Bool : DType::Int64;
  Term term{.plain = rank == 0 ? sizes.front().text : list_text(sizes),
            .rank = rank,
            .is_static = true,
            .sizes = std::move(sizes),
            .is_bool = is_bool};
  if (const std::optional<Shape> numbers = term.integers()) {
    const std::vector<Scalar> elements(numbers->begin(), numbers->end());
    return written_constant(
        Tensor::of({dtype, rank == 0 ? Shape() : Shape{std::ssize(elements)}}, elements));
  }
  term.text = str("Tensor(", term.plain, ", ", dtype, ")");
  return term;
}

Term shape_term(std::string plain) {
  std::string text = str("Tensor(", plain, ", int64)");
  return {.text = std::move(text), .plain = std::move(plain), .rank = 1, .is_static = true};
}

std::string list_text(const Sizes& sizes) {
  Texts texts;
  for (size_t at = 0; at < sizes.size();) {
    const auto [text, count] = leading_axes(sizes, at);
    texts.push_back(text);
    at += count;
  }
  return str("[", join(texts), "]");
}

}  // namespace graphrun::onnx
