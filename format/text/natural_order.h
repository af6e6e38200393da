#pragma once

#include <string_view>

namespace graphrun {

// Compares runs of digits as numbers: "h.2" comes before "h.10". Only equal names tie.
bool natural_less(std::string_view a, std::string_view b);

}  // namespace graphrun
