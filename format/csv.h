// Tables of numbers, as spreadsheets, pandas and NumPy save them.
#pragma once

#include <string>
#include <string_view>

#include "format/output_file.h"
#include "format/tensor_spec.h"

namespace graphrun {

// `columns` lists names, numbers and ranges, such as "0..3,label"; empty means all. The result is
// [rows, columns], or [rows] for a lone column, unless it fits a shape in the request.
Tensor parse_csv(std::string bytes, std::string name, std::string_view columns,
                 const TensorRequest& request);

// A row for each index of the first axis, and no header.
void write_csv(OutputFile& file, const Tensor& tensor, char delimiter);

}  // namespace graphrun
