#pragma once

#include <memory>
#include <vector>

#include "cli/options/command.h"

namespace graphrun::cli {

// Gives the chosen command its flags, and returns it. Returns null if it has printed the help or
// the version instead. Throws Error for a wrong command line.
Command* parse_command_line(const std::vector<std::unique_ptr<Command>>& commands,
                            std::vector<std::string> arguments);

}  // namespace graphrun::cli
