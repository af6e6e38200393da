#include "format/import/onnx/names.h"

#include <algorithm>

#include "format/import/onnx/onnx.h"
#include "format/syntax/lexer.h"
#include "format/text/unicode.h"

namespace graphrun {

std::string identifier_from(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string name;
  for (char c : text.substr(0, kLongest)) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (is_letter || is_digit(c) || c == '_') {
      name += c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.empty() || is_digit(name[0])) {
    name.insert(0, "_");
  }
  return syntax::is_name(name) ? name : name + "_";
}

}  // namespace graphrun

namespace graphrun::onnx {
namespace {

Texts parts_of(std::string_view text, std::string_view separators) {
  Texts parts;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) {
      parts.emplace_back(text.substr(start, end - start));
    }
    start = end + 1;
  }
  return parts;
}

bool is_numeral(std::string_view text) {
  return !text.empty() && text.size() < 10 && std::ranges::all_of(text, is_digit) &&
         (text == "0" || text[0] != '0');
}

bool has_number(const std::string& scope) {
  return is_numeral(scope.substr(scope.rfind('.') + 1));
}

// PyTorch writes the member 0 of `layer1` as "layer1/layer1.0".
Texts scopes_of(std::string_view name) {
  Texts scopes;
  for (std::string& scope : parts_of(name.substr(0, name.rfind('/') + 1), "/")) {
    if (!scopes.empty() && scope.starts_with(scopes.back() + ".")) {
      scopes.pop_back();
    }
    scopes.push_back(std::move(scope));
  }
  return scopes;
}

}  // namespace

bool is_generated_name(std::string_view name) {
  const std::string lower = lower_case(name);
  return name.find("::") != std::string_view::npos || name.starts_with('/') || is_numeral(name) ||
         lower.starts_with("val_") || lower.starts_with("const") || lower.starts_with("scalar");
}

std::string module_path(std::string_view node_name) {
  return join(scopes_of(node_name), ".");
}

std::string variable_name(std::string_view value_name, std::string_view op) {
  const Texts scopes = scopes_of(value_name);
  std::string last(value_name.substr(value_name.rfind('/') + 1));
  if (is_generated_name(value_name)) {
    last = op.substr(op.rfind('.') + 1);
  }
  Texts words;
  const auto numbered = std::find_if(scopes.rbegin(), scopes.rend(), has_number);
  if (numbered != scopes.rend() && numbered != scopes.rbegin()) {
    words.push_back(*numbered);
  }
  if (!scopes.empty()) {
    words.push_back(scopes.back());
  }
  // The modules conv1 and LayerNorm say already what their nodes do.
  if (scopes.empty() || !lower_case(scopes.back()).starts_with(lower_case(last.substr(0, 4)))) {
    words.push_back(last);
  }
  const std::string name = join(words, "_");
  return name == value_name ? name : lower_case(name);
}

Names::Names(const std::set<std::string>& reserved) : reserved_(reserved) {
  // Whoever edits the converted model expects these to keep their meaning.
  reserved_.insert({"range", "len", "zip", "enumerate", "min", "max", "int", "float", "leaves",
                    "params", "root", "grad", "value_and_grad", "jvp", "vmap", "scan", "jit", "_"});
}

std::string Names::variable(std::string_view wish) {
  std::string stem = identifier_from(wish);
  // As the result of the module conv1, whose parameters have taken that name.
  stem += groups_.contains(stem) ? "_out" : "";
  std::string name = stem;
  while (reserved_.contains(name) || is_given(name)) {
    name = str(stem, "_", ++last_numbers_.try_emplace(stem, 1).first->second);
  }
  leaves_.insert(name);
  return name;
}

std::string Names::parameter(std::string_view wish) {
  constexpr size_t kMostParts = 32;
  Texts parts = parts_of(wish, "./");
  for (size_t index = 0; index < parts.size(); ++index) {
    parts[index] =
        index > 0 && is_numeral(parts[index]) ? parts[index] : identifier_from(parts[index]);
  }
  if (parts.size() < 2 || parts.size() > kMostParts) {
    return variable(wish);
  }
  if (reserved_.contains(parts[0]) || leaves_.contains(parts[0])) {
    parts[0] += "_";
  }
  const std::string stem = join(parts, ".");
  std::string name = stem;
  while (is_given(name) && !is_numeral(parts.back())) {
    name = str(stem, "_", ++last_numbers_.try_emplace(stem, 1).first->second);
  }
  if (!is_free_for_parameter(name)) {
    return variable(wish);
  }
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    groups_.insert(name.substr(0, dot));
  }
  leaves_.insert(name);
  return name;
}

bool Names::is_given(const std::string& name) const {
  return leaves_.contains(name) || groups_.contains(name);
}

bool Names::is_free_for_parameter(const std::string& name) const {
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    if (leaves_.contains(name.substr(0, dot))) {
      return false;
    }
  }
  return !is_given(name);
}

}  // namespace graphrun::onnx
