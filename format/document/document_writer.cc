#include "format/document/document_writer.h"

#include <algorithm>
#include <cctype>

#include "format/document/print.h"

namespace graphrun {
namespace {

constexpr size_t kLongestFlowLine = 90;

// Inside YAML's own brackets, more characters have a meaning.
std::string yaml_string(const std::string& text, bool is_in_brackets) {
  const std::string_view harmless = is_in_brackets ? " _.-+*/()" : " _.-+*/()[],=<>@%&|^~!'";
  const auto is_harmless = [&](unsigned char c) {
    return std::isalnum(c) != 0 || harmless.find(static_cast<char>(c)) != std::string_view::npos;
  };
  const bool is_plain = !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
                        text.back() != ' ' && std::ranges::all_of(text, is_harmless) &&
                        plain_scalar(text, {}).is_text();
  return is_plain ? text : json_string(text);
}

std::string yaml_number(const Scalar& number) {
  if (const auto* real = std::get_if<double>(&number); real != nullptr && !std::isfinite(*real)) {
    return std::isnan(*real) ? ".nan" : *real > 0 ? ".inf" : "-.inf";
  }
  return std::visit([](auto value) { return to_text(value); }, number);
}

std::string flow_text(const DataNode& node, bool is_in_brackets) {
  std::vector<std::string> parts;
  if (node.is_mapping()) {
    for (const DataNode::Entry& entry : node.entries("a mapping")) {
      parts.push_back(str(yaml_string(entry.key, true), ": ", flow_text(entry.value, true)));
    }
    return str("{", join(parts), "}");
  }
  if (node.is_list()) {
    for (const DataNode& item : node.items("a list")) {
      parts.push_back(flow_text(item, true));
    }
    return str("[", join(parts), "]");
  }
  if (node.is_text()) {
    return yaml_string(node.text("a text"), is_in_brackets);
  }
  return node.is_null() ? "null" : yaml_number(node.number()->value);
}

// Numbers and names stay on one line; statements get one each.
bool fits_on_a_line(const DataNode& node) {
  if (node.is_mapping()) {
    const auto fits = [](const DataNode::Entry& entry) { return fits_on_a_line(entry.value); };
    return std::ranges::all_of(node.entries("a mapping"), fits) &&
           flow_text(node, false).size() <= kLongestFlowLine;
  }
  const auto is_short = [](const DataNode& item) {
    if (item.is_text()) {
      return item.text("a text").find_first_of(" (") == std::string::npos;
    }
    return !item.is_mapping() && fits_on_a_line(item);
  };
  return !node.is_list() || std::ranges::all_of(node.items("a list"), is_short);
}

// The first line is not indented, so that it can follow a "- ".
std::string block_text(const DataNode& node, const std::string& indent) {
  const std::string deeper = indent + "  ";
  std::vector<std::string> lines;
  if (node.is_mapping()) {
    for (const DataNode::Entry& entry : node.entries("a mapping")) {
      lines.push_back(yaml_string(entry.key, true) + ":");
      lines.back() += fits_on_a_line(entry.value)
                          ? " " + flow_text(entry.value, false)
                          : str("\n", deeper, block_text(entry.value, deeper));
    }
  } else {
    for (const DataNode& item : node.items("a list")) {
      lines.push_back("- " +
                      (fits_on_a_line(item) ? flow_text(item, false) : block_text(item, deeper)));
    }
  }
  return join(lines, "\n" + indent);
}

std::string json_scalar(const DataNode& node) {
  if (node.is_null() || node.is_text()) {
    return node.is_null() ? "null" : json_string(node.text("a text"));
  }
  const Scalar& number = node.number()->value;
  const std::string digits = std::visit([](auto value) { return to_text(value); }, number);
  return std::isfinite(scalar_as<double>(number)) ? digits : json_string(digits);
}

std::string json_value(const DataNode& node, const std::string& indent, bool is_on_a_line) {
  if (!node.is_mapping() && !node.is_list()) {
    return json_scalar(node);
  }
  is_on_a_line = is_on_a_line || (!indent.empty() && fits_on_a_line(node));
  const std::string deeper = indent + "  ";
  std::vector<std::string> parts;
  if (node.is_mapping()) {
    for (const DataNode::Entry& entry : node.entries("a mapping")) {
      parts.push_back(
          str(json_string(entry.key), ": ", json_value(entry.value, deeper, is_on_a_line)));
    }
  } else {
    for (const DataNode& item : node.items("a list")) {
      parts.push_back(json_value(item, deeper, is_on_a_line));
    }
  }
  const std::string inside =
      is_on_a_line ? join(parts) : str("\n", deeper, join(parts, ",\n" + deeper), "\n", indent);
  return node.is_mapping() ? str("{", inside, "}") : str("[", inside, "]");
}

bool is_empty_node(const DataNode& node) {
  if (node.is_mapping()) {
    return node.entries("a mapping").empty();
  }
  return node.is_text() ? node.text("a text").empty() : node.items("a list").empty();
}

}  // namespace

DataNode text_node(std::string text) {
  return {Span(), std::move(text)};
}

DataNode number_node(const Scalar& number) {
  return {Span(), WrittenNumber{number}};
}

DataNode list_node(std::vector<DataNode> items) {
  return {Span(), std::move(items)};
}

MappingBuilder::MappingBuilder(const DataNode& mapping) {
  std::ranges::copy(mapping.entries("a mapping"), std::back_inserter(entries_));
}

MappingBuilder& MappingBuilder::add(std::string key, DataNode value) {
  entries_.push_back({std::move(key), Span(), std::move(value)});
  return *this;
}

MappingBuilder& MappingBuilder::add_unless_empty(std::string key, DataNode value) {
  return is_empty_node(value) ? *this : add(std::move(key), std::move(value));
}

std::string yaml_text(const DataNode& document) {
  const bool has_entries = document.is_mapping() && !is_empty_node(document);
  return (has_entries ? block_text(document, "") : flow_text(document, false)) + "\n";
}

std::string json_text(const DataNode& document) {
  return json_value(document, "", false) + "\n";
}

}  // namespace graphrun
