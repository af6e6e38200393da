#include "format/import/onnx/script.h"

#include <algorithm>
#include <cctype>

#include "format/syntax/parser.h"

namespace graphrun::onnx {
namespace {

bool is_word_character(unsigned char c) {
  return std::isalnum(c) != 0 || c == '_';
}

// What a turn of a loop binds, the next turn may read.
void mention_all(const Lines& lines, Mentions& mentions) {
  for (const Line& line : lines) {
    mentions.add(line.text);
    mention_all(line.body, mentions);
    mention_all(line.otherwise, mentions);
  }
}

Statement parse_line(const Line& line, NameTable& names) {
  if (line.kind == Line::Kind::Bind) {
    const std::string text =
        line.targets.empty() ? line.text : str(join(line.targets), " = ", line.text);
    const Span span = span_of_made_text(line.place, text);
    return {span, parse_binding({text, span}, names)};
  }
  Expression condition = parse_text(line.place, line.text, names);
  const Span span = condition.span;
  if (line.kind == Line::Kind::While) {
    return {span, syntax::While{std::move(condition), parse_lines(line.body, names)}};
  }
  return {span, syntax::If{std::move(condition), parse_lines(line.body, names),
                           parse_lines(line.otherwise, names)}};
}

}  // namespace

void Mentions::add(std::string_view text) {
  size_t start = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char next = at < text.size() ? text[at] : ' ';
    if (is_word_character(next)) {
      continue;
    }
    if (at > start) {
      read.emplace(text.substr(start, at - start));
    }
    if (at > start && next == '(') {
      called.emplace(text.substr(start, at - start));
    }
    start = next == '.' && at > start ? start : at + 1;
  }
}

void drop_unused_lines(Lines& lines, Mentions& mentions) {
  const auto is_read = [&](const std::string& name) { return mentions.read.contains(name); };
  Lines kept;
  std::ranges::reverse(lines);
  for (Line& line : lines) {
    if (!line.targets.empty() && std::ranges::none_of(line.targets, is_read)) {
      continue;
    }
    mentions.add(line.text);
    if (line.kind == Line::Kind::While) {
      mention_all(line.body, mentions);
    }
    drop_unused_lines(line.otherwise, mentions);
    drop_unused_lines(line.body, mentions);
    kept.push_back(std::move(line));
  }
  std::ranges::reverse(kept);
  lines = std::move(kept);
}

Block parse_lines(const Lines& lines, NameTable& names) {
  Block block;
  block.reserve(lines.size());
  for (const Line& line : lines) {
    block.push_back(parse_line(line, names));
  }
  return block;
}

Expression parse_text(const std::string& place, const std::string& text, NameTable& names) {
  return parse_expression({text, span_of_made_text(place, text)}, names);
}

}  // namespace graphrun::onnx
