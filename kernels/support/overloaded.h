#pragma once

#include <utility>
#include <variant>

namespace graphrun {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// Calls the lambda that takes the variant's current alternative.
template <typename Variant, typename... Cases>
decltype(auto) match(Variant&& variant, Cases... cases) {
  return std::visit(Overloaded<Cases...>{cases...}, std::forward<Variant>(variant));
}

}  // namespace graphrun
