#include "kernels/support/text.h"

#include <array>
#include <charconv>
#include <cmath>

namespace graphrun {

std::string float_text(double number, double shown) {
  if (std::isnan(number)) {
    return "nan";
  }
  if (std::isinf(number)) {
    return number > 0 ? "inf" : "-inf";
  }
  const double size = std::fabs(number);
  const bool is_fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 48> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), shown,
                            is_fixed ? std::chars_format::fixed : std::chars_format::scientific)
                  .ptr;
  std::string text(digits.data(), end);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string to_text(double number) {
  return float_text(number, number);
}

}  // namespace graphrun
