// Syntax trees as text that parses back to the same tree.
#pragma once

#include <string>

#include "format/syntax/statement.h"

namespace graphrun {

std::string expression_text(const Expression& expression, const NameTable& names);
std::string target_text(const Target& target, const NameTable& names);

// Of a `for`, `if` or `while`, only the head: "for i in range(3)".
std::string statement_text(const Statement& statement, const NameTable& names);

}  // namespace graphrun
