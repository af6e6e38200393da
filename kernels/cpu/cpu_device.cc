#include "kernels/cpu/cpu_device.h"

#include <hwy/targets.h>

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

// Holds one instruction set in force for as long as it lives.
class ForcedTarget {
 public:
  explicit ForcedTarget(int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
  ForcedTarget(const ForcedTarget&) = delete;
  ForcedTarget& operator=(const ForcedTarget&) = delete;
};

}  // namespace

std::shared_ptr<Device> make_cpu_device(int threads) {
  return std::make_shared<CpuDevice>(threads);
}

std::string cpu_instruction_set() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void for_each_instruction_set(const std::function<void()>& work) {
  for (int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const ForcedTarget forced(target);
    work();
  }
}

}  // namespace graphrun
