// Runs the built program, as a shell would.
#pragma once

#include <sys/wait.h>

#include <string>

#include "format/document/document.h"
#include "format/testing/scratch_folder.h"

namespace graphrun::cli {

struct Outcome {
  int code;
  std::string out;
  std::string err;

  DataNode json() const { return parse_document(out, "stdout.json"); }
};

// A fixture: each test has a folder of its own, with `graphrun` on the PATH.
class Shell : public ScratchFolder {
 public:
  Outcome sh(const std::string& command) const {
    const ScratchFolder streams;
    const std::string script = streams.write("script", command);
    const std::string line =
        str("cd '", path().string(), "' && PATH='" GRAPHRUN_PROGRAM_DIR "':\"$PATH\" bash '",
            script, "' </dev/null >'", script, ".out' 2>'", script, ".err'");
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), streams.read("script.out"), streams.read("script.err")};
  }

  // The command must succeed.
  std::string output_of(const std::string& command) const {
    const Outcome outcome = sh(command);
    INFO(command << "\n" << outcome.out << outcome.err);
    REQUIRE(outcome.code == 0);
    return outcome.out;
  }

  void check_fails(const std::string& command, int code, const std::string& message) const {
    const Outcome outcome = sh(command);
    INFO(command);
    CHECK(outcome.code == code);
    CHECK_THAT(outcome.out + outcome.err, mentions(message));
  }
};

inline constexpr const char* kScaleModel = R"(
constants: {gain: 2}
inputs:
  x: float32[N]
nodes:
  - y = x * gain + 1
outputs: [y]
)";

inline constexpr const char* kEndlessModel = R"(
inputs: {x: 1.0}
nodes:
  - {while: x > 0, do: [x = x * 1]}
outputs: [x]
)";

}  // namespace graphrun::cli
