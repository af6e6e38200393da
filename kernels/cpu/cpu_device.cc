#include "kernels/cpu/cpu_device.h"

#include "kernels/cpu/kernels.h"

namespace graphrun {
namespace {

class CpuDevice final : public HostDevice {
 public:
  explicit CpuDevice(int threads) : threads_(threads) {}

  std::string name() const override { return "cpu"; }

  std::unique_ptr<Executable> prepare(const Kernel& kernel) override {
    return std::visit([&](const auto& description) { return cpu::prepare(description, threads_); },
                      kernel);
  }

 private:
  cpu::ThreadPool threads_;
};

}  // namespace

std::shared_ptr<Device> make_cpu_device(int threads) {
  return std::make_shared<CpuDevice>(threads);
}

}  // namespace graphrun
