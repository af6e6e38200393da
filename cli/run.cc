// graphrun run
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/graph_folder.h"
#include "cli/json_object.h"
#include "cli/model_options.h"
#include "format/tensor_file.h"

namespace graphrun::cli {
namespace {

std::vector<Named<int64_t>> counters_of(const Stats& stats) {
  return {{"kernels", stats.kernels},
          {"graphs_compiled", stats.graphs_compiled},
          {"cache_hits", stats.cache_hits},
          {"cache_misses", stats.cache_misses},
          {"peak_bytes", stats.peak_bytes}};
}

class RunCommand : public Command {
 public:
  Description describe() const override {
    return {"run", "Run a model, and print or save its outputs",
            "graphrun run model.yaml -i 'x=[[1, 2], [3, 4]]' -i w=w.npy -o out.npz"};
  }

  Flags flags() override {
    Flags flags = model_.flags();
    flags.insert(
        flags.end(),
        {switch_flag("--json", "Print the outputs whole, as JSON", as_json_),
         text_flag("-o", "FILE", "Write the outputs: .npz, .safetensors, .json, or .npy for one",
                   output_path_),
         count_flag("--steps", "Run N times, keeping parameters and queues", 1, steps_),
         text_flag("--save-params", "FILE", "Write the parameters after the last step",
                   parameters_path_),
         switch_flag("--stats", "Report kernels, compilations, the primitive cache and memory",
                     with_stats_),
         text_flag("--save-graphs", "DIR", "Write the graph after each pass, as text and .dot",
                   graph_folder_)});
    return flags;
  }

  ExitCode run() override {
    for (const std::string& path : {output_path_, parameters_path_}) {
      if (!path.empty()) {
        check_tensor_extension(path);
      }
    }
    const std::unique_ptr<Session> session = model_.load_to_run(graph_saver(graph_folder_));
    for (int64_t step = 0; step < steps_; ++step) {
      session->step();
    }
    const NamedTensors outputs = session->outputs();
    if (!output_path_.empty()) {
      save_tensors(output_path_, outputs);
    }
    if (!parameters_path_.empty()) {
      save_tensors(parameters_path_, session->parameters());
    }
    if (output_path_ == "/dev/stdout" || parameters_path_ == "/dev/stdout") {
      return ExitCode::Done;
    }
    if (as_json_) {
      print_json(outputs, session->stats());
    } else {
      print_text(outputs, session->stats());
    }
    return ExitCode::Done;
  }

 private:
  void print_json(const NamedTensors& outputs, const Stats& stats) const {
    JsonObject report;
    report.add_json("outputs", json_tensors(outputs));
    if (with_stats_) {
      JsonObject counters;
      for (const auto& [name, count] : counters_of(stats)) {
        counters.add(name, count);
      }
      report.add_json("stats", counters.json());
    }
    print_line(report.json());
  }

  void print_text(const NamedTensors& outputs, const Stats& stats) const {
    for (const auto& [name, tensor] : outputs) {
      const std::string values = values_text(tensor);
      const bool is_one_line = values.find('\n') == std::string::npos;
      print_line(str(name, ": ", tensor.type(), is_one_line ? " = " : " =\n", values));
    }
    if (with_stats_) {
      print_line("");
      for (const auto& [name, count] : counters_of(stats)) {
        print_line(str(name, ": ", count));
      }
    }
  }

  ModelOptions model_;
  bool as_json_ = false;
  bool with_stats_ = false;
  int64_t steps_ = 1;
  std::string output_path_;
  std::string parameters_path_;
  std::string graph_folder_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
  return std::make_unique<RunCommand>();
}

}  // namespace graphrun::cli
