#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace graphrun {

enum class DType : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64,
};

struct DTypeRow {
  DType dtype;
  std::string_view name;
  int64_t bytes;
};

// In the order of the enumeration.
inline constexpr auto kDTypeTable = std::to_array<DTypeRow>({
    {DType::Bool, "bool", 1},
    {DType::Int8, "int8", 1},
    {DType::Int16, "int16", 2},
    {DType::Int32, "int32", 4},
    {DType::Int64, "int64", 8},
    {DType::UInt8, "uint8", 1},
    {DType::UInt16, "uint16", 2},
    {DType::UInt32, "uint32", 4},
    {DType::UInt64, "uint64", 8},
    {DType::Float16, "float16", 2},
    {DType::BFloat16, "bfloat16", 2},
    {DType::Float32, "float32", 4},
    {DType::Float64, "float64", 8},
});

inline constexpr auto kAllDTypes = [] {
  std::array<DType, static_cast<size_t>(DType::Float64) + 1> all{};
  for (size_t index = 0; index < all.size(); ++index) {
    all[index] = static_cast<DType>(index);
  }
  return all;
}();

// In the order of promotion.
enum class NumberKind : uint8_t { Bool, Integer, Float };

constexpr bool is_float(DType dtype) {
  return dtype >= DType::Float16;
}

constexpr bool is_integer(DType dtype) {
  return dtype != DType::Bool && !is_float(dtype);
}

constexpr bool is_unsigned(DType dtype) {
  return dtype >= DType::UInt8 && dtype <= DType::UInt64;
}

constexpr NumberKind kind_of(DType dtype) {
  if (dtype == DType::Bool) {
    return NumberKind::Bool;
  }
  return is_float(dtype) ? NumberKind::Float : NumberKind::Integer;
}

constexpr int64_t size_of(DType dtype) {
  return kDTypeTable[static_cast<size_t>(dtype)].bytes;
}

// The dtype of values written without one: bool, int64 or float32.
DType default_dtype(NumberKind kind);

// The dtype in which two tensors meet. Throws for uint64 with a signed integer.
DType promote(DType a, DType b);

std::string to_text(DType dtype);
std::optional<DType> parse_dtype(std::string_view name);

}  // namespace graphrun
