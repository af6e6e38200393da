// Splits delimited text into rows and cells.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/number.h"

namespace graphrun {

// The cells point into the text, and lack their quotes and the blanks around them.
using CsvRow = std::vector<std::string_view>;

// Passes over rows that have nothing but delimiters. A space as the delimiter is any run of blanks.
class CsvRows {
 public:
  CsvRows(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  // False at the end.
  bool next(CsvRow& row);
  // From the start of the row that next() gave last, to the end of the text.
  std::string_view from_row() const { return from_row_; }

 private:
  bool is_blank(char c) const { return c == ' ' || (c == '\t' && delimiter_ != '\t'); }
  bool ends_cell(char c) const;
  void skip_blanks();
  std::optional<std::string_view> take_quoted_cell();
  std::string_view take_plain_cell();

  std::string_view rest_;
  std::string_view from_row_;
  char delimiter_;
};

// A number with a decimal point or comma, NaN, an infinity, true or false.
std::optional<WrittenNumber> parse_cell(std::string_view cell);

// The same where the decimal mark is known, so that thousands may be set apart: by the other mark,
// by spaces or by apostrophes.
std::optional<WrittenNumber> parse_cell_with_mark(std::string_view cell, char decimal_mark);

// A cell as text: its doubled quotes are single again.
std::string cell_text(std::string_view cell);

}  // namespace graphrun
