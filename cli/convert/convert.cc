// graphrun convert
#include "cli/commands.h"
#include "kernels/tensor/error.h"

namespace graphrun::cli {
namespace {

class ConvertCommand : public Command {
 public:
  Description describe() const override {
    return {"convert", "Turn a model or a tensor file into another format",
            "graphrun convert model.onnx -o model.yaml"};
  }

  Flags flags() override { return {}; }

  ExitCode run() override { fail("this version has no 'convert' yet"); }
};

}  // namespace

std::unique_ptr<Command> make_convert_command() {
  return std::make_unique<ConvertCommand>();
}

}  // namespace graphrun::cli
