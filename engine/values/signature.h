// Matches the arguments of a call to the inputs of a function or operator, as Python does.
#pragma once

#include "engine/values/value.h"

namespace graphrun {

struct Input {
  enum class Kind : uint8_t {
    Attribute,  // plain data, on which the operator's graph depends
    Tensor,     // keeps its own dtype
    Operand,    // is promoted together with the other operands
    Operands,   // a tuple of them
    Rest,       // `*values`
  };

  std::string name;
  std::optional<Value> default_value;
  Kind kind = Kind::Attribute;
};

using Signature = std::vector<Input>;

// From "x: operand, indices: tensor, axis=-1".
Signature parse_signature(std::string_view text);
// "Gather(x, indices, axis=-1)"
std::string signature_text(std::string_view name, const Signature& signature);

// One value for each input.
Values bind_arguments(std::string_view name, const Signature& signature, CallArguments arguments);

}  // namespace graphrun
