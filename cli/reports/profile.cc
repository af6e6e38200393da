#include "cli/reports/profile.h"

#include <algorithm>

#include "cli/process/stopwatch.h"
#include "cli/reports/json_object.h"
#include "cli/reports/table.h"

namespace graphrun::cli {

void Profile::add(const LaunchRecord& launch) {
  const std::string kernel = kernel_title(*launch.kernel);
  const std::string statement = launch.statement.file_and_line();
  Entry& entry = entries_.try_emplace({kernel, statement}, Entry{kernel, statement}).first->second;
  const KernelCost cost = cost_of(*launch.kernel);
  entry.launches += 1;
  entry.ms += milliseconds_in(launch.end - launch.start);
  entry.cost.flops += cost.flops;
  entry.cost.bytes += cost.bytes;
}

void Profile::print() const {
  const std::vector<Entry> entries = by_time();
  double total_ms = 0;
  for (const Entry& entry : entries) {
    total_ms += entry.ms;
  }
  std::vector<TableRow> table = {
      {"ms", "share", "launches", "GFLOP/s", "GB/s", "kernel", "statement"}};
  for (const Entry& entry : entries) {
    table.push_back({rounded_text(entry.ms / runs_), rounded_text(100 * entry.ms / total_ms) + "%",
                     rounded_text(entry.launches / runs_),
                     rounded_text(entry.billions_per_second(entry.cost.flops)),
                     rounded_text(entry.billions_per_second(entry.cost.bytes)), entry.kernel,
                     entry.statement});
  }
  print_table(table);
}

std::string Profile::json() const {
  std::vector<std::string> rows;
  for (const Entry& entry : by_time()) {
    JsonObject row;
    row.add_text("kernel", entry.kernel);
    row.add_text("statement", entry.statement);
    row.add("ms", entry.ms / runs_);
    row.add("launches", entry.launches / runs_);
    row.add("gflops", entry.billions_per_second(entry.cost.flops));
    row.add("gb_per_s", entry.billions_per_second(entry.cost.bytes));
    rows.push_back(row.json());
  }
  return json_list(rows);
}

std::vector<Profile::Entry> Profile::by_time() const {
  std::vector<Entry> entries;
  entries.reserve(entries_.size());
  for (const auto& entry : entries_) {
    entries.push_back(entry.second);
  }
  std::ranges::sort(entries, std::greater(), &Entry::ms);
  return entries;
}

}  // namespace graphrun::cli
