#include "format/safetensors.h"

#include "format/fuzz/fuzzing.h"
#include "format/print.h"

namespace graphrun {

void fuzz(const FileBytes& bytes) {
  // Printing reads every element.
  json_tensors(parse_safetensors(bytes));
}

}  // namespace graphrun
