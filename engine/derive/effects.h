// Tells from the syntax alone which statements must run even if nothing reads their result.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "format/model/model.h"

namespace graphrun {

// For each of the model's own statements, whether it may assign, use a queue, print, assert or
// draw random numbers. In doubt, it may.
std::vector<bool> statements_with_effects(const Model& model);

// All names that the statements and outputs read, and the functions among them, at any depth.
std::set<std::string> names_reached(const Model& model, const Function& start);

}  // namespace graphrun
