// An operator cannot join the table without joining the oracles.
#include <set>

#include "engine/operators/catalog.h"
#include "engine/testing/oracles/testing.h"
#include "engine/verify/cases/discovery.h"
#include "format/syntax/parser.h"

namespace graphrun::oracles {
namespace {

std::string operators_missing_from(const std::set<std::string>& mentioned) {
  Texts missing;
  for (const OperatorSummary& op : operator_catalog()) {
    if (!mentioned.contains(op.name)) {
      missing.push_back(op.name);
    }
  }
  return join(missing);
}

TEST_CASE("every operator has a sample call") {
  std::set<std::string> mentioned;
  for (const Sample& sample : all_samples()) {
    const Texts names = parse_formula(sample.call).names.names();
    mentioned.insert(names.begin(), names.end());
  }
  INFO("add one to engine/testing/oracles/samples.cc");
  CHECK_THAT(operators_missing_from(mentioned), is_blank());
}

TEST_CASE("every operator has a case with outside values") {
  std::set<std::string> mentioned;
  for (const TestFile& file : find_test_files({GRAPHRUN_SOURCE_DIR "/testdata/operators"})) {
    for (const TestCase& test : file.cases) {
      if (!test.expected.empty()) {
        const Texts names = test.load_model()->main.names.names();
        mentioned.insert(names.begin(), names.end());
      }
    }
  }
  INFO("add one to scripts/expected/, and run scripts/expected/write_operators.py");
  CHECK_THAT(operators_missing_from(mentioned), is_blank());
}

}  // namespace
}  // namespace graphrun::oracles
