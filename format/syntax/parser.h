// Parses the expression language.
#pragma once

#include <string>

#include "format/syntax/statement.h"
#include "format/text/excerpt.h"

namespace graphrun {

// Bare commas make a tuple. The minus of a negative number is part of its literal.
Expression parse_expression(const Excerpt& excerpt, NameTable& names);

// `a, b = expression`, or an expression alone.
syntax::Bind parse_binding(const Excerpt& excerpt, NameTable& names);

Formula parse_formula(std::string text);

// Throws unless the expression is a name, or a tuple of targets.
Target as_target(const Expression& expression);

}  // namespace graphrun
