#include "format/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "format/text/unicode.h"

namespace graphrun::syntax {
namespace {

// Longer symbols come before those that they begin with.
constexpr auto kSymbols = std::to_array<std::string_view>(
    {"...", "**", "//", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "@",
     "&",   "|",  "^",  "~",  "<",  ">",  "=",  "(", ")", "[", "]", ",", ":"});

constexpr auto kKeywords =
    std::to_array<std::string_view>({"and", "or", "not", "in", "is", "if", "else", "for"});

bool is_keyword(std::string_view word) {
  return std::ranges::find(kKeywords, word) != kKeywords.end();
}

// Names may be in any script, but these are punctuation that passes for ASCII.
bool is_look_alike(std::string_view text) {
  const std::string_view general_punctuation = "\xe2\x80";
  const std::string_view no_break_space = "\xc2\xa0";
  return text.starts_with(general_punctuation) || text.starts_with(no_break_space) ||
         text.starts_with("−") || text.starts_with("×");
}

size_t word_size(std::string_view text) {
  size_t size = 0;
  for (; size < text.size(); ++size) {
    const char c = text[size];
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
    if (!(is_letter || is_digit(c) || c == '_') || is_look_alike(text.substr(size))) {
      break;
    }
  }
  return size;
}

class Lexer {
 public:
  explicit Lexer(const Excerpt& excerpt) : excerpt_(excerpt), text_(excerpt.text()) {}

  std::vector<Token> run() {
    while (skip_blanks()) {
      read_token();
    }
    const size_t end = tokens_.empty() ? 0 : tokens_.back().end;
    tokens_.push_back({Token::Kind::End, "", end, end});
    return std::move(tokens_);
  }

 private:
  char peek(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }

  bool skip_blanks() {
    at_ = text_.find_first_not_of(" \t\n", at_);
    while (peek(at_) == '#') {
      at_ = text_.find_first_not_of(" \t\n", text_.find('\n', at_));
    }
    return at_ < text_.size();
  }

  void push(Token::Kind kind, std::string_view text, size_t size) {
    tokens_.push_back({kind, std::string(text), at_, at_ + size});
    at_ += size;
  }

  // Tells the member in `h.0` from the number in `x * .5`.
  bool follows_value() const {
    if (tokens_.empty()) {
      return false;
    }
    const Token& last = tokens_.back();
    return last.kind != Token::Kind::Symbol || last.text == ")" || last.text == "]";
  }

  void read_token() {
    const std::string_view rest = text_.substr(at_);
    const char first = rest.front();
    if (first == '.' && follows_value() && word_size(rest.substr(1)) > 0) {
      const size_t size = word_size(rest.substr(1));
      push(Token::Kind::Member, rest.substr(1, size), size + 1);
    } else if (is_digit(first) || (first == '.' && is_digit(peek(at_ + 1)))) {
      read_number();
    } else if (first == '"' || first == '\'') {
      read_string();
    } else if (const size_t size = word_size(rest); size > 0) {
      const std::string_view word = rest.substr(0, size);
      push(is_keyword(word) ? Token::Kind::Symbol : Token::Kind::Word, word, size);
    } else {
      read_symbol(rest);
    }
  }

  void read_number() {
    const bool is_hexadecimal = text_.substr(at_).starts_with("0x");
    std::string digits;
    size_t end = at_;
    for (;; ++end) {
      const char c = peek(end);
      const bool is_exponent_sign =
          (c == '+' || c == '-') && (text_[end - 1] | 0x20) == 'e' && !is_hexadecimal;
      if (c != '.' && !is_exponent_sign && word_size(text_.substr(end, 3)) == 0) {
        break;
      }
      if (c != '_') {
        digits += c;
      }
    }
    push(Token::Kind::Number, digits, end - at_);
  }

  void read_string() {
    std::string text;
    size_t end = at_ + 1;
    while (peek(end) != text_[at_]) {
      if (end >= text_.size()) {
        fail_at(excerpt_.span_of(at_, text_.size()), "this string is never closed");
      }
      if (text_[end] == '\\') {
        end += read_escape(text_.substr(end), text);
      } else {
        text += text_[end++];
      }
    }
    push(Token::Kind::String, text, end + 1 - at_);
  }

  // Returns how much of `raw` it took. As in Python, an unknown escape keeps its backslash.
  static size_t read_escape(std::string_view raw, std::string& text) {
    const char kind = raw.size() > 1 ? raw[1] : '\0';
    if (const size_t known = std::string_view("ntr\\'\"").find(kind); known != std::string::npos) {
      text += "\n\t\r\\'\""[known];
      return 2;
    }
    const size_t size = kind == 'x' ? 4 : kind == 'u' ? 6 : kind == 'U' ? 10 : 0;
    uint32_t character = 0;
    if (size > 0 && size <= raw.size() &&
        std::from_chars(raw.data() + 2, raw.data() + size, character, 16).ptr ==
            raw.data() + size) {
      append_utf8(text, character);
      return size;
    }
    text += '\\';
    return 1;
  }

  void read_symbol(std::string_view rest) {
    for (std::string_view symbol : kSymbols) {
      if (rest.starts_with(symbol)) {
        push(Token::Kind::Symbol, symbol, symbol.size());
        return;
      }
    }
    const std::string_view character = rest.substr(0, std::max<size_t>(character_size(rest), 1));
    const Span place = excerpt_.span_of(at_, at_ + character.size());
    if (starts_with_smart_quote(rest)) {
      fail_at(place, kSmartQuoteAdvice);
    }
    fail_at(place, "'", character, "' has no meaning in an expression",
            is_look_alike(rest) ? "; it only looks like an ASCII character, so type that" : "");
  }

  const Excerpt& excerpt_;
  std::string_view text_;
  size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const Excerpt& excerpt) {
  return Lexer(excerpt).run();
}

std::optional<Literal> literal_word(std::string_view word) {
  if (word == "none" || word == "None") {
    return Literal{None{}};
  }
  if (word == "true" || word == "True") {
    return Literal{true};
  }
  if (word == "false" || word == "False") {
    return Literal{false};
  }
  if (word == "inf" || word == "nan") {
    return Literal{*parse_non_finite(word)};
  }
  if (const std::optional<DType> dtype = parse_dtype(word)) {
    return Literal{*dtype};
  }
  return std::nullopt;
}

Literal literal_of(const WrittenNumber& number, const Span& span) {
  if (number.is_oversized || std::holds_alternative<uint64_t>(number.value)) {
    fail_at(span, span.text(), " is past the limits of int64; for a float, add '.0'");
  }
  if (const auto* integer = std::get_if<int64_t>(&number.value)) {
    return {*integer};
  }
  if (const auto* truth = std::get_if<bool>(&number.value)) {
    return {*truth};
  }
  return {std::get<double>(number.value)};
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && word_size(text) == text.size() &&
         !is_keyword(text) && !literal_word(text);
}

}  // namespace graphrun::syntax
