// Every name in the tables exists in the installed libraries.
#include "kernels/cuda/api.h"

#include <dlfcn.h>

#include "kernels/testing/matchers.h"

namespace graphrun::cuda {
namespace {

// The toolkit has a stand-in for the driver, with all of its symbols, for linkers to use.
void* link_driver_stub(Library, const char* symbol) {
  static void* const stub = dlopen(GRAPHRUN_DRIVER_STUB, RTLD_LAZY);
  void* address = stub == nullptr ? nullptr : dlsym(stub, symbol);
  CAPTURE(symbol);
  CHECK(address != nullptr);
  return address;
}

TEST_CASE("the driver has every function of its table") {
  const DriverApi driver{link_driver_stub};
  CHECK(reinterpret_cast<void*>(driver.cuMemAlloc) == link_driver_stub({}, "cuMemAlloc_v2"));
}

TEST_CASE("the libraries have every function of their tables") {
  CHECK_NOTHROW(NvrtcApi{link_installed});
  CHECK_NOTHROW(BlasApi{link_installed});
#if GRAPHRUN_HAS_CUDNN
  CHECK_NOTHROW(DnnApi{link_installed});
#endif
  CHECK_THROWS_WITH(link_installed(Library::Nvrtc, "nvrtcUnheardOf"),
                    "NVRTC is too old: it lacks nvrtcUnheardOf");
}

}  // namespace
}  // namespace graphrun::cuda
