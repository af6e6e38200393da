// What `for`, `len`, `*` and unpacking can walk.
#include "engine/interpreter/indexing.h"
#include "engine/interpreter/interpreter.h"
#include "engine/values/convert.h"
#include "kernels/support/overloaded.h"

namespace graphrun {

int64_t Interpreter::length_of(const Value& sequence) const {
  if (sequence.is_tensor() && to_array(sequence).rank() > 0) {
    return to_array(sequence).shape()[0];
  }
  return match(
      sequence.data(), [](const Tuple& items) { return std::ssize(*items); },
      [](const Range& range) { return range.length; },
      [](const Group* group) { return std::ssize(group->members()); },
      [&](const auto&) -> int64_t {
        fail("expected a tuple, a range, a group or a tensor with an axis, but got ", sequence);
      });
}

Value Interpreter::item_of(const Value& sequence, int64_t index) {
  return match(
      sequence.data(), [&](const Tuple& items) { return (*items)[index]; },
      [&](const Range& range) { return Value(range.start + index * range.step); },
      [&](const Group* group) { return group->members()[index].value; },
      [&](const auto&) { return index_into(*this, sequence, {Value(index)}); });
}

Values Interpreter::items_of(const Value& sequence) {
  const int64_t length = length_of(sequence);
  require_tuple_length(length);
  Values items;
  items.reserve(length);
  for (int64_t index = 0; index < length; ++index) {
    items.push_back(item_of(sequence, index));
  }
  return items;
}

}  // namespace graphrun
