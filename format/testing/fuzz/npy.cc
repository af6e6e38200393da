// .npy files, alone and in .npz archives.
#include "format/tensors/npy.h"

#include "format/document/print.h"
#include "format/tensors/npz.h"
#include "format/testing/fuzz/fuzzing.h"

namespace graphrun {

void fuzz(const FileBytes& bytes) {
  // Printing reads every element.
  if (!bytes.text().starts_with("PK")) {
    json_tensors({{"", parse_npy(bytes)}});
    return;
  }
  for (const auto& [name, spec] : parse_npz(bytes)) {
    json_tensors({{name, realize(spec, {})}});
  }
}

}  // namespace graphrun
