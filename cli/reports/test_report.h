// What `graphrun test` prints and writes.
#pragma once

#include <string>
#include <vector>

#include "engine/verify/cases/case_runner.h"

namespace graphrun::cli {

struct ReportedCase {
  std::string file;
  std::string name;  // empty for a file as a whole
  CaseResult::Status status;
  std::string message;
  std::string repeat;  // the command that runs a failed case again
  double seconds = 0;
};

class TestReport {
 public:
  explicit TestReport(bool as_json) : as_json_(as_json) {}

  // As text, a case is printed at once.
  void add(ReportedCase reported);
  void finish() const;
  std::string junit_xml() const;

  bool has_failures() const;

 private:
  bool as_json_;
  std::vector<ReportedCase> cases_;
};

}  // namespace graphrun::cli
