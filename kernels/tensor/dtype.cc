#include "kernels/tensor/dtype.h"

#include <algorithm>

#include "kernels/support/error.h"

namespace graphrun {
namespace {

static_assert(std::ranges::equal(kDTypeTable, kAllDTypes, {}, &DTypeRow::dtype));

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
  return std::string(kDTypeTable[static_cast<size_t>(dtype)].name);
}

std::optional<DType> parse_dtype(std::string_view name) {
  const auto row = std::ranges::find(kDTypeTable, name, &DTypeRow::name);
  return row != kDTypeTable.end() ? std::optional(row->dtype) : std::nullopt;
}

}  // namespace graphrun
