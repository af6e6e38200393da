// YAML, JSON, expressions, models and their tests.
#include <stdexcept>

#include "format/document/document_writer.h"
#include "format/loading/model_file.h"
#include "format/loading/suite.h"
#include "format/model/model_writer.h"
#include "format/testing/fuzz/fuzzing.h"

namespace graphrun {
namespace {

void check_written_form_reads(const Model& model) {
  const std::string text = yaml_text(model_document(model, "."));
  try {
    parse_model(text, "written.yaml");
  } catch (const Error& error) {
    throw std::logic_error(render(error));
  }
}

void fuzz_model(const DataNode& document) {
  // It would open whatever files the fuzzer names.
  if (document.find("imports") == nullptr) {
    check_written_form_reads(*read_model(document));
  }
}

}  // namespace

void fuzz(const FileBytes& bytes) {
  const DataNode document = parse_document(std::string(bytes.text()), "model.yaml");
  if (document.find("tests") == nullptr || document.find("outputs") != nullptr) {
    fuzz_model(document);
  }
  if (document.find("imports") != nullptr) {
    return;
  }
  for (const TestCase& test : read_cases(document)) {
    test.load_constants();
    if (test.model.is_mapping()) {
      fuzz_model(test.model);
    }
  }
}

}  // namespace graphrun
