// Takes the place of dnn.cc in a build without cuDNN's headers.
#include "kernels/cuda/dnn.h"

namespace graphrun::cuda {

bool is_dnn_installed(Linker) {
  return false;
}

std::unique_ptr<Dnn> load_dnn(const Context&) {
  return nullptr;
}

}  // namespace graphrun::cuda
