#include "cli/reports/table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "cli/process/console.h"
#include "format/text/unicode.h"
#include "kernels/support/text.h"

namespace graphrun::cli {

void print_table(const std::vector<TableRow>& rows, const std::string& indent) {
  std::vector<size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], character_count(row[column]));
    }
  }
  for (const TableRow& row : rows) {
    std::string line = indent;
    for (size_t column = 0; column < row.size(); ++column) {
      line += row[column];
      line.append(widths[column] - character_count(row[column]) + 2, ' ');
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string rounded_text(double number) {
  if (number >= 100 && number < 1e6) {
    return to_text(std::llround(number));
  }
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 3).ptr};
}

std::string metric_text(double number) {
  std::string prefix;
  for (const char* next : {" k", " M", " G", " T", " P"}) {
    if (number >= 1000) {
      number /= 1000;
      prefix = next;
    }
  }
  return rounded_text(number) + prefix;
}

}  // namespace graphrun::cli
