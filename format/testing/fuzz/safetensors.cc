#include "format/tensors/safetensors.h"

#include "format/document/print.h"
#include "format/testing/fuzz/fuzzing.h"

namespace graphrun {

void fuzz(const FileBytes& bytes) {
  // Printing reads every element.
  for (const auto& [name, spec] : parse_safetensors(bytes)) {
    json_tensors({{name, realize(spec, {})}});
  }
}

}  // namespace graphrun
