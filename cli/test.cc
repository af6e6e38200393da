// graphrun test
#include <algorithm>
#include <map>

#include "cli/commands.h"
#include "cli/flags.h"
#include "cli/model_options.h"
#include "cli/test_report.h"
#include "engine/verify/discovery.h"

namespace graphrun::cli {
namespace {

Flag tolerance_flag(const std::string& name, std::string help, ToleranceSetting& setting) {
  return {Flag::Kind::Option, name, "[NAME=]VALUE", std::move(help),
          [&setting](const std::string& text) {
            const size_t equals = text.rfind('=');
            if (equals == std::string::npos) {
              setting.for_all = parse_non_negative(text);
            } else {
              setting.by_output[text.substr(0, equals)] =
                  parse_non_negative(text.substr(equals + 1));
            }
          }};
}

class TestCommand : public Command {
 public:
  Description describe() const override {
    return {"test", "Run the test cases in files and folders",
            "graphrun test models testdata --device cpu,ref -k softmax"};
  }

  Flags flags() override {
    Flags flags = {
        {Flag::Kind::Arguments, "PATH", "", "Models, suites, and folders of them",
         [this](const std::string& path) { paths_.emplace_back(path); }},
        {Flag::Kind::Option, "--device", "LIST", "The devices, with commas between (default cpu)",
         [this](const std::string& text) {
           std::ranges::copy(split_at_commas(text), std::back_inserter(device_names_));
         }},
        text_flag("-k", "TEXT", "Only the cases whose name or file has this text", filter_),
        switch_flag("--update", "Rewrite the goldens that are missing or fail", updates_goldens_),
        tolerance_flag("--rtol", "Override the relative tolerance", tolerances_.rtol),
        tolerance_flag("--atol", "Override the absolute tolerance", tolerances_.atol),
        switch_flag("--json", "Print the results as JSON", as_json_),
    };
    execution_.add_flags(flags);
    return flags;
  }

  ExitCode run() override {
    const TestOptions options = test_options();
    // A missing device ends the run; it is not a failure of each case.
    std::ranges::for_each(options.devices, options.open_device);
    TestReport report(as_json_);
    bool has_broken_file = false;
    for (const TestFile& file : selected_files()) {
      if (!file.error.empty()) {
        has_broken_file = true;
        report.add(file.name, "", {CaseResult::Status::Failed, file.error});
      } else if (file.cases.empty()) {
        report.add(file.name, "", {CaseResult::Status::Skipped, "it has no tests"});
      }
      for (const TestCase& test : file.cases) {
        report.add(file.name, test.name, run_case(test, options));
      }
    }
    report.finish();
    if (has_broken_file) {
      return ExitCode::BadInput;
    }
    return report.has_failures() ? ExitCode::Mismatch : ExitCode::Done;
  }

 private:
  TestOptions test_options() {
    TestOptions options{.open_device = [this](const std::string& name) { return device(name); },
                        .mode = execution_.mode,
                        .fusion = execution_.fusion,
                        .tolerances = tolerances_,
                        .updates_goldens = updates_goldens_};
    if (!device_names_.empty()) {
      options.devices = device_names_;
    }
    options.timeout = execution_.timeout.value_or(options.timeout);
    return options;
  }

  // Opened once for all cases.
  std::shared_ptr<Device> device(const std::string& name) {
    std::shared_ptr<Device>& device = devices_[name];
    if (!device) {
      device = execution_.open(name);
    }
    return device;
  }

  bool is_wanted(const std::string& name) const { return name.find(filter_) != std::string::npos; }

  std::vector<TestFile> selected_files() const {
    std::vector<TestFile> selected;
    bool has_work = false;
    for (TestFile& file : find_test_files(paths_)) {
      if (!is_wanted(file.name)) {
        std::erase_if(file.cases, [this](const TestCase& test) { return !is_wanted(test.name); });
      }
      const bool is_work = !file.cases.empty() || !file.error.empty();
      has_work = has_work || is_work;
      if (is_work || is_wanted(file.name)) {
        selected.push_back(std::move(file));
      }
    }
    if (!has_work) {
      fail("no test case was found", filter_.empty() ? "; cases go under the key 'tests'"
                                                     : str(" with '", filter_, "' in its name"));
    }
    return selected;
  }

  std::vector<std::filesystem::path> paths_;
  std::vector<std::string> device_names_;
  std::string filter_;
  Tolerances tolerances_;
  ExecutionOptions execution_;
  bool updates_goldens_ = false;
  bool as_json_ = false;
  std::map<std::string, std::shared_ptr<Device>> devices_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() {
  return std::make_unique<TestCommand>();
}

}  // namespace graphrun::cli
