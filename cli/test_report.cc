#include "cli/test_report.h"

#include "cli/console.h"
#include "cli/json_object.h"

namespace graphrun::cli {

void TestReport::add(const std::string& file, const std::string& name, const CaseResult& result) {
  std::string status;
  std::string label;
  switch (result.status) {
    case CaseResult::Status::Passed:
      ++passed_;
      status = "passed";
      label = coloured("ok  ", Colour::Green);
      break;
    case CaseResult::Status::Failed:
      ++failed_;
      status = "failed";
      label = coloured("FAIL", Colour::Red);
      break;
    case CaseResult::Status::Skipped:
      ++skipped_;
      status = "skipped";
      label = coloured("skip", Colour::Yellow);
      break;
  }
  if (as_json_) {
    JsonObject row;
    row.add_text("file", file);
    row.add_text("name", name);
    row.add_text("status", status);
    row.add_text("message", result.message);
    json_cases_.push_back(row.json());
    return;
  }
  print_line(str(label, "  ", file, name.empty() ? "" : ": ", name));
  if (!result.message.empty()) {
    print_line(indented(result.message, "      "));
  }
}

void TestReport::finish() const {
  if (as_json_) {
    JsonObject report;
    report.add("passed", passed_);
    report.add("failed", failed_);
    report.add("skipped", skipped_);
    report.add_json("cases", json_list(json_cases_));
    print_line(report.json());
    return;
  }
  print_line(str(passed_, " passed, ", failed_, " failed",
                 skipped_ > 0 ? str(", ", skipped_, " skipped") : ""));
}

}  // namespace graphrun::cli
