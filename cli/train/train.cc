// graphrun train
#include "cli/commands.h"
#include "kernels/tensor/error.h"

namespace graphrun::cli {
namespace {

class TrainCommand : public Command {
 public:
  Description describe() const override {
    return {"train", "Fit a model's parameters to data",
            "graphrun train model.yaml -i data.npz -o weights.safetensors"};
  }

  Flags flags() override { return {}; }

  ExitCode run() override { fail("this version has no 'train' yet"); }
};

}  // namespace

std::unique_ptr<Command> make_train_command() {
  return std::make_unique<TrainCommand>();
}

}  // namespace graphrun::cli
