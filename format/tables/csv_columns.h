// The columns of a table that a key chooses.
#pragma once

#include "format/tables/csv_layout.h"

namespace graphrun {

struct ChosenColumns {
  std::vector<size_t> places;
  bool is_lone = false;              // as in x[:, 2], which has one axis fewer than x[:, 2:3]
  std::vector<std::string> classes;  // if any, the cells hold these
};

// `width` is the number of columns that the caller expects.
CsvHints hints_for(const CsvKey& key, std::optional<int64_t> width);

ChosenColumns choose_columns(const CsvText& file, const CsvLayout& layout, std::string_view list);

}  // namespace graphrun
