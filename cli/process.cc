#include "cli/process.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <string_view>

#include "cli/command.h"
#include "format/output_file.h"

namespace graphrun::cli {
namespace {

[[noreturn]] void leave(ExitCode code, std::string_view message = "") {
  discard_unfinished_output();
  if (!message.empty()) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  }
  _exit(static_cast<int>(code));
}

void die_cleanly(int signal) {
  discard_unfinished_output();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, [](int) { leave(ExitCode::Interrupted); });
  std::signal(SIGPIPE, [](int) { leave(ExitCode::ClosedPipe); });
  for (int signal : {SIGTERM, SIGHUP}) {
    // What nohup ignores stays ignored.
    if (std::signal(signal, die_cleanly) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
  // A write past `ulimit -f` then fails as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

void enlarge_stack() {
  // Linux keeps 128 MiB free below the stack of a running process.
  constexpr rlim_t kStackBytes = 120 << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < kStackBytes) {
    limit.rlim_cur = std::min(kStackBytes, limit.rlim_max);
    setrlimit(RLIMIT_STACK, &limit);
  }
}

void end_process_after(std::chrono::steady_clock::duration timeout) {
  std::signal(SIGALRM, [](int) {
    leave(ExitCode::MachineCannot,
          "graphrun: error: timeout: it ran longer than --timeout allows\n");
  });
  alarm(std::chrono::ceil<std::chrono::seconds>(timeout).count() + 1);
}

}  // namespace graphrun::cli
