#include "format/tables/csv_columns.h"

#include <algorithm>
#include <numeric>

#include "format/text/unicode.h"

namespace graphrun {
namespace {

std::optional<size_t> named_column(const CsvLayout& layout, std::string_view name) {
  const auto found = std::ranges::find(layout.names, name);
  if (found == layout.names.end()) {
    return std::nullopt;
  }
  if (std::ranges::count(layout.names, name) > 1) {
    fail("several columns are called '", name, "'; choose one by its number");
  }
  return found - layout.names.begin();
}

// A number is a place, from the end if it is negative; past the last place, it may be a name.
size_t find_column(const CsvText& file, const CsvLayout& layout, std::string_view word) {
  const auto count = static_cast<int64_t>(layout.count);
  const std::optional<WrittenNumber> number = parse_number(word);
  const int64_t* place = number ? std::get_if<int64_t>(&number->value) : nullptr;
  if (place != nullptr && *place >= -count && *place < count) {
    return *place < 0 ? *place + count : *place;
  }
  if (const std::optional<size_t> column = named_column(layout, word)) {
    return *column;
  }
  const std::string lower = lower_case(word);
  const auto differs_in_case = [&](const std::string& name) { return lower_case(name) == lower; };
  if (std::ranges::count_if(layout.names, differs_in_case) == 1) {
    return std::ranges::find_if(layout.names, differs_in_case) - layout.names.begin();
  }
  std::string hint = did_you_mean(word, layout.names);
  if (const std::string setting = csv_setting_hint(word.substr(word.rfind(':') + 1));
      !setting.empty()) {
    hint = setting;
  } else if (place == nullptr && word.find_first_not_of("0123456789:-") == std::string_view::npos) {
    hint = "; a range is written with both its ends, as in 0..3";
  } else if (place != nullptr || layout.names.empty()) {
    hint =
        str(place != nullptr ? ";" : "; it has no header, and", " its columns are 0..", count - 1);
  } else if (hint.empty()) {
    constexpr size_t kMostShown = 12;
    const auto shown = std::span(layout.names).first(std::min(layout.count, kMostShown));
    hint = str("; its columns are '", join(shown, "', '"), count > kMostShown ? "', ..." : "'");
  }
  fail(file.name, " has no column '", word, "'", hint);
}

std::vector<std::string> split_classes(std::string_view list) {
  CsvRow items;
  if (!CsvRows(list, ',').next(items)) {
    fail("expected the names of classes after the '=', as in kind=rose,iris");
  }
  std::vector<std::string> classes;
  for (std::string_view item : items) {
    classes.push_back(cell_text(item));
  }
  return classes;
}

// Without the classes.
std::string_view columns_in(std::string_view list) {
  return list.substr(0, list.find('='));
}

}  // namespace

CsvHints hints_for(const CsvKey& key, std::optional<int64_t> width) {
  const std::string_view list = key.columns;
  const std::string_view columns = columns_in(list);
  return {columns, width, list.substr(std::min(columns.size() + 1, list.size())), key.settings};
}

ChosenColumns choose_columns(const CsvText& file, const CsvLayout& layout, std::string_view list) {
  ChosenColumns chosen;
  const auto has_equals = [&](const std::string& name) {
    return name.find('=') != std::string::npos && list.find(name) != std::string_view::npos;
  };
  if (columns_in(list) != list && std::ranges::none_of(layout.names, has_equals)) {
    chosen.classes = split_classes(list.substr(list.find('=') + 1));
    list = columns_in(list);
  }
  if (list.empty()) {
    chosen.places.resize(layout.count);
    std::iota(chosen.places.begin(), chosen.places.end(), 0);
    chosen.is_lone = layout.count == 1;
    return chosen;
  }
  // A name may itself hold commas and dots.
  CsvRow items = {list};
  if (!named_column(layout, list)) {
    CsvRows(list, ',').next(items);
  }
  for (std::string_view item : items) {
    const size_t dots = item.find("..");
    if (dots == std::string_view::npos || named_column(layout, item)) {
      chosen.places.push_back(find_column(file, layout, item));
      chosen.is_lone = items.size() == 1;
      continue;
    }
    const std::string_view to = item.substr(dots + 2);
    const size_t first = dots == 0 ? 0 : find_column(file, layout, item.substr(0, dots));
    const size_t last = to.empty() ? layout.count - 1 : find_column(file, layout, to);
    if (first > last) {
      fail("the range of columns '", item, "' runs backward");
    }
    for (size_t place = first; place <= last; ++place) {
      chosen.places.push_back(place);
    }
  }
  return chosen;
}

}  // namespace graphrun
