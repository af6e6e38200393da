// The parser's cursor over the tokens of one expression.
#pragma once

#include <string_view>
#include <vector>

#include "format/syntax/lexer.h"

namespace graphrun::syntax {

class TokenStream {
 public:
  explicit TokenStream(const Excerpt& excerpt) : excerpt_(excerpt), tokens_(tokenize(excerpt)) {}

  const Token& peek(size_t ahead = 0) const;
  const Token& take();
  bool at_end() const { return peek().kind == Token::Kind::End; }
  bool at(std::string_view symbol, size_t ahead = 0) const;
  // Takes the symbol if it is next.
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  // `opening` is the bracket that `symbol` must close.
  void expect_closing(std::string_view symbol, const Token& opening);

  Span span_of(const Token& token) const { return excerpt_.span_of(token.begin, token.end); }
  // From `first` to the last token taken.
  Span span_from(const Token& first) const;

  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  const Excerpt& excerpt_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace graphrun::syntax
