// graphrun diff
#include "cli/commands.h"
#include "cli/row_report.h"
#include "format/input_file.h"
#include "format/tensor_file.h"

namespace graphrun::cli {
namespace {

class DiffCommand : public Command {
 public:
  Description describe() const override {
    return {"diff", "Compare two tensor files",
            "graphrun diff golden.npz out.npz --atol logits=1e-3"};
  }

  Flags flags() override {
    Flags flags = {{Flag::Kind::Argument, "A", "", "The wanted tensors",
                    [this](const std::string& path) { wanted_path_ = path; }},
                   {Flag::Kind::Argument, "B", "", "The tensors to hold against them",
                    [this](const std::string& path) { gotten_path_ = path; }}};
    report_.add_flags(flags);
    return flags;
  }

  ExitCode run() override {
    const std::string wanted_name = display_name(wanted_path_);
    const NamedTensors wanted = load_archive(wanted_path_);
    const NamedTensors gotten = load_archive(gotten_path_);
    const ComparisonRow pattern{
        .input = wanted_name, .config = display_name(gotten_path_), .baseline = wanted_name};
    report_.add(compare_outputs(gotten, wanted, pattern, report_.row_options()));
    return report_.finish();
  }

 private:
  std::filesystem::path wanted_path_;
  std::filesystem::path gotten_path_;
  RowReport report_;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() {
  return std::make_unique<DiffCommand>();
}

}  // namespace graphrun::cli
