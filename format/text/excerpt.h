// The text of a YAML or JSON scalar, and where each of its bytes stands in the file.
#pragma once

#include <string>
#include <vector>

#include "format/text/source.h"

namespace graphrun {

class Excerpt {
 public:
  // `span` spells `text`, perhaps with quotes, escapes and folded lines.
  Excerpt(std::string text, Span span);

  const std::string& text() const { return text_; }
  // The place of text()[begin, end).
  Span span_of(size_t begin, size_t end) const;
  Excerpt part(size_t begin, size_t end) const;
  // The part that span_of() gave this place.
  Excerpt part_at(const Span& span) const;

 private:
  void align();

  std::string text_;
  Span span_;
  // For each byte of the text, and for its end. Empty if the file has the text as it is.
  std::vector<uint32_t> offsets_;
};

}  // namespace graphrun
