#include "format/text/natural_order.h"

#include <algorithm>
#include <utility>

#include "format/text/number.h"

namespace graphrun {
namespace {

// Removes the leading digits, and returns a key that sorts as their number does.
std::pair<size_t, std::string_view> take_number(std::string_view& text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  return {digits.size(), digits};
}

}  // namespace

// Not strverscmp, which takes "02" for a fraction: this order is that of a group's layers.
bool natural_less(std::string_view a, std::string_view b) {
  std::string_view left = a;
  std::string_view right = b;
  while (!left.empty() && !right.empty()) {
    if (is_digit(left.front()) && is_digit(right.front())) {
      const auto left_number = take_number(left);
      const auto right_number = take_number(right);
      if (left_number != right_number) {
        return left_number < right_number;
      }
    } else if (left.front() != right.front()) {
      return left < right;
    } else {
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.empty() && right.empty() ? a < b : left.empty();
}

}  // namespace graphrun
