#include "format/text/source.h"

#include <algorithm>
#include <limits>

#include "format/text/unicode.h"

namespace graphrun {
namespace {

// A file may be one huge line, of which this much is shown on either side of the place.
constexpr size_t kContextBytes = 100;

std::string painted(std::string_view text, std::string_view style, bool with_colour) {
  return with_colour ? str("\033[", style, "m", text, "\033[0m") : std::string(text);
}

// One column for each character, and nothing that a terminal would obey.
std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t size = character_size(text);
    if (size == 0) {
      shown += '?';
    } else if (static_cast<uint8_t>(text.front()) < ' ') {
      shown += ' ';
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return shown;
}

std::string quoted_line(const Span& span, bool with_colour) {
  const std::string_view text = span.source->text();
  const size_t place = std::min<size_t>(span.begin, text.size());
  const size_t line_begin = text.substr(0, place).rfind('\n') + 1;
  const size_t line_end = std::min(text.find('\n', place), text.size());
  size_t begin = std::max(line_begin, place - std::min(place, kContextBytes));
  size_t end = std::min(line_end, place + kContextBytes);
  while (begin > line_begin && is_continuation_byte(text[begin])) {
    --begin;
  }
  while (end < line_end && is_continuation_byte(text[end])) {
    ++end;
  }
  const size_t marked_end = std::clamp<size_t>(span.end, place, end);
  const std::string before =
      (begin > line_begin ? "..." : "") + printable(text.substr(begin, place - begin));
  const std::string marked = printable(text.substr(place, marked_end - place));
  const std::string after =
      printable(text.substr(marked_end, end - marked_end)) + (end < line_end ? "..." : "");

  const std::string number = span.source->has_lines() ? to_text(span.source->line_of(place)) : "";
  const std::string gutter(std::max<size_t>(number.size(), 5), ' ');
  const std::string caret =
      "^" + std::string(std::max<size_t>(character_count(marked), 1) - 1, '~');
  return str(gutter.substr(number.size()), number, " | ", before, marked, after, "\n", gutter,
             " | ", std::string(character_count(before), ' '), painted(caret, "1;32", with_colour));
}

}  // namespace

Source::Source(std::string name, std::string text, Author author)
    : name_(std::move(name)), text_(std::move(text)), author_(author), line_starts_{0} {
  if (text_.size() >= std::numeric_limits<uint32_t>::max()) {
    fail(name_, " is past the limit of 4 GiB for a text file");
  }
  for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    line_starts_.push_back(at + 1);
  }
}

int Source::line_of(size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

int Source::column_of(size_t offset) const {
  const size_t start = line_starts_[line_of(offset) - 1];
  const std::string_view before = std::string_view(text_).substr(start, offset - start);
  return static_cast<int>(character_count(before)) + 1;
}

std::string_view Span::text() const {
  return source ? std::string_view(source->text()).substr(begin, end - begin) : "";
}

std::string Span::file_and_line() const {
  if (!source) {
    return "";
  }
  return source->has_lines() ? str(source->name(), ":", source->line_of(begin)) : source->name();
}

Span span_of_text(std::string name, std::string text) {
  const auto size = static_cast<uint32_t>(text.size());
  return {std::make_shared<const Source>(std::move(name), std::move(text)), 0, size};
}

Span span_of_made_text(std::string place, std::string text) {
  const auto size = static_cast<uint32_t>(text.size());
  return {
      std::make_shared<const Source>(std::move(place), std::move(text), Source::Author::Program), 0,
      size};
}

std::string render(const std::exception& error, bool with_colour) {
  const auto* placed = dynamic_cast<const SourceError*>(&error);
  const Span span = placed != nullptr ? placed->span() : Span{};
  std::string place = span.source ? span.file_and_line() : "graphrun";
  if (span.source && span.source->has_lines()) {
    place += str(":", span.source->column_of(span.begin));
  }
  std::string report = str(painted(place + ":", "1", with_colour), " ",
                           painted("error:", "1;31", with_colour), " ", error.what());
  if (span.source) {
    report += "\n" + quoted_line(span, with_colour);
  }
  if (placed != nullptr) {
    for (const std::string& note : placed->notes()) {
      report += "\n  " + note;
    }
  }
  return report;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t kLongestWord = 200;
  size_t too_far = std::min<size_t>(word.size() / 3, 3) + 1;
  const std::string* closest = nullptr;
  for (const std::string& candidate : candidates) {
    if (candidate == word || std::max(word.size(), candidate.size()) > kLongestWord) {
      continue;
    }
    const size_t distance = edit_distance(lower_case(word), lower_case(candidate));
    if (distance < too_far) {
      too_far = distance;
      closest = &candidate;
    }
  }
  return closest != nullptr ? str("; did you mean '", *closest, "'?") : "";
}

}  // namespace graphrun
