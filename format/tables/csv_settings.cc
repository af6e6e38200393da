#include "format/tables/csv_settings.h"

#include <algorithm>
#include <array>
#include <vector>

#include "format/text/unicode.h"
#include "kernels/support/error.h"

namespace graphrun {
namespace {

struct CsvChoice {
  std::string_view text;
  CsvSettings sets;
};

constexpr auto kCsvChoices = std::to_array<CsvChoice>({
    {"header=yes", {.has_header = true}},
    {"header=no", {.has_header = false}},
    {"totals=yes", {.has_totals = true}},
    {"totals=no", {.has_totals = false}},
    {"decimal=point", {.decimal_mark = '.'}},
    {"decimal=comma", {.decimal_mark = ','}},
    {"sep=comma", {.delimiter = ','}},
    {"sep=semicolon", {.delimiter = ';'}},
    {"sep=tab", {.delimiter = '\t'}},
    {"sep=space", {.delimiter = ' '}},
    {"sep=bar", {.delimiter = '|'}},
});

void apply_choice(const CsvChoice& choice, CsvSettings& settings) {
  const auto take = [&](auto& setting, const auto& chosen) {
    if (chosen && setting && chosen != setting) {
      fail("'", choice.text, "' contradicts an earlier setting of the table");
    }
    setting = chosen ? chosen : setting;
  };
  take(settings.has_header, choice.sets.has_header);
  take(settings.has_totals, choice.sets.has_totals);
  take(settings.decimal_mark, choice.sets.decimal_mark);
  take(settings.delimiter, choice.sets.delimiter);
}

}  // namespace

CsvKey parse_csv_key(std::string_view key) {
  CsvSettings settings;
  // The name of a column may hold colons too.
  std::vector<std::string_view> others;
  for (size_t start = 0; start <= key.size();) {
    const std::string_view part = key.substr(start, key.find(':', start) - start);
    const auto choice = std::ranges::find(kCsvChoices, lower_case(part), &CsvChoice::text);
    if (choice != kCsvChoices.end()) {
      apply_choice(*choice, settings);
    } else {
      others.push_back(part);
    }
    start += part.size() + 1;
  }
  return {join(others, ":"), settings};
}

std::string csv_setting_hint(std::string_view name) {
  std::vector<std::string_view> choices;
  for (const CsvChoice& choice : kCsvChoices) {
    if (choice.text.starts_with(str(name, "="))) {
      choices.push_back(choice.text);
    }
  }
  return choices.empty() ? "" : str("; as a setting, write :", join(choices, " or :"));
}

std::string csv_advice(std::string_view setting, std::string_view when, std::string_view other,
                       std::string_view when_other) {
  return str("; after the file's name or its columns, add :", setting, " ", when, ", or :", other,
             " ", when_other);
}

}  // namespace graphrun
