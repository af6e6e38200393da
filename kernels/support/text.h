// Builds messages from pieces, whatever the locale.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace graphrun {

// The shortest digits that read back the same; whole numbers keep a ".0".
std::string to_text(double number);
// The same for `shown`, a rounding of the number, in the notation that the number itself takes.
std::string float_text(double number, double shown);

inline std::string to_text(std::string_view text) {
  return std::string(text);
}

template <std::integral T>
std::string to_text(T number) {
  if constexpr (std::same_as<T, bool>) {
    return number ? "true" : "false";
  } else if constexpr (std::same_as<T, char>) {
    return std::string(1, number);
  } else {
    return std::to_string(number);
  }
}

// str("axis ", 3, " of ", type): a type takes part by having a to_text overload.
template <typename... Pieces>
std::string str(const Pieces&... pieces) {
  std::string text;
  ((text += to_text(pieces)), ...);
  return text;
}

template <typename Items>
std::string join(const Items& items, std::string_view separator = ", ") {
  std::string text;
  std::string_view gap;
  for (const auto& item : items) {
    text += gap;
    text += to_text(item);
    gap = separator;
  }
  return text;
}

// "1 input", "2 inputs".
template <std::integral T>
std::string counted(T count, std::string_view noun) {
  return str(count, " ", noun, count == 1 ? "" : "s");
}

}  // namespace graphrun
