// The operators, for `graphrun ops` and the reference page.
#pragma once

#include <string>
#include <vector>

namespace graphrun {

struct OperatorSummary {
  std::string name;
  std::string family;
  std::string signature;  // "Renorm(x, p, dim, maxnorm)"
  std::string doc;
  bool has_effect;
};

std::vector<OperatorSummary> operator_catalog();

}  // namespace graphrun
