// Splits an expression into tokens.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/syntax/expression.h"
#include "format/text/excerpt.h"
#include "format/text/number.h"

namespace graphrun::syntax {

struct Token {
  // A keyword is a Symbol. A Member is the word or number after a dot.
  enum class Kind : uint8_t { Word, Member, Number, String, Symbol, End };

  Kind kind;
  std::string text;  // of a String, without quotes and escapes
  size_t begin = 0;  // in the excerpt's text
  size_t end = 0;
};

// The last token is End.
std::vector<Token> tokenize(const Excerpt& excerpt);

// What `none`, `true`, `inf`, `float32` and their like mean.
std::optional<Literal> literal_word(std::string_view word);

// Throws for an integer past int64.
Literal literal_of(const WrittenNumber& number, const Span& span);

// Whether an expression would read this text as one name.
bool is_name(std::string_view text);

}  // namespace graphrun::syntax
