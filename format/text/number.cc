#include "format/text/number.h"

#include <charconv>
#include <cstdlib>
#include <string>

namespace graphrun {
namespace {

std::optional<double> parse_decimal(std::string_view digits) {
  const char* end = digits.data() + digits.size();
  double size = 0;
  const std::from_chars_result parsed = std::from_chars(digits.data(), end, size);
  if (parsed.ptr != end) {
    return std::nullopt;
  }
  if (parsed.ec == std::errc::result_out_of_range) {
    // Infinity or zero: from_chars does not say which.
    return std::strtod(std::string(digits).c_str(), nullptr);
  }
  return size;
}

}  // namespace

std::optional<WrittenNumber> parse_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) {
    return std::nullopt;
  }
  const int base = text.starts_with("0x") ? 16 : text.starts_with("0o") ? 8 : 10;
  const char* begin = text.data() + (base == 10 ? 0 : 2);
  const char* end = text.data() + text.size();
  uint64_t size = 0;
  const std::from_chars_result parsed = std::from_chars(begin, end, size, base);
  const bool is_integer = begin != end && parsed.ptr == end;
  constexpr uint64_t kSignBit = uint64_t{1} << 63;
  if (is_integer && parsed.ec == std::errc{} && (!is_negative || size <= kSignBit)) {
    if (is_negative || size < kSignBit) {
      return WrittenNumber{static_cast<int64_t>(is_negative ? 0 - size : size)};
    }
    return WrittenNumber{size};
  }
  const std::optional<double> decimal = parse_decimal(text);
  if (!decimal) {
    return std::nullopt;
  }
  return WrittenNumber{is_negative ? -*decimal : *decimal, is_integer};
}

std::optional<double> parse_non_finite(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) {
    text.remove_prefix(1);
  }
  for (std::string_view word : {"inf", "Infinity", ".inf", ".Inf", ".INF"}) {
    if (text == word) {
      return is_negative ? -HUGE_VAL : HUGE_VAL;
    }
  }
  for (std::string_view word : {"nan", "NaN", ".nan", ".NaN", ".NAN"}) {
    if (text == word) {
      return std::numeric_limits<double>::quiet_NaN();
    }
  }
  return std::nullopt;
}

}  // namespace graphrun
