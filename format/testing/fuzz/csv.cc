#include "format/tensors/csv.h"

#include "format/tensors/file_format.h"
#include "format/testing/fuzz/fuzzing.h"

namespace graphrun {

// What follows a zero byte chooses the columns.
void fuzz(const FileBytes& bytes) {
  format_of(bytes, "-");
  std::string_view text = bytes.text();
  std::string_view columns;
  if (const size_t zero = text.rfind('\0'); zero != std::string_view::npos) {
    columns = text.substr(zero + 1);
    text = text.substr(0, zero);
  }
  TensorRequest request;
  if (text.size() % 4 == 0) {
    request = {.dtype = DType::Int16, .declared_shape = Shape{-1, 1}};
  }
  parse_csv(std::string(text), "table.csv", columns, request);
}

}  // namespace graphrun
