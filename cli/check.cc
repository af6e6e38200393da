// graphrun check
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/graph_folder.h"
#include "cli/model_options.h"
#include "format/input_file.h"
#include "format/output_file.h"

namespace graphrun::cli {
namespace {

class CheckCommand : public Command {
 public:
  Description describe() const override {
    return {"check", "Report a model's errors without running it",
            "graphrun check model.yaml --device cuda --arch sm_90 --save-graphs kernels"};
  }

  Flags flags() override {
    Flags flags = model_.flags();
    flags.insert(
        flags.end(),
        {text_flag("--arch", "ARCH", "With --device cuda, the GPU to compile for (default sm_90)",
                   architecture_),
         text_flag("--save-graphs", "DIR", "Write the graph after each pass, and the .cu sources",
                   graph_folder_)});
    return flags;
  }

  ExitCode run() override {
    Observers observers = graph_saver(graph_folder_);
    std::vector<Kernel> kernels;
    const bool is_for_gpu = names_gpu(model_.device);
    if (is_for_gpu) {
      // Every device is given the same kernels, so they can be collected with no GPU at hand.
      model_.device = "cpu";
      observers.on_kernel = [&](const Kernel& kernel) { kernels.push_back(kernel); };
    }
    const LoadedModel loaded = model_.load(std::move(observers));
    const std::optional<std::vector<Named<TensorType>>> outputs =
        loaded.session->check(loaded.inputs);
    std::string verdict = str(display_name(model_.path), ": ok");
    if (is_for_gpu) {
      if (!outputs) {
        fail("no kernel can be compiled without the inputs' types; give them with -i");
      }
      compile_for_gpu(kernels);
      verdict += str(", ", counted(kernels.size(), "kernel"), " compiled for ", architecture_);
    }
    print_line(verdict);
    for (const auto& [name, type] : outputs.value_or(std::vector<Named<TensorType>>{})) {
      print_line(str("  ", name, ": ", type));
    }
    return ExitCode::Done;
  }

 private:
  void compile_for_gpu(const std::vector<Kernel>& kernels) const {
    const std::filesystem::path folder = graph_folder_;
    int number = 0;
    for (const Kernel& kernel : kernels) {
      const std::string source = compile_for_cuda(kernel, architecture_);
      if (!folder.empty() && !source.empty()) {
        make_folder(folder);
        write_file(folder / (numbered_name(number, "kernel") + ".cu"), source);
      }
      ++number;
    }
  }

  ModelOptions model_;
  std::string architecture_ = "sm_90";
  std::string graph_folder_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() {
  return std::make_unique<CheckCommand>();
}

}  // namespace graphrun::cli
