#include "cli/reports/row_printer.h"

#include <cmath>
#include <limits>

#include "cli/process/console.h"
#include "cli/process/escaping.h"
#include "cli/reports/json_object.h"
#include "cli/reports/table.h"

namespace graphrun::cli {
namespace {

using Verdict = ComparisonRow::Verdict;

// A cell of --jsonl and --csv. Both spell a number or bool alike; an empty one is null.
struct Field {
  const char* key;
  std::string value;
  bool is_text = false;
};

std::vector<Field> fields_of(const ComparisonRow& row) {
  const auto measured = [&](double error) {
    const double finite = std::min(error, std::numeric_limits<double>::max());
    return row.comparison.is_measured ? to_text(finite) : "";
  };
  const auto time = [&](double ms) { return ms > 0 ? to_text(std::round(ms * 1e6) / 1e6) : ""; };
  return {{"model", row.model, true},
          {"input", row.input, true},
          {"config", row.config, true},
          {"output", row.output, true},
          {"ok", to_text(row.verdict == Verdict::Agrees)},
          {"max_abs", measured(row.comparison.max_abs)},
          {"max_rel", measured(row.comparison.max_rel)},
          {"mismatches", row.has_failed() ? "" : to_text(row.comparison.mismatches)},
          {"diverged_at", row.diverged_at, true},
          {"error", row.error, true},
          {"ms", time(row.ms)},
          {"baseline", row.baseline, true},
          {"baseline_ms", time(row.baseline_ms)},
          {"worst_at", row.comparison.worst_at, true},
          {"problem", row.comparison.problem, true},
          {"statement", row.statement, true}};
}

std::string json_line(const ComparisonRow& row) {
  JsonObject object;
  for (const Field& field : fields_of(row)) {
    object.add_json(field.key, field.value.empty() ? "null"
                               : field.is_text     ? json_string(field.value)
                                                   : field.value);
  }
  return object.json();
}

std::string csv_header() {
  std::vector<std::string> keys;
  for (const Field& field : fields_of({})) {
    keys.emplace_back(field.key);
  }
  return join(keys, ",");
}

std::string csv_line(const ComparisonRow& row) {
  std::vector<std::string> cells;
  for (const Field& field : fields_of(row)) {
    cells.push_back(csv_text(field.value));
  }
  return join(cells, ",");
}

std::string verdict_label(const ComparisonRow& row) {
  if (row.has_failed()) {
    return coloured("ERROR", Colour::Red);
  }
  return row.verdict == Verdict::Agrees ? coloured("ok   ", Colour::Green)
                                        : coloured("DIFF ", Colour::Red);
}

void print_row_as_text(const ComparisonRow& row) {
  const TensorComparison& found = row.comparison;
  std::string line = str("  ", verdict_label(row), " ", row.config,
                         row.config.empty() || row.output.empty() ? "" : ": ", row.output);
  if (found.is_measured) {
    line +=
        str("  max abs ", rounded_text(found.max_abs), ", max rel ", rounded_text(found.max_rel),
            found.worst_at.empty() ? "" : ", worst at " + found.worst_at,
            row.ms > 0 ? str(", ", rounded_text(row.ms), " ms") : "");
  }
  print_line(line);
  for (const std::string& detail :
       {row.error, found.problem,
        row.diverged_at.empty() ? "" : "first diverges at " + row.diverged_at}) {
    if (!detail.empty()) {
      print_line(indented(detail, "        "));
    }
  }
}

void print_rows_as_text(const ComparisonRows& rows) {
  const ComparisonRow& first = rows.front();
  print_line(str(first.model, first.model.empty() || first.input.empty() ? "" : ", ", first.input,
                 first.baseline.empty() || first.model.empty() ? "" : ", against " + first.baseline,
                 first.baseline_ms > 0 ? str(" (", rounded_text(first.baseline_ms), " ms)") : ""));
  for (auto row = rows.begin(); row != rows.end();) {
    if (!row->is_layer()) {
      print_row_as_text(*row++);
      continue;
    }
    std::vector<TableRow> table = {{"value", "max abs", "max rel", "failing", "statement"}};
    for (; row != rows.end() && row->is_layer(); ++row) {
      const TensorComparison& found = row->comparison;
      const auto figure = [&](double error) {
        return found.is_measured ? rounded_text(error) : "-";
      };
      table.push_back({row->output, figure(found.max_abs), figure(found.max_rel),
                       to_text(found.mismatches), row->statement});
    }
    print_table(table, "        ");
  }
}

}  // namespace

void RowCounts::add(const ComparisonRow& row) {
  counts_.at(static_cast<size_t>(row.verdict)) += row.is_layer() ? 0 : 1;
}

ExitCode RowCounts::exit_code() const {
  if (failed() > 0) {
    return of(Verdict::MachineCannot) > 0 ? ExitCode::MachineCannot : ExitCode::BadInput;
  }
  return of(Verdict::Differs) > 0 ? ExitCode::Mismatch : ExitCode::Done;
}

void RowPrinter::add_flags(Flags& flags) {
  flags.push_back({Flag::Kind::Switch, "--jsonl", "", "Print a line of JSON for each output",
                   [this](const std::string&) { choose(Style::JsonLines); }});
  flags.push_back({Flag::Kind::Switch, "--csv", "", "Print a line of CSV for each output",
                   [this](const std::string&) { choose(Style::Csv); }});
}

void RowPrinter::choose(Style style) {
  if (style_ != Style::Text && style_ != style) {
    fail("--jsonl and --csv both print to stdout; choose one");
  }
  style_ = style;
}

void RowPrinter::print(const ComparisonRows& rows) {
  if (style_ == Style::Text && !rows.empty()) {
    print_rows_as_text(rows);
  }
  if (style_ == Style::Csv && !has_csv_header_) {
    print_line(csv_header());
    has_csv_header_ = true;
  }
  for (const ComparisonRow& row : rows) {
    counts_.add(row);
    if (style_ != Style::Text) {
      print_line(style_ == Style::Csv ? csv_line(row) : json_line(row));
    }
  }
}

ExitCode RowPrinter::finish() const {
  if (style_ == Style::Text) {
    print_line(str(counts_.of(Verdict::Agrees), " agree, ", counts_.of(Verdict::Differs), " differ",
                   counts_.failed() > 0 ? str(", ", counts_.failed(), " could not run") : ""));
  }
  return counts_.exit_code();
}

}  // namespace graphrun::cli
