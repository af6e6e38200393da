#include "cli/model_options.h"

#include <algorithm>

#include "cli/console.h"
#include "cli/flags.h"
#include "cli/process.h"
#include "format/arguments.h"
#include "format/model_file.h"
#include "format/unicode.h"

namespace graphrun::cli {
namespace {

constexpr int kMostThreads = 1024;

void bind_dimension(const std::string& text, ModelSettings& settings) {
  const size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    fail("expected NAME=SIZE, not '", text, "'");
  }
  settings.dims[text.substr(0, equals)] = parse_count(text.substr(equals + 1), 0);
}

// `-i a.npy` is clear only if the model has one input.
void name_lone_tensor(std::vector<Named<TensorSpec>>& inputs, const Model& model) {
  const auto lone = std::ranges::find(inputs, "", &Named<TensorSpec>::name);
  if (lone == inputs.end()) {
    return;
  }
  if (model.inputs.size() != 1 || inputs.size() != 1) {
    fail("a file after -i holds one tensor with no name; say which input it is: -i NAME=FILE");
  }
  lone->name = model.inputs.front().name;
}

}  // namespace

void ExecutionOptions::add_flags(Flags& flags) {
  flags.push_back({Flag::Kind::Option, "--mode", "graph|pynative",
                   "Compile the whole model, or run each operator as it is reached",
                   [this](const std::string& text) { mode = parse_mode(text); }});
  flags.push_back({Flag::Kind::Option, "--graph-kernel", "on|off", "Fuse across operators",
                   [this](const std::string& text) { fusion = parse_on_off(text); }});
  flags.push_back({Flag::Kind::Option, "--threads", "N",
                   "Default: the cores that this process may use", [this](const std::string& text) {
                     device_options.threads = static_cast<int>(parse_count(text, 1, kMostThreads));
                   }});
  flags.push_back(
      {Flag::Kind::Option, "--max-memory", "SIZE", "The most memory for tensors, such as 512M",
       [this](const std::string& text) { device_options.max_memory = parse_size(text); }});
  flags.push_back({Flag::Kind::Option, "--timeout", "SECONDS", "Give up after this long",
                   [this](const std::string& text) { timeout = parse_seconds(text); }});
}

std::shared_ptr<Device> ExecutionOptions::open(const std::string& device) const {
  if (device_options.max_memory > 0 && !names_gpu(device)) {
    set_host_memory_limit(device_options.max_memory);
  }
  return open_device(device, device_options);
}

Flags ModelOptions::flags() {
  Flags flags = {
      {Flag::Kind::Argument, "MODEL", "", "A .yaml, .yml or .json file, or - for stdin",
       [this](const std::string& text) { path = text; }},
      list_flag(
          "-i,--input", "NAME=SOURCE",
          "An input: x=[1,2], x=a.npy, x=a.npz:key or x=float16[2,3]:normal; or a file of inputs",
          input_arguments),
      switch_flag("--random-inputs", "Fill the inputs that are not given", settings.random_inputs),
      {Flag::Kind::Option, "--dim", "NAME=SIZE", "Bind a symbol for generated inputs",
       [this](const std::string& text) { bind_dimension(text, settings); }},
      {Flag::Kind::Option, "--seed", "N", "The seed of all random values (default 0)",
       [this](const std::string& text) { settings.seed = parse_count(text, 0); }},
      list_flag("--set", "NAME=VALUE", "Override a constant", constant_arguments),
      {Flag::Kind::Option, "--weights", "FILE",
       "Override the weights: .safetensors, its index, or .npz",
       [this](const std::string& text) { settings.weights = text; }},
      text_flag("--device", "cpu|cuda|ref", "Where to run (default cpu)", device),
  };
  execution.add_flags(flags);
  return flags;
}

LoadedModel ModelOptions::load(Observers observers) const {
  SessionOptions options{.mode = execution.mode.value_or(Mode::Graph),
                         .fusion = execution.fusion.value_or(true),
                         .settings = settings,
                         .observers = std::move(observers)};
  options.observers.on_message = print_note;
  options.settings.constants = parse_constant_arguments(constant_arguments);
  if (execution.timeout) {
    options.deadline = std::chrono::steady_clock::now() + *execution.timeout;
    end_process_after(*execution.timeout);
  }
  LoadedModel loaded{load_model(path)};
  std::shared_ptr<Device> opened = execution.open(device);
  loaded.inputs = parse_input_arguments(input_arguments);
  name_lone_tensor(loaded.inputs, *loaded.model);
  loaded.session = std::make_unique<Session>(loaded.model, std::move(opened), std::move(options));
  return loaded;
}

std::unique_ptr<Session> ModelOptions::load_to_run(Observers observers) const {
  LoadedModel loaded = load(std::move(observers));
  if (loaded.model->output_names.empty()) {
    fail_at(loaded.model->span, "a model that is run needs 'outputs'");
  }
  loaded.session->set_inputs(loaded.inputs);
  return std::move(loaded.session);
}

bool names_gpu(const std::string& device) {
  const std::string kind = lower_case(device.substr(0, device.find(':')));
  return kind == "cuda" || kind == "gpu";
}

}  // namespace graphrun::cli
