// What a user says about a table that could be read in two ways, as in a.csv:0..3:header=yes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace graphrun {

// What is not set is worked out from the file.
struct CsvSettings {
  std::optional<bool> has_header;
  std::optional<bool> has_totals;
  std::optional<char> decimal_mark;
  std::optional<char> delimiter;
};

struct CsvKey {
  std::string columns;  // all that is no setting
  CsvSettings settings;
};

// The parts of a key have colons between them, and come in any order.
CsvKey parse_csv_key(std::string_view key);

// For messages: "; write header=yes or header=no" if `name` is that of a setting, else "".
std::string csv_setting_hint(std::string_view name);

// For messages: the two ways out of an ambiguity, each a setting and when it is right.
std::string csv_advice(std::string_view setting, std::string_view when, std::string_view other,
                       std::string_view when_other);

}  // namespace graphrun
