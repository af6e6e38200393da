#include <new>
#include <system_error>

#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/process.h"
#include "kernels/tensor/error.h"

namespace graphrun::cli {
namespace {

ExitCode run_command(std::vector<std::string> arguments) {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {make_run_command, make_test_command, make_compare_command, make_diff_command,
        make_bench_command, make_check_command, make_show_command, make_convert_command,
        make_train_command, make_ops_command, make_devices_command, make_schema_command}) {
    commands.push_back(make());
  }
  Command* command = parse_command_line(commands, std::move(arguments));
  return command != nullptr ? command->run() : ExitCode::Done;
}

ExitCode run_and_report(std::vector<std::string> arguments) {
  try {
    return run_command(std::move(arguments));
  } catch (const Error& error) {
    print_error(error);
    return ExitCode::BadInput;
  } catch (const MachineError& error) {
    print_error(error);
    return ExitCode::MachineCannot;
  } catch (const std::system_error& error) {
    print_error(error);
    return ExitCode::MachineCannot;
  } catch (const std::bad_alloc&) {
    print_note("graphrun: error: out of memory");
    return ExitCode::MachineCannot;
  } catch (const std::exception& error) {
    print_error(Error(str("internal error, a bug in graphrun: ", error.what())));
    return ExitCode::BadInput;
  }
}

}  // namespace
}  // namespace graphrun::cli

int main(int argc, char** argv) {
  graphrun::cli::handle_signals();
  graphrun::cli::enlarge_stack();
  graphrun::cli::tune_allocator();
  return static_cast<int>(graphrun::cli::run_and_report({argv + 1, argv + argc}));
}
