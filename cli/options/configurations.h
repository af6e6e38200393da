// The flags of `compare` that say in which ways a model runs.
#pragma once

#include <string>
#include <vector>

#include "cli/options/command.h"
#include "engine/session/configuration.h"

namespace graphrun::cli {

class ConfigurationFlags {
 public:
  void add_flags(Flags& flags);
  // At least two. The first is the baseline.
  std::vector<Configuration> configurations() const;

 private:
  std::vector<Configuration> product() const;
  Configuration parse(const std::string& text) const;

  std::vector<std::string> written_;
  std::vector<std::string> devices_;
  std::vector<Mode> modes_;
  std::vector<bool> fusions_;
};

}  // namespace graphrun::cli
