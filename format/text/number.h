// Numbers as files and expressions spell them, whatever the locale.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/tensor/scalar.h"

namespace graphrun {

struct WrittenNumber {
  Scalar value;
  // An integer that 64 bits cannot hold; `value` is the nearest double.
  bool is_oversized = false;
};

// All of `text` as a decimal, hexadecimal (0x) or octal (0o) number. "010" is ten.
std::optional<WrittenNumber> parse_number(std::string_view text);

// NaN and the infinities, as YAML, Python and Python's JSON spell them.
std::optional<double> parse_non_finite(std::string_view text);

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

}  // namespace graphrun
