// Python's literals, as ast.literal_eval reads them, less floats and sets.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace graphrun {

struct PythonLiteral {
  enum class Kind : uint8_t { None, Bool, Integer, Text, Tuple, List, Dictionary };

  Kind kind = Kind::None;
  int64_t number = 0;  // of a Bool or an Integer
  std::string text;
  std::vector<PythonLiteral> items;  // of a Dictionary, keys and values in turns

  // The value of a Dictionary's key, or null.
  const PythonLiteral* find(std::string_view key) const;
};

// The literal that the text begins with. It also takes Python 2's `2L`.
PythonLiteral parse_python_literal(std::string_view text);

}  // namespace graphrun
