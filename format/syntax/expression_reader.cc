#include "format/syntax/expression_reader.h"

#include <algorithm>
#include <array>

#include "format/document/yaml_advice.h"
#include "format/syntax/lexer.h"
#include "format/syntax/parser.h"
#include "format/text/unicode.h"

namespace graphrun {
namespace {

// Whether YAML ended this unquoted scalar at a " #" inside one of its strings.
bool is_cut_by_comment(const Span& span) {
  const std::string_view text = span.text();
  const std::string_view after = std::string_view(span.source->text()).substr(span.end);
  const size_t next = after.find_first_not_of(' ');
  const bool has_open_string =
      std::ranges::count(text, '\'') % 2 == 1 || std::ranges::count(text, '"') % 2 == 1;
  return next != std::string_view::npos && after[next] == '#' && has_open_string;
}

Excerpt excerpt_of(const DataNode& node) {
  std::string text = node.text("an expression");
  if (text == node.span().text() && is_cut_by_comment(node.span())) {
    fail_unquoted_line(node.span(), "YAML reads the ' #' in this as a comment");
  }
  return {std::move(text), node.span()};
}

// `y = x[1: 3]` comes from YAML as a mapping whose key is "y = x[1".
void check_not_mapping(const DataNode& node) {
  if (!node.is_mapping() || node.span().text().starts_with('{')) {
    return;
  }
  for (const DataNode::Entry& entry : node.entries("an expression")) {
    if (entry.key.find_first_of("=([") != std::string::npos) {
      fail_unquoted_line(node.span(), "YAML reads the ': ' in this as a mapping");
    }
  }
}

// Python's `for i in xs:` comes from YAML as a mapping too, and so does `y: f(x)`.
void check_statement_habits(const DataNode& node) {
  constexpr auto kForms = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"for ", "a loop is written with the keys 'for: i', 'in: range(3)' and 'do:'"},
      {"while ", "a loop is written with the keys 'while: x > 0' and 'do:'"},
      {"if ", "a branch is written with the keys 'if: x > 0', 'then:' and perhaps 'else:'"},
  });
  if (!node.is_mapping() || node.entries("a statement").size() != 1) {
    return;
  }
  const DataNode::Entry& entry = node.entries("a statement").front();
  for (const auto& [start, advice] : kForms) {
    if (entry.key.starts_with(start)) {
      fail_at(entry.key_span, advice, ", one below the other");
    }
  }
  if (syntax::is_name(entry.key) && entry.value.is_text() &&
      entry.value.span().text().find_first_of("( ") != std::string_view::npos) {
    fail_at(entry.key_span, "unknown key '", entry.key,
            "' in a statement; to bind that name, write '", entry.key, " = ...'");
  }
}

}  // namespace

Expression read_expression(const DataNode& node, NameTable& names) {
  check_not_mapping(node);
  if (node.is_text()) {
    return parse_expression(excerpt_of(node), names);
  }
  if (node.is_list()) {
    syntax::Tuple tuple;
    for (const DataNode& item : node.items("a list")) {
      tuple.items.push_back(read_expression(item, names));
    }
    return {node.span(), std::move(tuple)};
  }
  if (node.is_mapping() || node.span().text().empty()) {
    node.reject("this", "an expression");
  }
  return read_plain_data(node);
}

Formula read_formula(const DataNode& node) {
  Formula formula;
  formula.expression = read_expression(node, formula.names);
  return formula;
}

syntax::Bind read_binding(const DataNode& node, NameTable& names) {
  check_statement_habits(node);
  check_not_mapping(node);
  if (node.is_mapping()) {
    node.allow_keys(
        {"op", "inputs", "attrs", "outputs", "for", "in", "do", "if", "then", "else", "while"},
        "a statement");
    fail_at(node.span(), "this statement needs one of the keys 'op', 'for', 'if' and 'while'");
  }
  if (!node.is_text()) {
    node.reject("a statement", "text such as y = f(x), or a mapping with op, for, if or while");
  }
  try {
    return parse_binding(excerpt_of(node), names);
  } catch (SourceError& error) {
    const std::string_view text = node.span().text();
    const size_t second_line = text.find('\n');
    if (second_line != std::string_view::npos &&
        text.find(" = ", second_line) != std::string_view::npos) {
      error.add_note("YAML joins these lines into one statement; begin each statement with '- '");
    }
    throw;
  }
}

PlainData read_plain_data(const DataNode& node) {
  const Span& span = node.span();
  if (node.is_null()) {
    return {span, syntax::Literal{}};
  }
  if (const WrittenNumber* number = node.number()) {
    return {span, syntax::literal_of(*number, span)};
  }
  if (node.is_mapping()) {
    node.reject("this", "a number, string, bool or list");
  }
  if (node.is_list()) {
    syntax::Tuple tuple;
    for (const DataNode& item : node.items("a list")) {
      tuple.items.push_back(read_plain_data(item));
    }
    return {span, std::move(tuple)};
  }
  std::string text = node.text("this");
  if (starts_with_smart_quote(span.text())) {
    fail_at(span, kSmartQuoteAdvice);
  }
  if (const std::optional<double> non_finite = parse_non_finite(text)) {
    return {span, syntax::Literal{*non_finite}};
  }
  // "true" gets here only in quotes, which make it a string.
  const std::optional<syntax::Literal> word = syntax::literal_word(text);
  if (word && !std::holds_alternative<bool>(word->value)) {
    return {span, *word};
  }
  return {span, syntax::Literal{std::move(text)}};
}

std::vector<Named<PlainData>> read_named_data(const DataNode& mapping, std::string_view what) {
  std::vector<Named<PlainData>> named;
  for (const DataNode::Entry& entry : mapping.entries(what)) {
    if (!is_ignored_key(entry.key)) {
      named.push_back({entry.key, read_plain_data(entry.value)});
    }
  }
  return named;
}

void check_name(const std::string& name, const Span& span, std::string_view role) {
  if (!syntax::is_name(name) && span.text() == name && name.find(':') != std::string::npos) {
    fail_at(span, "'", name, "' cannot name ", role,
            "; if it is a key and a value, put a space after the colon");
  }
  if (!syntax::is_name(name)) {
    fail_at(span, "'", name, "' cannot name ", role,
            ": a name has letters, digits and _, does not begin with a digit, and is no word of "
            "the language such as 'in', 'none' or 'float32'");
  }
}

}  // namespace graphrun
