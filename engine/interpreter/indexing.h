// `x[...]` and `x.name`.
#pragma once

#include "engine/operators/slicing.h"
#include "engine/values/value.h"

namespace graphrun {

using Subscript = std::variant<Value, SliceBounds, syntax::Ellipsis>;

Value index_into(Interpreter& interpreter, const Value& object,
                 const std::vector<Subscript>& subscripts);
Value attribute_of(Interpreter& interpreter, const Value& object, const std::string& name);

}  // namespace graphrun
