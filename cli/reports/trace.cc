#include "cli/reports/trace.h"

#include "cli/process/console.h"
#include "cli/reports/json_object.h"
#include "kernels/device/kernel_cost.h"

namespace graphrun::cli {

void Trace::add(const LaunchRecord& launch) {
  constexpr size_t kMostEvents = 1'000'000;
  if (++launches_ > kMostEvents) {
    if (launches_ == kMostEvents + 1) {
      print_note("note: the trace ends here, after a million kernels");
    }
    return;
  }
  using Microseconds = std::chrono::duration<double, std::micro>;
  const KernelCost cost = cost_of(*launch.kernel);
  JsonObject details;
  details.add_text("statement", launch.statement.file_and_line());
  details.add_text("operator", launch.operator_name);
  details.add("flops", cost.flops);
  details.add("bytes", cost.bytes);
  JsonObject event;
  event.add_text("name", kernel_title(*launch.kernel));
  event.add_text("cat", "kernel");
  event.add_text("ph", "X");
  event.add("ts", Microseconds(launch.start - start_).count());
  event.add("dur", Microseconds(launch.end - launch.start).count());
  event.add("pid", 1);
  event.add("tid", 1);
  event.add_json("args", details.json());
  events_.push_back(event.json());
}

std::string Trace::json() const {
  return str("{\"traceEvents\": [\n", join(events_, ",\n"), "\n]}\n");
}

}  // namespace graphrun::cli
