// Expressions and plain data, from the nodes of a document.
#pragma once

#include "format/document/document.h"
#include "format/syntax/statement.h"

namespace graphrun {

// Text is parsed, a number or bool is itself, and a list is a tuple of expressions.
Expression read_expression(const DataNode& node, NameTable& names);
Formula read_formula(const DataNode& node);
syntax::Bind read_binding(const DataNode& node, NameTable& names);

// Text stays text, except for `none`, `inf`, `nan` and the dtype names.
PlainData read_plain_data(const DataNode& node);
std::vector<Named<PlainData>> read_named_data(const DataNode& mapping, std::string_view what);

// Throws unless expressions can refer to something of this name.
void check_name(const std::string& name, const Span& span, std::string_view role);

}  // namespace graphrun
