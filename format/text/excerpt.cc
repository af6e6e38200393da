#include "format/text/excerpt.h"

#include <algorithm>

#include "format/text/unicode.h"

namespace graphrun {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\n';
}

// The size of the escape sequence that `raw` begins with.
size_t escape_size(std::string_view raw) {
  const char kind = raw.size() > 1 ? raw[1] : '\0';
  if (kind == 'u') {
    const bool is_surrogate_pair = raw.size() >= 12 && (raw[2] | 0x20) == 'd' && raw[3] >= '8';
    return is_surrogate_pair ? 12 : 6;
  }
  return kind == 'x' ? 4 : kind == 'U' ? 10 : 2;
}

}  // namespace

Excerpt::Excerpt(std::string text, Span span) : text_(std::move(text)), span_(std::move(span)) {
  if (span_.text() != text_) {
    align();
  }
}

// Walks the text and its spelling side by side. Blanks may be folded, dropped or added between
// the two; every other character is there as itself or as an escape.
void Excerpt::align() {
  const std::string_view raw = span_.text();
  const char style = raw.empty() ? '\0' : raw.front();
  size_t at = 0;
  if (style == '"' || style == '\'') {
    at = 1;
  } else if (style == '|' || style == '>') {
    at = std::min(raw.find('\n'), raw.size());
  }
  const auto is_escape = [&] { return style == '"' && raw.substr(at).starts_with('\\'); };
  const auto advance = [&](size_t count) { at = std::min(at + count, raw.size()); };

  while (offsets_.size() < text_.size()) {
    const std::string_view rest = std::string_view(text_).substr(offsets_.size());
    const size_t start = at;
    if (is_escape() && raw.substr(at).starts_with("\\\n")) {
      advance(2);
      continue;
    }
    if (at < raw.size() && is_blank(raw[at]) && !is_blank(rest.front())) {
      advance(1);
      continue;
    }
    const size_t size = std::max<size_t>(character_size(rest), 1);
    if (is_escape()) {
      advance(escape_size(raw.substr(at)));
    } else if (style == '\'' && rest.front() == '\'') {
      advance(2);
    } else if (!is_blank(rest.front()) || (at < raw.size() && is_blank(raw[at]))) {
      advance(size);
    }
    offsets_.insert(offsets_.end(), size, span_.begin + start);
  }
  offsets_.push_back(span_.begin + at);
}

Span Excerpt::span_of(size_t begin, size_t end) const {
  const auto offset_of = [&](size_t index) {
    return offsets_.empty() ? span_.begin + static_cast<uint32_t>(index) : offsets_[index];
  };
  return {span_.source, offset_of(begin), offset_of(end)};
}

Excerpt Excerpt::part(size_t begin, size_t end) const {
  Excerpt result = *this;
  result.text_ = text_.substr(begin, end - begin);
  result.span_ = span_of(begin, end);
  if (!offsets_.empty()) {
    result.offsets_.assign(offsets_.begin() + begin, offsets_.begin() + end + 1);
  }
  return result;
}

Excerpt Excerpt::part_at(const Span& span) const {
  const auto index_of = [&](uint32_t offset) -> size_t {
    return offsets_.empty() ? offset - span_.begin
                            : std::ranges::lower_bound(offsets_, offset) - offsets_.begin();
  };
  return part(index_of(span.begin), index_of(span.end));
}

}  // namespace graphrun
