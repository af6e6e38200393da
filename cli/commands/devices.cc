// graphrun devices
#include "kernels/devices.h"

#include "cli/commands/commands.h"
#include "cli/options/flags.h"
#include "cli/process/console.h"
#include "cli/reports/json_object.h"

namespace graphrun::cli {
namespace {

void print_json(const std::vector<DeviceStatus>& devices) {
  std::vector<std::string> rows;
  for (const DeviceStatus& device : devices) {
    JsonObject row;
    row.add_text("name", device.name);
    row.add("available", device.is_available);
    row.add_text("description", device.description);
    rows.push_back(row.json());
  }
  print_line(JsonObject().add_json("devices", json_list(rows)).json());
}

class DevicesCommand : public Command {
 public:
  Description describe() const override {
    return {"devices", "List the devices, or why one is missing", "graphrun devices"};
  }

  Flags flags() override { return {switch_flag("--json", "Print the list as JSON", as_json_)}; }

  ExitCode run() override {
    if (as_json_) {
      print_json(list_devices());
      return ExitCode::Done;
    }
    for (const DeviceStatus& device : list_devices()) {
      print_line(str(padded(device.name, 8),
                     device.is_available ? "" : "not available: ", device.description));
    }
    return ExitCode::Done;
  }

 private:
  bool as_json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_devices_command() {
  return std::make_unique<DevicesCommand>();
}

}  // namespace graphrun::cli
