#pragma once

#include <string>

#include "engine/train/metrics.h"

namespace graphrun::cli {

// With four digits.
std::string metric_value_text(double value);

// An SVG document with a panel for each metric, and in it a line for each split.
std::string plot_curves(const History& history);

}  // namespace graphrun::cli
