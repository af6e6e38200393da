#include "engine/primitives/tangents.h"

#include "engine/primitives/maths.h"

namespace graphrun {

void accumulate(std::optional<Array>& sum, const Array& term) {
  sum = sum ? *sum + term : term;
}

Flags presence(const Tangents& tangents) {
  return each(tangents, [](const std::optional<Array>& tangent) { return tangent.has_value(); });
}

Arrays present(const Tangents& tangents) {
  return each(chosen(tangents, presence(tangents)), [](const auto& tangent) { return *tangent; });
}

Tangents spaced_out(const Arrays& arrays, const Flags& flags) {
  auto next = arrays.begin();
  return each(flags, [&](bool is_set) { return is_set ? std::optional(*next++) : std::nullopt; });
}

Arrays or_zeros(const Tangents& tangents, const Types& types) {
  Arrays arrays;
  for (size_t index = 0; index < types.size(); ++index) {
    arrays.push_back(tangents[index] ? *tangents[index] : zeros(types[index]));
  }
  return arrays;
}

Flags either(Flags a, const Flags& b) {
  for (size_t index = 0; index < a.size(); ++index) {
    a[index] = a[index] || b[index];
  }
  return a;
}

std::string flags_text(const Flags& flags) {
  std::string text;
  for (bool flag : flags) {
    text += flag ? '1' : '0';
  }
  return text;
}

}  // namespace graphrun
