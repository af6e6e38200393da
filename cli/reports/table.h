// Figures and columns, for people.
#pragma once

#include <string>
#include <vector>

namespace graphrun::cli {

using TableRow = std::vector<std::string>;

// In columns as wide as their widest cell.
void print_table(const std::vector<TableRow>& rows, const std::string& indent = "");

// Three digits, or all before the point: "0.00123", "1.5e-07", "1234".
std::string rounded_text(double number);

// "1.23 M".
std::string metric_text(double number);

}  // namespace graphrun::cli
