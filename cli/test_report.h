// What `graphrun test` prints.
#pragma once

#include <string>
#include <vector>

#include "engine/verify/case_runner.h"

namespace graphrun::cli {

class TestReport {
 public:
  explicit TestReport(bool as_json) : as_json_(as_json) {}

  // As text, a case is printed at once. The name is empty for a file as a whole.
  void add(const std::string& file, const std::string& name, const CaseResult& result);
  void finish() const;

  bool has_failures() const { return failed_ > 0; }

 private:
  bool as_json_;
  int64_t passed_ = 0;
  int64_t failed_ = 0;
  int64_t skipped_ = 0;
  std::vector<std::string> json_cases_;
};

}  // namespace graphrun::cli
