// graphrun schema
#include "format/model/schema.h"

#include "cli/commands/commands.h"
#include "cli/process/console.h"

namespace graphrun::cli {
namespace {

class SchemaCommand : public Command {
 public:
  Description describe() const override {
    return {"schema", "Print the JSON Schema of models, for editors",
            "graphrun schema > graphrun.schema.json"};
  }

  Flags flags() override { return {}; }

  ExitCode run() override {
    print_line(model_schema());
    return ExitCode::Done;
  }
};

}  // namespace

std::unique_ptr<Command> make_schema_command() {
  return std::make_unique<SchemaCommand>();
}

}  // namespace graphrun::cli
