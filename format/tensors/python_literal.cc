#include "format/tensors/python_literal.h"

#include <algorithm>
#include <charconv>

#include "format/text/number.h"
#include "format/text/unicode.h"
#include "kernels/support/error.h"

namespace graphrun {
namespace {

class LiteralParser {
 public:
  explicit LiteralParser(std::string_view text) : rest_(text) {}

  PythonLiteral value(int depth) {
    constexpr int kDeepest = 200;
    if (depth > kDeepest) {
      fail("it is nested too deeply");
    }
    if (accept('{')) {
      return collection(Kind::Dictionary, '}', depth);
    }
    if (accept('[')) {
      return collection(Kind::List, ']', depth);
    }
    if (accept('(')) {
      return collection(Kind::Tuple, ')', depth);
    }
    if (accept('+')) {
      return value(depth + 1);
    }
    if (accept('-')) {
      PythonLiteral operand = value(depth + 1);
      operand.number = -operand.number;
      return operand;
    }
    return at_string() ? strings() : word();
  }

 private:
  using Kind = PythonLiteral::Kind;

  [[noreturn]] void fail_here(std::string_view wanted) const {
    fail("expected ", wanted, " before '", rest_.substr(0, 20), "'");
  }

  void skip_to(size_t place) { rest_.remove_prefix(std::min(place, rest_.size())); }

  // Comments too, and the backslash that continues a line.
  void skip_blanks() {
    constexpr std::string_view kBlanks = " \t\f\r\n\\";
    skip_to(rest_.find_first_not_of(kBlanks));
    while (rest_.starts_with('#')) {
      skip_to(rest_.find_first_of("\r\n"));
      skip_to(rest_.find_first_not_of(kBlanks));
    }
  }

  bool accept(char symbol) {
    skip_blanks();
    const bool is_next = rest_.starts_with(symbol);
    skip_to(is_next ? 1 : 0);
    return is_next;
  }

  PythonLiteral collection(Kind kind, char closing, int depth) {
    PythonLiteral result{kind};
    bool has_comma = true;
    while (!accept(closing)) {
      if (!has_comma) {
        fail_here(str("',' or '", closing, "'"));
      }
      result.items.push_back(value(depth + 1));
      if (kind == Kind::Dictionary) {
        if (!accept(':')) {
          fail_here("':'");
        }
        result.items.push_back(value(depth + 1));
      }
      has_comma = accept(',');
    }
    const bool only_groups = kind == Kind::Tuple && result.items.size() == 1 && !has_comma;
    return only_groups ? result.items.front() : result;
  }

  bool at_string() {
    skip_blanks();
    const size_t quote = rest_.find_first_not_of("uUrR");
    return quote <= 1 && (rest_[quote] == '\'' || rest_[quote] == '"');
  }

  // Neighbours are one string.
  PythonLiteral strings() {
    PythonLiteral result{Kind::Text};
    while (at_string()) {
      const bool is_raw = rest_.starts_with('r') || rest_.starts_with('R');
      skip_to(rest_.find_first_of("'\""));
      const std::string triple(3, rest_.front());
      const std::string quote = rest_.starts_with(triple) ? triple : triple.substr(2);
      skip_to(quote.size());
      while (!rest_.starts_with(quote)) {
        if (rest_.empty()) {
          fail("a string is never closed");
        }
        take_character(result.text, is_raw);
      }
      skip_to(quote.size());
    }
    return result;
  }

  void take_character(std::string& text, bool is_raw) {
    const char escape = rest_.size() > 1 && rest_[0] == '\\' ? rest_[1] : '\0';
    const size_t hex_digits = escape == 'x' ? 2 : escape == 'u' ? 4 : escape == 'U' ? 8 : 0;
    const bool is_octal = escape >= '0' && escape <= '7';
    if (!is_raw && (hex_digits > 0 || is_octal)) {
      const std::string_view digits = is_octal ? rest_.substr(1, 3) : rest_.substr(2, hex_digits);
      uint32_t character = 0;
      const char* end = digits.data() + digits.size();
      skip_to(std::from_chars(digits.data(), end, character, is_octal ? 8 : 16).ptr - rest_.data());
      append_utf8(text, character);
    } else if (!is_raw && escape == '\n') {
      skip_to(2);
    } else {
      // No other escape spells a character that a header needs.
      const size_t size = escape == '\0' ? 1 : 2;
      text += rest_.substr(0, size);
      skip_to(size);
    }
  }

  PythonLiteral word() {
    const std::string_view written = rest_.substr(0, rest_.find_first_of(" \t\f\r\n\\#,:)]}"));
    std::string text = lower_case(written);
    if (text == "true" || text == "false" || text == "none") {
      skip_to(written.size());
      return {text == "none" ? Kind::None : Kind::Bool, text == "true" ? 1 : 0};
    }
    if (text.empty() || !is_digit(text.front())) {
      fail_here("a value");
    }
    std::erase(text, '_');
    if (text.ends_with('l')) {
      text.pop_back();
    }
    const int base = text.starts_with("0x")   ? 16
                     : text.starts_with("0o") ? 8
                     : text.starts_with("0b") ? 2
                                              : 10;
    PythonLiteral integer{Kind::Integer};
    const char* end = text.data() + text.size();
    const auto parsed =
        std::from_chars(text.data() + (base == 10 ? 0 : 2), end, integer.number, base);
    if (parsed.ec != std::errc{} || parsed.ptr != end || integer.number < 0) {
      fail("'", written.substr(0, 30), "' is no integer, or is past the limit of int64");
    }
    skip_to(written.size());
    accept('L');
    return integer;
  }

  std::string_view rest_;
};

}  // namespace

const PythonLiteral* PythonLiteral::find(std::string_view key) const {
  const PythonLiteral* last = nullptr;
  for (size_t index = 0; kind == Kind::Dictionary && index < items.size(); index += 2) {
    if (items[index].text == key) {
      last = &items[index + 1];
    }
  }
  return last;
}

PythonLiteral parse_python_literal(std::string_view text) {
  return LiteralParser(text).value(0);
}

}  // namespace graphrun
