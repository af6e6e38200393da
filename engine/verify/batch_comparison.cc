#include "engine/verify/batch_comparison.h"

#include <algorithm>

#include "engine/verify/model_cut.h"
#include "engine/verify/reproducer.h"
#include "format/input_file.h"
#include "format/model_file.h"
#include "format/tensor_file.h"

namespace graphrun {
namespace {

// For one input and configuration. Each search compiles the model many times.
constexpr int kMostOutputsSearched = 4;

struct TimedOutputs {
  NamedTensors tensors;
  double ms = 0;
};

// One configuration of one model. It keeps its session, and so compiles once for many inputs.
class Contestant {
 public:
  Contestant(const Configuration& configuration, std::shared_ptr<const Model> model,
             const CompareOptions& options)
      : configuration_(configuration), options_(options), model_(std::move(model)) {}

  const Configuration& configuration() const { return configuration_; }

  SessionMaker sessions() const {
    SessionOptions options{.mode = configuration_.mode,
                           .fusion = configuration_.fusion,
                           .settings = options_.settings,
                           .deadline = options_.deadline};
    options.settings.dims.clear();
    if (!configuration_.weights.empty()) {
      options.settings.weights = configuration_.weights;
    }
    return {options_.open_device(configuration_), options};
  }

  const Model& model() {
    if (!model_) {
      model_ = load_model(configuration_.model);
    }
    return *model_;
  }

  // `name` is that of the file that the inputs came from.
  TimedOutputs run(const NamedTensors& inputs, const std::filesystem::path& name) {
    if (configuration_.is_stored()) {
      return {load_archive(stored_file(name))};
    }
    start_afresh(inputs);
    if (configuration_.mode == Mode::Graph) {
      session_->compile();
    }
    const auto start = std::chrono::steady_clock::now();
    session_->step();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    return {session_->outputs(), time.count()};
  }

  int64_t graphs_compiled() const {
    return earlier_graphs_ + (session_ ? session_->stats().graphs_compiled : 0);
  }

 private:
  void start_afresh(const NamedTensors& inputs) {
    const std::vector<Named<TensorSpec>> given = inputs_for(model(), inputs);
    std::vector<Shape> shapes;
    for (const Named<Tensor>& input : inputs) {
      shapes.push_back(input.value.shape());
    }
    if (session_ && (shapes == shapes_ || !has_state_sized_by_inputs(*model_))) {
      session_->set_inputs(given);
      session_->reset();
      return;
    }
    // A session is kept only once its state is whole.
    std::unique_ptr<Session> fresh = sessions().open(model_);
    fresh->set_inputs(given);
    earlier_graphs_ = graphs_compiled();
    session_ = std::move(fresh);
    shapes_ = std::move(shapes);
  }

  std::filesystem::path stored_file(const std::filesystem::path& name) const {
    const std::filesystem::path& place = configuration_.stored_outputs;
    if (!std::filesystem::is_directory(place)) {
      return place;
    }
    std::filesystem::path file = place / name.filename();
    for (const char* extension : {".npz", ".safetensors", ".npy", ".json"}) {
      if (!std::filesystem::exists(file)) {
        file.replace_extension(extension);
      }
    }
    if (!std::filesystem::exists(file)) {
      fail("'", place.string(), "' holds no outputs named ", name.stem().string(),
           ".npz, .safetensors, .npy or .json");
    }
    return file;
  }

  const Configuration& configuration_;
  const CompareOptions& options_;
  std::shared_ptr<const Model> model_;  // null until the configuration's own is loaded
  std::unique_ptr<Session> session_;
  std::vector<Shape> shapes_;  // of the inputs that the session began with
  int64_t earlier_graphs_ = 0;
};

class ModelComparison {
 public:
  ModelComparison(const std::filesystem::path& path, const CompareOptions& options,
                  CompareTotals& totals)
      : path_(path), model_(load_model(path)), options_(options), totals_(totals) {
    contestants_.reserve(options.configurations.size());
    for (const Configuration& configuration : options.configurations) {
      contestants_.emplace_back(configuration, configuration.model.empty() ? model_ : nullptr,
                                options);
    }
  }

  ComparisonRows compare(const InputSet& set) {
    ComparisonRow pattern{.model = display_name(path_), .input = set.label};
    const std::filesystem::path name = set.name.empty() ? path_ : set.name;
    NamedTensors inputs;
    TimedOutputs wanted;
    try {
      inputs = inputs_of(set);
      pattern.config = contestants_[0].configuration().label();
      wanted = contestants_[0].run(inputs, name);
    } catch (const std::exception&) {
      return {failure_row(pattern)};
    }
    pattern.baseline = pattern.config;
    pattern.baseline_ms = wanted.ms;
    ComparisonRows rows;
    for (Contestant& candidate : std::span(contestants_).subspan(1)) {
      pattern.config = candidate.configuration().label();
      const size_t first = rows.size();
      try {
        const TimedOutputs gotten = candidate.run(inputs, name);
        pattern.ms = gotten.ms;
        std::ranges::move(compare_outputs(gotten.tensors, wanted.tensors, pattern, options_.rows),
                          std::back_inserter(rows));
        look_inside(candidate, inputs, pattern, rows, first);
      } catch (const std::exception&) {
        rows.push_back(failure_row(pattern));
      }
      pattern.ms = 0;
    }
    return rows;
  }

