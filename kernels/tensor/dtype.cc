#include "kernels/tensor/dtype.h"

#include "kernels/support/error.h"

namespace graphrun {
namespace {

constexpr std::array<std::string_view, kAllDTypes.size()> kDTypeNames = {
    "bool",   "int8",   "int16",   "int32",    "int64",   "uint8",  "uint16",
    "uint32", "uint64", "float16", "bfloat16", "float32", "float64"};

DType promote_mixed_signs(DType with_sign, DType without) {
  for (DType candidate : {DType::Int16, DType::Int32, DType::Int64}) {
    if (size_of(candidate) > size_of(without) && size_of(candidate) >= size_of(with_sign)) {
      return candidate;
    }
  }
  fail("no integer type holds both ", with_sign, " and ", without, "; Cast one of them");
}

}  // namespace

DType default_dtype(NumberKind kind) {
  if (kind == NumberKind::Bool) {
    return DType::Bool;
  }
  return kind == NumberKind::Integer ? DType::Int64 : DType::Float32;
}

DType promote(DType a, DType b) {
  if (a == b) {
    return a;
  }
  if (kind_of(a) != kind_of(b)) {
    return kind_of(a) > kind_of(b) ? a : b;
  }
  if (is_unsigned(a) != is_unsigned(b)) {
    return is_unsigned(a) ? promote_mixed_signs(b, a) : promote_mixed_signs(a, b);
  }
  if (size_of(a) == size_of(b)) {
    return DType::Float32;  // float16 with bfloat16
  }
  return size_of(a) > size_of(b) ? a : b;
}

std::string to_text(DType dtype) {
  return std::string(kDTypeNames[static_cast<size_t>(dtype)]);
}

std::optional<DType> parse_dtype(std::string_view name) {
  for (DType dtype : kAllDTypes) {
    if (kDTypeNames[static_cast<size_t>(dtype)] == name) {
      return dtype;
    }
  }
  return std::nullopt;
}

}  // namespace graphrun
