#include "format/document/yaml_advice.h"

#include <algorithm>

#include "format/document/print.h"
#include "format/text/unicode.h"

namespace graphrun {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kLongestExpression = 1000;

Span part_of(const Span& span, size_t begin, size_t size) {
  const auto start = static_cast<uint32_t>(span.begin + begin);
  return {span.source, start, static_cast<uint32_t>(start + size)};
}

Span rest_of_line(const Span& start) {
  const std::string_view rest =
      std::string_view(start.source->text()).substr(start.begin, kLongestExpression);
  return part_of(start, 0, std::min(rest.find('\n'), rest.size()));
}

Span line_around(const Span& place) {
  const std::string_view before = std::string_view(place.source->text()).substr(0, place.begin);
  const auto begin = static_cast<uint32_t>(before.rfind('\n') + 1);
  return rest_of_line({place.source, begin, begin});
}

// The size of the expression that `text` begins with, if its own brackets are respected; 0 if they
// are never closed.
size_t balanced_size(std::string_view text) {
  int depth = 0;
  size_t size = 0;
  for (char c : text) {
    const bool closes = c == ')' || c == ']' || c == '}';
    if (depth == 0 && (c == ',' || c == ']' || c == '}')) {
      break;
    }
    if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if (closes && depth > 0) {
      --depth;
    }
    ++size;
  }
  return depth == 0 ? text.substr(0, size).find_last_not_of(' ') + 1 : 0;
}

[[noreturn]] void fail_unquoted(const Span& expression, std::string_view cause) {
  fail_at(expression, cause, "; put it in quotes: ", json_string(expression.text()));
}

// Looks for `name[` after one of YAML's own brackets.
void check_subscripts(const Span& line) {
  const std::string_view text = line.text();
  size_t scalar_begin = kNowhere;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_inside_flow = scalar_begin != kNowhere;
    const bool is_subscript =
        text[at] == '[' && at > 0 && text.find_last_of(" [{,", at - 1) != at - 1;
    if (is_subscript && is_inside_flow) {
      scalar_begin = text.find_first_not_of(' ', scalar_begin);
      if (text[scalar_begin] != '"' && text[scalar_begin] != '\'') {
        check_not_split(part_of(line, scalar_begin, at - scalar_begin));
      }
    }
    if (is_subscript) {
      return;
    }
    if (text[at] == '[' || text[at] == '{' ||
        (is_inside_flow && (text[at] == ',' || text[at] == ':'))) {
      scalar_begin = at + 1;
    }
  }
}

}  // namespace

void check_not_split(const Span& scalar) {
  const std::string_view text = scalar.text();
  if (text.find('(') == kNowhere && scalar.source->text()[scalar.end] != '[') {
    return;
  }
  const size_t size = balanced_size(rest_of_line(scalar).text());
  const std::string_view lost = rest_of_line(scalar).text().substr(0, size);
  if (size > text.size() && lost.find_first_not_of(' ', text.size()) != lost.find('#')) {
    fail_unquoted(part_of(scalar, 0, size),
                  "inside [] or {}, YAML splits this at its comma or bracket");
  }
}

void fail_unquoted_line(const Span& start, std::string_view cause) {
  fail_unquoted(rest_of_line(start), cause);
}

void fail_yaml_syntax(const Span& place, const std::string& message, const Span& bracket) {
  const Span line = line_around(place);
  const std::string_view text = line.text();
  const size_t content = std::min(text.find_first_not_of(" \t-"), text.size());
  if (const size_t tab = text.find('\t'); tab < content) {
    fail_at(part_of(line, tab, 1), "YAML does not allow a tab in indentation; use spaces");
  }
  if (text.starts_with("```")) {
    fail_at(line, "this line is Markdown, not YAML; remove it");
  }
  // A key with such a space after it runs on, and the library fails on the next line.
  for (const Span& suspect : {line, line_around({line.source, std::max(line.begin, 1U) - 1})}) {
    const size_t space = suspect.text().find(kNoBreakSpace);
    if (space != kNowhere) {
      fail_at(part_of(suspect, space, kNoBreakSpace.size()), kNoBreakSpaceAdvice);
    }
  }
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_with_smart_quote(text.substr(at))) {
      fail_at(part_of(line, at, 3), kSmartQuoteAdvice);
    }
  }
  const size_t dash = text.find_first_not_of(' ');
  if (dash + 1 == content && content < text.size() && line.begin + dash == place.begin) {
    fail_at(part_of(line, dash, 1), "an item of a list needs a space after its '-'");
  }
  const bool is_about_escape =
      message.find("escape") != kNowhere || message.find("hex") != kNowhere;
  if (is_about_escape && text.find('\\') != kNowhere) {
    fail_at(place, "inside double quotes, YAML reads '\\' as an escape; write paths with '/'");
  }
  check_subscripts(line);
  const size_t key_end = text.find(": ");
  if (key_end != kNowhere && text.find_first_of("[{") > key_end &&
      line.begin + key_end < place.begin && place.text() == ":") {
    fail_unquoted_line(part_of(line, key_end + 2, 0), "YAML reads the ': ' in this as a mapping");
  }
  const size_t value = key_end != kNowhere ? key_end + 2 : content;
  const bool is_operator = place.text().find_first_of("+*@[") == 0;
  if (is_operator && text.substr(value).starts_with('[') && line.begin + value < place.begin) {
    fail_unquoted_line(part_of(line, value, 0),
                       "YAML reads the start of this as a list of its own");
  }
  if (bracket.source) {
    fail_at(bracket, "invalid YAML: this '", bracket.text(),
            "' is not closed, or a comma is missing after it");
  }
  fail_at(place, "invalid YAML: ", message);
}

}  // namespace graphrun
