// JSON, with the NaN and Infinity that Python writes.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "format/document/tree_builder.h"
#include "format/text/unicode.h"

namespace graphrun {
namespace {

// The offset after the string that opens at `quote`.
size_t string_end(std::string_view text, size_t quote) {
  size_t at = quote + 1;
  while (at < text.size() && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return std::min(at + 1, text.size());
}

bool ends_literal(char c) {
  return c == ',' || c == ']' || c == '}' || static_cast<uint8_t>(c) <= ' ';
}

// The library refuses NaN and Infinity, so it is shown a zero of the same width.
std::string without_non_finite(std::string text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = string_end(text, at) - 1;
    } else if (text[at] == 'N' && text.compare(at, 3, "NaN") == 0) {
      text.replace(at, 3, "0  ");
    } else if (text[at] == 'I' && text.compare(at, 8, "Infinity") == 0) {
      text.replace(at, 8, "0       ");
    }
  }
  return text;
}

// The library reports no positions, so a cursor follows it through the text, token by token.
class JsonEvents {
 public:
  explicit JsonEvents(std::shared_ptr<const Source> source)
      : source_(std::move(source)), text_(source_->text()) {}

  const DataNode& root() const { return tree_.root(); }

  bool null() { return add(DataNode(next_token())); }
  bool boolean(bool value) { return add({next_token(), WrittenNumber{value}}); }
  bool number_integer(int64_t) { return add_number(); }
  bool number_unsigned(uint64_t) { return add_number(); }
  bool number_float(double, const std::string&) { return add_number(); }
  bool string(std::string& text) { return add({next_token(), std::move(text)}); }
  bool binary(nlohmann::json::binary_t&) { return false; }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& text) {
    tree_.add_key(std::move(text), next_token());
    return true;
  }

  bool start_object(size_t) {
    tree_.open_mapping(next_token());
    return true;
  }

  bool start_array(size_t) {
    tree_.open_list(next_token());
    return true;
  }

  bool parse_error(size_t bytes_read, const std::string&, const std::exception& error) {
    const size_t last = text_.find_last_not_of(" \t\n");
    if (last == std::string_view::npos) {
      fail(source_->name(), " is empty");
    }
    const auto at = static_cast<uint32_t>(std::min(bytes_read - 1, last));
    const Span place{source_, at, at + 1};
    if (bytes_read > text_.size()) {
      fail_at(place, "invalid JSON: the text ends too soon; is the file cut off?");
    }
    if (starts_with_smart_quote(text_.substr(at))) {
      fail_at(place, kSmartQuoteAdvice);
    }
    if (text_[at] == '/' || text_[at] == '#') {
      fail_at(place, "invalid JSON: it has no comments; remove this one, or write YAML");
    }
    const size_t before = text_.substr(0, at).find_last_not_of(" \t\n");
    if ((text_[at] == ']' || text_[at] == '}') && before < at && text_[before] == ',') {
      fail_at(place, "invalid JSON: remove the comma before this bracket");
    }
    // "[json.exception.parse_error.101] parse error at ... - the reason; last read: '...'"
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    const size_t dash = reason.find(" - ");
    reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find("] ") + 2);
    fail_at(place, "invalid JSON: ", reason);
  }

 private:
  Span next_token() {
    const size_t begin = text_.find_first_not_of(" \t\n\r,:", cursor_);
    if (text_[begin] == '"') {
      cursor_ = string_end(text_, begin);
    } else if (std::string_view("[]{}").find(text_[begin]) != std::string_view::npos) {
      cursor_ = begin + 1;
    } else {
      cursor_ = std::find_if(text_.begin() + begin, text_.end(), ends_literal) - text_.begin();
    }
    return {source_, static_cast<uint32_t>(begin), static_cast<uint32_t>(cursor_)};
  }

  bool add(DataNode node) {
    tree_.add(std::move(node));
    return true;
  }

  // Read from the text, since the library turns a big integer into a float without a word.
  bool add_number() {
    const Span span = next_token();
    if (const std::optional<WrittenNumber> number = parse_number(span.text())) {
      return add({span, *number});
    }
    const std::optional<double> non_finite = parse_non_finite(span.text());
    if (!non_finite) {
      fail_at(span, "invalid JSON: this is not a number");
    }
    return add({span, WrittenNumber{*non_finite}});
  }

  bool close() {
    next_token();
    return add(tree_.close());
  }

  std::shared_ptr<const Source> source_;
  std::string_view text_;
  size_t cursor_ = 0;
  TreeBuilder tree_;
};

}  // namespace

DataNode parse_json(const std::shared_ptr<const Source>& source) {
  using Input = nlohmann::detail::iterator_input_adapter<const char*>;
  const std::string text = without_non_finite(source->text());
  JsonEvents events(source);
  // json::sax_parse() would also compile the readers of five binary formats.
  nlohmann::detail::parser<nlohmann::json, Input> parser(
      Input(text.data(), text.data() + text.size()));
  parser.sax_parse(&events);
  return events.root();
}

}  // namespace graphrun
