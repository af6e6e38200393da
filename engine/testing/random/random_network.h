#pragma once

#include <cstdint>
#include <string>

namespace graphrun {

// Convolutions, then attention and dense layers, on weights that a device may pack and fold. At
// times it is differentiated, and trains some of its parameters.
std::string random_network(uint64_t seed);

}  // namespace graphrun
