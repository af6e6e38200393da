// Catch2, whichever major version the system has.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <string>

namespace graphrun {

#if __has_include(<catch2/catch_all.hpp>)
using Catch::Approx;

inline auto mentions(const std::string& text) {
  return Catch::Matchers::ContainsSubstring(text);
}
#else
inline auto mentions(const std::string& text) {
  return Catch::Matchers::Contains(text);
}
#endif

// For a report that should be empty: a failure shows it.
inline auto is_blank() {
  return Catch::Matchers::Equals("");
}

}  // namespace graphrun
