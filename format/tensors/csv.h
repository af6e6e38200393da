// Tables of numbers, as spreadsheets, pandas and NumPy save them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/files/output_file.h"
#include "format/tensors/tensor_spec.h"

namespace graphrun {

// `key` lists names, numbers and ranges, such as "0..3,label"; empty means all. The result is
// [rows, columns], or [rows] for a lone column, unless it fits a shape in the request.
// "kind=rose,iris" gives the place of each cell's text in that list. It may also hold the
// settings of csv_settings.h.
Tensor parse_csv(std::string bytes, std::string name, std::string_view key,
                 const TensorRequest& request);

// Empty if there is no header.
std::vector<std::string> csv_column_names(std::string bytes, std::string_view key);

// A row for each index of the first axis, and no header.
void write_csv(OutputFile& file, const Tensor& tensor, char delimiter);

}  // namespace graphrun