  int64_t graphs_compiled() const {
    int64_t count = 0;
    for (const Contestant& contestant : contestants_) {
      count += contestant.graphs_compiled();
    }
    return count;
  }

 private:
  NamedTensors inputs_of(const InputSet& set) const {
    std::vector<Named<TensorSpec>> given = options_.given;
    if (!set.file.empty()) {
      std::ranges::move(load_tensor_specs(set.file), std::back_inserter(given));
    }
    name_lone_input(given, *model_);
    ModelSettings settings = options_.settings;
    settings.dims = set.dims;
    settings.seed = set.seed;
    return make_inputs(*model_, given, settings, options_.open_device({"ref"}));
  }

  // Searches, reduces and lists layers for the rows from `first` on.
  void look_inside(Contestant& candidate, const NamedTensors& inputs, const ComparisonRow& pattern,
                   ComparisonRows& rows, size_t first) {
    const Configuration& one = contestants_[0].configuration();
    const Configuration& other = candidate.configuration();
    if (one.is_stored() || other.is_stored() || one.model != other.model) {
      return;
    }
    int differing = 0;
    for (ComparisonRow& row : std::span(rows).subspan(first)) {
      if (!row.comparison.agrees() && ++differing <= kMostOutputsSearched && options_.searches) {
        row.diverged_at = search(candidate, inputs, row);
      }
    }
    const bool is_sample = sampled_.emplace(pattern.config, differing > 0).second;
    if (options_.layers == CompareOptions::Layers::All ||
        (options_.layers == CompareOptions::Layers::Sample && is_sample)) {
      for (LayerComparison& layer :
           compare_layers(candidate.model(), inputs, contest_for(candidate, ""))) {
        ComparisonRow& row = rows.emplace_back(pattern);
        row.output = std::move(layer.name);
        row.statement = std::move(layer.statement);
        row.comparison = std::move(layer.comparison);
        row.verdict = row.comparison.agrees() ? ComparisonRow::Verdict::Agrees
                                              : ComparisonRow::Verdict::Differs;
      }
    }
  }

  Contest contest_for(const Contestant& candidate, const std::string& output) const {
    return {contestants_[0].sessions(), candidate.sessions(),
            options_.rows.tolerances.for_output(output)};
  }

  // Follows this output alone, unless its fault needs the others beside it.
  std::string search(Contestant& candidate, const NamedTensors& inputs, const ComparisonRow& row) {
    const Contest contest = contest_for(candidate, row.output);
    const Model& model = candidate.model();
    std::optional<Divergence> divergence =
        find_divergence(select_outputs(model, {row.output}, model.inputs), inputs, contest);
    if (!divergence) {
      divergence = find_divergence(model, inputs, contest);
    }
    if (!divergence) {
      return "";
    }
    if (!options_.reduced_path.empty() && !totals_.reduced_statements) {
      const Reduction reduction = reduce(*divergence, contest);
      save_as_test(
          options_.reduced_path, reduction, contest,
          str(row.config, " disagrees with ", row.baseline, " at ", divergence->description()));
      totals_.reduced_statements = reduction.model.main.body.size();
    }
    return divergence->description();
  }

  std::filesystem::path path_;
  std::shared_ptr<const Model> model_;
  const CompareOptions& options_;
  CompareTotals& totals_;
  std::vector<Contestant> contestants_;
  std::set<std::pair<std::string, bool>> sampled_;  // a configuration, and whether it differed
};

}  // namespace

CompareTotals compare_models(const std::vector<std::filesystem::path>& paths,
                             const CompareOptions& options,
                             const std::function<void(const ComparisonRows&)>& take) {
  CompareTotals totals;
  const int64_t input_count = options.sweep.count();
  for (const std::filesystem::path& path : paths) {
    std::optional<ModelComparison> comparison;
    try {
      comparison.emplace(path, options, totals);
    } catch (const std::exception&) {
      take({failure_row({.model = display_name(path)})});
      continue;
    }
    for (int64_t index = 0; index < input_count; ++index) {
      take(comparison->compare(options.sweep.at(index)));
      if (options.deadline && std::chrono::steady_clock::now() > *options.deadline) {
        throw MachineError("timed out: the comparison took longer than --timeout allows");
      }
    }
    totals.graphs_compiled += comparison->graphs_compiled();
  }
  return totals;
}

}  // namespace graphrun
