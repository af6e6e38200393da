#include "kernels/ref/ref_device.h"

#include "kernels/device/host_device.h"
#include "kernels/ref/kernels.h"

namespace graphrun {
namespace {

class RefExecutable final : public HostExecutable {
 public:
  explicit RefExecutable(Kernel kernel) : kernel_(std::move(kernel)) {}

  void run(std::span<void* const> buffers) const override {
    std::visit([&](const auto& description) { ref::run(description, buffers); }, kernel_);
  }

 private:
  Kernel kernel_;
};

class RefDevice final : public HostDevice {
 public:
  std::string name() const override { return "ref"; }
  bool is_reference() const override { return true; }

  std::unique_ptr<Executable> prepare(const Kernel& kernel) override {
    return std::make_unique<RefExecutable>(kernel);
  }
};

}  // namespace

std::shared_ptr<Device> make_ref_device() {
  return std::make_shared<RefDevice>();
}

}  // namespace graphrun
