#pragma once

#include "engine/graph/primitive.h"
#include "kernels/device/kernel.h"

namespace graphrun {

// One launch, as fusion leaves it. The kernel's buffers are the inputs, then the results.
class KernelNode final : public Primitive {
 public:
  KernelNode(Kernel kernel, Types results, bool updates_last_input)
      : kernel_(std::move(kernel)),
        results_(std::move(results)),
        updates_last_input_(updates_last_input) {}

  const Kernel& kernel() const { return kernel_; }
  // If so, that input is no buffer of the kernel: the first result starts out as a copy of it.
  bool updates_last_input() const { return updates_last_input_; }

  std::string text() const override { return kernel_text(kernel_); }
  Types result_types(const Types&) const override { return results_; }

 private:
  Kernel kernel_;
  Types results_;
  bool updates_last_input_;
};

}  // namespace graphrun
