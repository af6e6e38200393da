// Which names a piece of a function binds, read off its syntax.
#pragma once

#include <set>
#include <vector>

#include "format/model.h"

namespace graphrun {

std::vector<int> slots_of(const Target& target);
void collect_bound_slots(const Block& block, std::set<int>& slots);

}  // namespace graphrun
