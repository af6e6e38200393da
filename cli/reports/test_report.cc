#include "cli/reports/test_report.h"

#include <algorithm>
#include <span>

#include "cli/process/console.h"
#include "cli/process/escaping.h"
#include "cli/reports/json_object.h"

namespace graphrun::cli {
namespace {

using Status = CaseResult::Status;

struct StatusWords {
  const char* word;
  const char* label;
  Colour colour;
};

StatusWords words_for(Status status) {
  if (status == Status::Passed) {
    return {"passed", "ok  ", Colour::Green};
  }
  return status == Status::Failed ? StatusWords{"failed", "FAIL", Colour::Red}
                                  : StatusWords{"skipped", "skip", Colour::Yellow};
}

int64_t count_with(Status status, std::span<const ReportedCase> cases) {
  return std::ranges::count(cases, status, &ReportedCase::status);
}

std::string details_of(const ReportedCase& reported) {
  return str(reported.message, reported.repeat.empty() ? "" : "\nrepeat: " + reported.repeat);
}

std::string junit_totals(std::span<const ReportedCase> cases) {
  double seconds = 0;
  for (const ReportedCase& reported : cases) {
    seconds += reported.seconds;
  }
  return str(R"(tests=")", cases.size(), R"(" failures=")", count_with(Status::Failed, cases),
             R"(" errors="0" skipped=")", count_with(Status::Skipped, cases), R"(" time=")",
             std::to_string(seconds), '"');
}

std::string junit_case(const ReportedCase& reported) {
  const std::string headline = xml_text(reported.message.substr(0, reported.message.find('\n')));
  std::string content;
  if (reported.status == Status::Failed) {
    content =
        str("<failure message=\"", headline, "\">", xml_text(details_of(reported)), "</failure>");
  } else if (reported.status == Status::Skipped) {
    content = str("<skipped message=\"", headline, "\"/>");
  }
  return str("    <testcase classname=\"", xml_text(reported.file), "\" name=\"",
             xml_text(reported.name.empty() ? reported.file : reported.name), "\" time=\"",
             std::to_string(reported.seconds), "\">", content, "</testcase>\n");
}

}  // namespace

void TestReport::add(ReportedCase reported) {
  if (!as_json_) {
    const StatusWords words = words_for(reported.status);
    print_line(str(coloured(words.label, words.colour), "  ", reported.file,
                   reported.name.empty() ? "" : ": ", reported.name));
    if (!reported.message.empty()) {
      print_line(indented(details_of(reported), "      "));
    }
  }
  cases_.push_back(std::move(reported));
}

void TestReport::finish() const {
  const int64_t passed = count_with(Status::Passed, cases_);
  const int64_t failed = count_with(Status::Failed, cases_);
  const int64_t skipped = count_with(Status::Skipped, cases_);
  if (!as_json_) {
    print_line(str(passed, " passed, ", failed, " failed",
                   skipped > 0 ? str(", ", skipped, " skipped") : ""));
    return;
  }
  std::vector<std::string> rows;
  for (const ReportedCase& reported : cases_) {
    JsonObject row;
    row.add_text("file", reported.file);
    row.add_text("name", reported.name);
    row.add_text("status", words_for(reported.status).word);
    row.add_text("message", reported.message);
    if (!reported.repeat.empty()) {
      row.add_text("repeat", reported.repeat);
    }
    rows.push_back(row.json());
  }
  JsonObject report;
  report.add("passed", passed);
  report.add("failed", failed);
  report.add("skipped", skipped);
  report.add_json("cases", json_list(rows));
  print_line(report.json());
}

std::string TestReport::junit_xml() const {
  std::string xml =
      str("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", junit_totals(cases_), ">\n");
  for (auto first = cases_.begin(); first != cases_.end();) {
    const auto last = std::find_if(
        first, cases_.end(), [&](const ReportedCase& other) { return other.file != first->file; });
    xml += str("  <testsuite name=\"", xml_text(first->file), "\" ", junit_totals({first, last}),
               ">\n");
    for (; first != last; ++first) {
      xml += junit_case(*first);
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

bool TestReport::has_failures() const {
  return count_with(Status::Failed, cases_) > 0;
}

}  // namespace graphrun::cli
