#include "format/safetensors.h"

#include "format/fuzz/fuzzing.h"
#include "format/print.h"

namespace graphrun {

void fuzz(const FileBytes& bytes) {
  // Printing reads every element.
  for (const auto& [name, spec] : parse_safetensors(bytes)) {
    json_tensors({{name, realize(spec, {})}});
  }
}

}  // namespace graphrun
