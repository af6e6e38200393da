#include "kernels/cpu/fused.h"

#include "kernels/cpu/cpu_device.h"
#include "kernels/sample_kernels.h"
#include "kernels/tensor/testing.h"

namespace graphrun {
namespace {

// Runs a program as four rectangles, in an order in which a stray store would not be mended.
class QuarteringDevice final : public HostDevice {
 public:
  std::string name() const override { return "quarters"; }

  std::unique_ptr<Executable> prepare(const Kernel& kernel) override {
    const auto& program = std::get<Program>(kernel);
    const std::array rows = {int64_t{0}, program.axes[0].size / 3, program.axes[0].size};
    const std::array columns = {int64_t{0}, program.axes[1].size / 3, program.axes[1].size};
    return cpu::executable_of([=, block = cpu::BlockProgram(program)](cpu::Buffers buffers) {
      const Buffer scratch = allocate_host(block.scratch_bytes());
      for (int row : {1, 0}) {
        for (int column : {1, 0}) {
          block.run(buffers, rows[row], rows[row + 1] - rows[row], columns[column],
                    columns[column + 1] - columns[column], scratch.get());
        }
      }
    });
  }
};

bool is_block(const Program& program) {
  const auto reduces = [](const Step& step) {
    return std::holds_alternative<step::Reduce>(step.action);
  };
  return program.axes.size() == 2 && std::ranges::none_of(program.axes, &Axis::is_reduced) &&
         std::ranges::none_of(program.steps, reduces);
}

TEST_CASE("a block program agrees with ref, however it is cut") {
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    const Sample sample = random_program(seed);
    if (is_block(std::get<Program>(sample.kernel))) {
      for_each_instruction_set([&] {
        INFO(cpu_instruction_set() << ", seed " << seed);
        QuarteringDevice device;
        REQUIRE_THAT(difference_from_ref(device, sample), is_blank());
      });
    }
  }
}

}  // namespace
}  // namespace graphrun
