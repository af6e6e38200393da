// Explains the ways in which YAML surprises those who write expressions in it.
#pragma once

#include <string>

#include "format/text/source.h"

namespace graphrun {

// Throws if YAML ended this unquoted scalar, inside its [] or {}, at a comma or bracket that
// belongs to the expression.
void check_not_split(const Span& scalar);

// Throws an error that shows the rest of the line, from `start` on, in quotes.
[[noreturn]] void fail_unquoted_line(const Span& start, std::string_view cause);

// Throws the likely cause of a syntax error at `place`, or else the library's `message`.
// `bracket` is the one that the library found no end of, if any.
[[noreturn]] void fail_yaml_syntax(const Span& place, const std::string& message,
                                   const Span& bracket = {});

}  // namespace graphrun
