#include "format/tensors/numpy_dtype.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace graphrun {
namespace {

struct NumpySpellings {
  DType dtype;
  std::string_view code;
  std::string_view others;  // beside our own name, with a space on both sides of each
};

// C's types have the sizes of 64-bit Linux. NumPy has no bfloat16, and saves that of ml_dtypes as
// two opaque bytes.
constexpr auto kNumpySpellings = std::to_array<NumpySpellings>({
    {DType::Bool, "b1", " ? bool_ bool8 "},
    {DType::Int8, "i1", " b byte "},
    {DType::Int16, "i2", " h short "},
    {DType::Int32, "i4", " i intc "},
    {DType::Int64, "i8", " l q p n int int_ int0 intp long longlong "},
    {DType::UInt8, "u1", " B ubyte "},
    {DType::UInt16, "u2", " H ushort "},
    {DType::UInt32, "u4", " I uintc "},
    {DType::UInt64, "u8", " L Q P N uint uint0 uintp ulong ulonglong "},
    {DType::Float16, "f2", " e half "},
    {DType::BFloat16, "V2", ""},
    {DType::Float32, "f4", " f single "},
    {DType::Float64, "f8", " d double float float_ "},
});
static_assert(kNumpySpellings.size() == kAllDTypes.size());

// Without the byte order, a count of one as in "<1f4" or "(1,)f4", and the padding of "f04".
std::string bare_code(std::string code) {
  std::erase_if(code, [](char c) { return c == '<' || c == '>' || c == '=' || c == '|'; });
  const std::string count = code.substr(0, code.find_first_not_of("(1, )"));
  if (count.find("11") == std::string::npos) {
    code.erase(0, count.size());
  }
  if (code.size() > 1 && code.find_first_not_of(" +0123456789", 1) == std::string::npos) {
    return str(code.front(), std::strtoll(code.c_str() + 1, nullptr, 10));
  }
  return code;
}

bool is_one_element(const PythonLiteral& shape) {
  return shape.kind == PythonLiteral::Kind::Integer
             ? shape.number == 1
             : std::ranges::all_of(shape.items, is_one_element);
}

}  // namespace

NumpyDType read_numpy_descr(const PythonLiteral& descr) {
  if (descr.kind == PythonLiteral::Kind::Tuple && descr.items.size() == 2 &&
      descr.items[1].text.empty() && is_one_element(descr.items[1])) {
    return read_numpy_descr(descr.items[0]);
  }
  if (descr.kind != PythonLiteral::Kind::Text) {
    throw UnreadDType("it is an array of records; save each field as an array of its own");
  }
  const std::string code = bare_code(descr.text);
  if (code.starts_with('O') || code.starts_with("object")) {
    throw UnreadDType(
        "it is an array of Python objects, which is a pickle, and pickles are refused");
  }
  for (const auto& [dtype, own_code, others] : kNumpySpellings) {
    const bool is_other = code.find(' ') == std::string::npos &&
                          others.find(str(" ", code, " ")) != std::string_view::npos;
    if (code == own_code || code == to_text(dtype) || is_other) {
      return {dtype, descr.text.find('>') != std::string::npos};
    }
  }
  throw UnreadDType(str("its NumPy dtype '", descr.text.substr(0, 20),
                        "' is not supported; use bools, integers or floats"));
}

std::string numpy_descr(DType dtype) {
  return str(size_of(dtype) == 1 ? "|" : "<",
             std::ranges::find(kNumpySpellings, dtype, &NumpySpellings::dtype)->code);
}

}  // namespace graphrun
