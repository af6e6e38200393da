#pragma once

#include <string>

#include "engine/verify/compare/comparison_row.h"

namespace graphrun::cli {

// One page that needs no other file: a summary, charts, and a sortable table.
std::string html_report(const ComparisonRows& rows);

}  // namespace graphrun::cli
