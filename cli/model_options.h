// The options that the commands which run a model share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "engine/session.h"
#include "kernels/devices.h"

namespace graphrun::cli {

// How to run, whichever model it is.
struct ExecutionOptions {
  std::optional<Mode> mode;
  std::optional<bool> fusion;
  std::optional<std::chrono::steady_clock::duration> timeout;
  DeviceOptions device_options;

  void add_flags(Flags& flags);
  // --max-memory limits the host for a device that computes in host memory.
  std::shared_ptr<Device> open(const std::string& device) const;
};

// A session, and the inputs that the command line gives it.
struct LoadedModel {
  std::shared_ptr<const Model> model;
  std::unique_ptr<Session> session;
  std::vector<Named<TensorSpec>> inputs;
};

// One model, with its inputs and its device.
struct ModelOptions {
  std::string path;
  std::string device = "cpu";
  std::vector<std::string> input_arguments;
  std::vector<std::string> constant_arguments;
  ModelSettings settings;
  ExecutionOptions execution;

  Flags flags();
  // Starts the clock of --timeout. Messages go to stderr.
  LoadedModel load(Observers observers = {}) const;
  // The same, with the inputs bound.
  std::unique_ptr<Session> load_to_run(Observers observers = {}) const;
};

bool names_gpu(const std::string& device);

}  // namespace graphrun::cli
