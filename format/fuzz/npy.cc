// .npy files, alone and in .npz archives.
#include "format/npy.h"

#include "format/fuzz/fuzzing.h"
#include "format/npz.h"
#include "format/print.h"

namespace graphrun {

void fuzz(const FileBytes& bytes) {
  // Printing reads every element.
  json_tensors(bytes.text().starts_with("PK") ? parse_npz(bytes)
                                              : NamedTensors{{"", parse_npy(bytes)}});
}

}  // namespace graphrun
