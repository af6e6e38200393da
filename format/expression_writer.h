// Syntax trees as text that parses back to the same tree.
#pragma once

#include <string>

#include "format/model.h"

namespace graphrun {

std::string expression_text(const Expression& expression, const NameTable& names);
std::string target_text(const Target& target, const NameTable& names);

// Of a `for`, `if` or `while`, only the head: "for i in range(3)".
std::string statement_text(const Statement& statement, const NameTable& names);

// "float32[N, 4]", "float16" or "any".
std::string type_text(const TensorSpec& spec);

}  // namespace graphrun
