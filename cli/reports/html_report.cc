#include "cli/reports/html_report.h"

#include <algorithm>

#include "cli/process/escaping.h"
#include "cli/reports/charts.h"
#include "cli/reports/row_printer.h"
#include "cli/reports/table.h"

namespace graphrun::cli {
namespace {

constexpr const char* kPageHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>graphrun comparison</title>
<style>
:root { color-scheme: light dark; --ok: #2f7fc1; --bad: #d9480f; --rule: #8884; }
body { font: 14px/1.45 system-ui, sans-serif; max-width: 1200px; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 1.6em; }
.summary { display: flex; flex-wrap: wrap; gap: 1em; }
.summary div { border: 1px solid var(--rule); border-radius: 6px; padding: .6em 1.2em; }
.summary b { display: block; font-size: 1.8em; }
.bad { color: var(--bad); }
figure { margin: 1em 0; }
svg { width: 100%; max-width: 900px; }
svg text { font-size: 11px; fill: currentColor; }
svg line { stroke: var(--rule); }
svg polyline { fill: none; stroke: var(--ok); opacity: .4; }
svg circle, svg rect { fill: var(--ok); }
svg .bad { fill: var(--bad); }
table { border-collapse: collapse; width: 100%; }
th, td { border-bottom: 1px solid var(--rule); padding: .3em .6em; text-align: left; }
td { vertical-align: top; }
td[data-value] { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
td:last-child { font: 12px/1.6 monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
th button { all: unset; cursor: pointer; white-space: nowrap; }
th button:focus-visible { outline: 2px solid var(--ok); }
th[aria-sort=ascending] button::after { content: " \25b2"; }
th[aria-sort=descending] button::after { content: " \25bc"; }
</style>
<h1>graphrun comparison</h1>
)";

constexpr const char* kSortingScript = R"(<script>
const body = document.querySelector("tbody");
const headers = [...document.querySelectorAll("th")];
const texts = new Intl.Collator("en", {numeric: true});
const order = (a, b) => "value" in a.dataset ? a.dataset.value - b.dataset.value
                                             : texts.compare(a.textContent, b.textContent);
headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.getAttribute("aria-sort") === "descending" ? 1 : -1;
  headers.forEach(other => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = [...body.rows].sort((a, b) => sign * order(a.cells[column], b.cells[column]));
  body.replaceChildren();
  rows.forEach(row => body.append(row));
}));
</script>
)";

std::string summary_html(const ComparisonRows& rows) {
  RowCounts counts;
  std::optional<double> largest;
  for (const ComparisonRow& row : rows) {
    counts.add(row);
    if (row.comparison.is_measured) {
      largest = std::max(largest.value_or(0), row.comparison.max_abs);
    }
  }
  const auto card = [](const std::string& figure, const char* title, bool is_bad) {
    return str(is_bad ? "<div class=\"bad\"><b>" : "<div><b>", figure, "</b>", title, "</div>");
  };
  const int64_t differing = counts.of(ComparisonRow::Verdict::Differs);
  return str("<section class=\"summary\">",
             card(to_text(counts.of(ComparisonRow::Verdict::Agrees)), "outputs agree", false),
             card(to_text(differing), "differ", differing > 0),
             card(to_text(counts.failed()), "could not run", counts.failed() > 0),
             card(largest ? rounded_text(*largest) : "-", "largest absolute error", false),
             "</section>\n");
}

std::string depth_html(const ComparisonRows& layers) {
  std::string html = layers.empty() ? "" : "<h2>Error along the model's depth</h2>\n";
  for (auto first = layers.begin(); first != layers.end();) {
    const auto last = std::find_if(first, layers.end(), [&](const ComparisonRow& row) {
      return row.model != first->model || row.input != first->input || row.config != first->config;
    });
    const std::string caption =
        str(first->model, ", ", first->input, ": ", first->config, " against ", first->baseline);
    html += str("<figure><figcaption>", xml_text(caption), "</figcaption>",
                depth_chart({first, last}), "</figure>\n");
    first = last;
  }
  return html;
}

std::string histogram_html(const ComparisonRows& rows) {
  ErrorHistogram total{};
  for (const ComparisonRow& row : rows) {
    std::ranges::transform(total, row.histogram, total.begin(), std::plus());
  }
  return str("<h2>Error histogram</h2>\n<figure>", histogram_chart(total), "</figure>\n");
}

std::string row_html(const ComparisonRow& row) {
  const auto text = [](const std::string& content) {
    return str("<td>", xml_text(content), "</td>");
  };
  const auto number = [](double value, bool is_known) {
    return str("<td data-value=\"", std::min(value, 1e308), "\">",
               is_known ? rounded_text(value) : "", "</td>");
  };
  const TensorComparison& found = row.comparison;
  const std::string result = row.has_failed() ? "<td class=\"bad\">error</td>"
                             : found.agrees() ? "<td>agrees</td>"
                                              : "<td class=\"bad\">differs</td>";
  const std::string details =
      str(row.error, found.problem,
          row.diverged_at.empty() ? "" : "\nfirst diverges at " + row.diverged_at);
  return str("<tr>", result, text(row.model), text(row.input), text(row.config), text(row.output),
             number(found.max_abs, found.is_measured), number(found.max_rel, found.is_measured),
             number(static_cast<double>(found.mismatches), !row.has_failed()),
             number(row.ms, !row.has_failed()), text(details), "</tr>\n");
}

std::string table_html(const ComparisonRows& rows) {
  std::string html = "<h2>Outputs</h2>\n<table><thead><tr>";
  for (const char* title : {"result", "model", "input", "configuration", "output", "max abs",
                            "max rel", "failing", "ms", "details"}) {
    html += str("<th><button>", title, "</button></th>");
  }
  html += "</tr></thead><tbody>\n";
  for (const ComparisonRow& row : rows) {
    html += row_html(row);
  }
  return html + "</tbody></table>\n";
}

}  // namespace

std::string html_report(const ComparisonRows& rows) {
  ComparisonRows layers;
  ComparisonRows outputs;
  std::ranges::partition_copy(rows, std::back_inserter(layers), std::back_inserter(outputs),
                              &ComparisonRow::is_layer);
  std::ranges::stable_sort(outputs, std::greater(), &ComparisonRow::verdict);
  return str(kPageHead, summary_html(outputs), histogram_html(outputs), depth_html(layers),
             table_html(outputs), kSortingScript, "</html>\n");
}

}  // namespace graphrun::cli
