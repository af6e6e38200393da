// Finds the table in a CSV file: its delimiter, its header, and where its numbers begin.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/tables/csv_rows.h"
#include "format/tables/csv_settings.h"
#include "format/text/source.h"

namespace graphrun {

// The decoded text of a file.
struct CsvText {
  std::string name;
  std::string text;

  // `cell` points into the text. The message gets the row, as a spreadsheet numbers it, in front.
  [[noreturn]] void fail_in_row(std::string_view cell, const std::string& message) const;
};

struct CsvLayout {
  char delimiter = ',';
  std::string_view body;  // the rows of data
  // The table's columns among the cells of a row. Outside them are empty margins, and the index
  // that pandas writes.
  size_t first = 0;
  size_t count = 0;
  std::vector<std::string> names;  // of those columns; empty if there is no header

  // For messages: "column 'age'", or "column 2 (counting from 0)".
  std::string column_text(size_t column) const;
};

// What the caller knows, which settles a file that could be read in two ways.
struct CsvHints {
  std::string_view columns;  // as the user chose them
  std::optional<int64_t> width;
  std::string_view classes;  // with commas between
  CsvSettings settings;
};

CsvLayout find_layout(const CsvText& file, const CsvHints& hints);

}  // namespace graphrun
