#include "format/text/natural_order.h"

#include "kernels/testing/matchers.h"

namespace graphrun {

TEST_CASE("natural order compares runs of digits as numbers") {
  const std::vector<std::string> sorted = {
      "h", "h.02", "h.2", "h.2.w", "h.10", "h.99999999999999999999", "h.a", "i"};
  for (size_t a = 0; a < sorted.size(); ++a) {
    for (size_t b = 0; b < sorted.size(); ++b) {
      CHECK(natural_less(sorted[a], sorted[b]) == (a < b));
    }
  }
}

}  // namespace graphrun
