// The man page and shell completions, made from the commands' own flags.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/options/command.h"

namespace graphrun::cli {

using Commands = std::vector<std::unique_ptr<Command>>;

std::string man_page(const Commands& commands, const std::string& version);

// For "bash" or "zsh".
std::string completion_script(const Commands& commands, const std::string& shell);

}  // namespace graphrun::cli
