#include "kernels/testing/emulator/host_compiler.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <sstream>
#include <utility>

#include "kernels/support/host_limits.h"
#include "kernels/testing/emulator/calls.h"

namespace graphrun::cuda::emulator {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFlags =
    "-std=c++17 -O0 -w -pipe -fPIC -fvisibility=hidden -fno-exceptions -ffp-contract=off "
    "-fsanitize=thread,bounds,signed-integer-overflow --param tsan-instrument-func-entry-exit=0";
constexpr int64_t kLargestBatch = 200;

struct Definition {
  HostFunction* function;
  std::string text;
};

struct Batch {
  std::string prelude;
  std::vector<Definition> definitions;
};

std::map<std::string, HostFunction> functions_by_fingerprint;
std::map<std::string, std::vector<Definition>> waiting_by_prelude;

std::string between(const std::string& text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before) + before.size();
  return text.substr(start, text.find(after, start) - start);
}

// Gives every function the same type.
std::string entry_point(const HostFunction& function) {
  std::vector<std::string> arguments(function.parameter_count);
  for (size_t number = 0; number < arguments.size(); ++number) {
    arguments[number] = str("words[", number, "]");
  }
  return str("extern \"C\" EXPORTED UNCHECKED void enter_", function.name, "(const Word* words) { ",
             function.name, "(", join(arguments), "); }\n");
}

std::string quoted_path(const fs::path& path) {
  return str("'", path.string(), "'");
}

void* build_library(const std::string& source) {
  std::string name = (fs::temp_directory_path() / "graphrun-emulator-XXXXXX").string();
  require(mkdtemp(name.data()) != nullptr, "cannot create ", name);
  const fs::path folder = name;
  std::ofstream(folder / "kernels.cc") << source;
  const std::string compiler = quoted_path(GRAPHRUN_HOST_GCC);
  const std::string command = str("cd ", quoted_path(folder), " && (", compiler, " ", kFlags, " -I",
                                  quoted_path(GRAPHRUN_SOURCE_DIR), " -c kernels.cc && ", compiler,
                                  " -shared -nostdlib kernels.o -lm -o kernels.so) 2>log");
  const bool is_built = std::system(command.c_str()) == 0;
  void* library = is_built ? dlopen((folder / "kernels.so").c_str(), RTLD_NOW) : nullptr;
  std::ostringstream log;
  log << std::ifstream(folder / "log").rdbuf();
  fs::remove_all(folder);
  require(is_built, "the host compiler failed:\n", log.str());
  require(library != nullptr,
          "cannot load compiled kernels: ", library == nullptr ? dlerror() : "");
  return library;
}

void compile(const Batch& batch) {
  std::string source = str("#include \"kernels/testing/emulator/builtins.cuh\"\n", batch.prelude);
  for (const Definition& definition : batch.definitions) {
    source += definition.text + entry_point(*definition.function);
  }
  void* library = build_library(source);
  for (const Definition& definition : batch.definitions) {
    HostFunction& function = *definition.function;
    void* entry = dlsym(library, str("enter_", function.name).c_str());
    function.entry = reinterpret_cast<decltype(function.entry)>(entry);
    function.linkage = static_cast<Linkage*>(dlsym(library, "linkage"));
  }
}

std::vector<Batch> take_batches() {
  std::vector<Batch> batches;
  for (auto& [prelude, definitions] : std::exchange(waiting_by_prelude, {})) {
    for (size_t number = 0; number < definitions.size(); ++number) {
      if (number % kLargestBatch == 0) {
        batches.push_back({prelude});
      }
      batches.back().definitions.push_back(std::move(definitions[number]));
    }
  }
  return batches;
}

}  // namespace

HostFunction* register_source(const std::string& source) {
  const auto [entry, is_new] = functions_by_fingerprint.try_emplace(fingerprint(source));
  HostFunction& function = entry->second;
  if (is_new) {
    const size_t start = source.find("extern \"C\" __global__");
    require(start != std::string::npos, "a module without a function");
    const std::string text = source.substr(start);
    function.name = between(text, ") ", "(");
    function.most_threads = std::stoi(between(text, "__launch_bounds__(", ")"));
    const std::string parameters = between(text, "(\n    ", ") {");
    function.parameter_count =
        parameters.empty() ? 0 : static_cast<int>(std::ranges::count(parameters, ',')) + 1;
    waiting_by_prelude[source.substr(0, start)].push_back({&function, text});
  }
  return &function;
}

void compile_registered() {
  const std::vector<Batch> batches = take_batches();
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t number = next++; number < batches.size(); number = next++) {
      compile(batches[number]);
    }
  };
  std::vector<std::future<void>> workers(std::min<size_t>(usable_cores(), batches.size()));
  std::ranges::generate(workers, [&] { return std::async(work); });
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

void compile_ahead(std::span<const Function> functions) {
  for (const Function& function : functions) {
    register_source(translation_unit({&function, 1}));
  }
  compile_registered();
}

}  // namespace graphrun::cuda::emulator
