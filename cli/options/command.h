// What a command tells the command-line parser about itself.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/process/exit_code.h"

namespace graphrun::cli {

struct Flag {
  enum class Kind : uint8_t { Switch, Option, Argument, OptionalArgument, Arguments };

  Kind kind;
  std::string names;       // "-o,--out", or "MODEL"
  std::string value_name;  // of an Option, in the help
  std::string help;
  // Called for each time that it is given, in order. An Error that it throws gets the flag's name.
  std::function<void(const std::string& value)> take;
};

using Flags = std::vector<Flag>;

class Command {
 public:
  struct Description {
    std::string name;
    std::string summary;
    std::string example;
  };

  virtual ~Command() = default;

  virtual Description describe() const = 0;
  // They write to this object.
  virtual Flags flags() = 0;
  virtual ExitCode run() = 0;
};

}  // namespace graphrun::cli
