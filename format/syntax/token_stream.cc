#include "format/syntax/token_stream.h"

#include <algorithm>

namespace graphrun::syntax {

const Token& TokenStream::peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& TokenStream::take() {
  return at_end() ? peek() : tokens_[next_++];
}

bool TokenStream::at(std::string_view symbol, size_t ahead) const {
  return peek(ahead).kind == Token::Kind::Symbol && peek(ahead).text == symbol;
}

bool TokenStream::accept(std::string_view symbol) {
  if (!at(symbol)) {
    return false;
  }
  take();
  return true;
}

void TokenStream::expect(std::string_view symbol) {
  if (!accept(symbol)) {
    fail_expecting(str("'", symbol, "'"));
  }
}

void TokenStream::expect_closing(std::string_view symbol, const Token& opening) {
  if (at_end()) {
    fail_at(span_of(opening), "this '", opening.text, "' is never closed");
  }
  if (!accept(symbol)) {
    fail_expecting(str("',' or '", symbol, "'"));
  }
}

Span TokenStream::span_from(const Token& first) const {
  return excerpt_.span_of(first.begin, std::max(first.begin, tokens_[next_ - 1].end));
}

void TokenStream::fail_expecting(std::string_view wanted) const {
  const Span place = span_of(peek());
  if (at_end()) {
    fail_at(place, "expected ", wanted, ", but the expression ends here");
  }
  fail_at(place, "expected ", wanted, ", not '", place.text(), "'");
}

}  // namespace graphrun::syntax
