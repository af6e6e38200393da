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

inline constexpr std::array kAllDTypes = {
    DType::Bool,     DType::Int8,    DType::Int16,  DType::Int32,  DType::Int64,
    DType::UInt8,    DType::UInt16,  DType::UInt32, DType::UInt64, DType::Float16,
    DType::BFloat16, DType::Float32, DType::Float64};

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
  constexpr std::array<int64_t, kAllDTypes.size()> kSizes = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
  return kSizes[static_cast<size_t>(dtype)];
}

// The dtype of values written without one: bool, int64 or float32.
DType default_dtype(NumberKind kind);

// The dtype in which two tensors meet. Throws for uint64 with a signed integer.
DType promote(DType a, DType b);

std::string to_text(DType dtype);
std::optional<DType> parse_dtype(std::string_view name);

}  // namespace graphrun
