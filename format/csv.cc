#include "format/csv.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

#include "format/csv_layout.h"
#include "format/unicode.h"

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
  if (place == nullptr && word.find_first_not_of("0123456789:-") == std::string_view::npos) {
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

struct ChosenColumns {
  std::vector<size_t> places;
  bool is_lone = false;              // as in x[:, 2], which has one axis fewer than x[:, 2:3]
  std::vector<std::string> classes;  // if any, the cells hold these
};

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

CsvHints hints_for(std::string_view list, std::optional<int64_t> width) {
  const std::string_view columns = columns_in(list);
  return {columns, width, list.substr(std::min(columns.size() + 1, list.size()))};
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

// 1,234 is a fraction in Berlin, and over a thousand in London.
bool may_group_thousands(std::string_view cell) {
  cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

class CsvCells {
 public:
  CsvCells(const CsvText& file, const CsvLayout& layout, const ChosenColumns& chosen)
      : file_(file), layout_(layout), columns_(chosen.places), classes_(chosen.classes) {
    for (const std::string& name : classes_) {
      if (!class_numbers_.emplace(name, std::ssize(class_numbers_)).second) {
        fail("the class '", name, "' is listed twice");
      }
    }
  }

  // Calls `take(cell, column)` for the chosen cells, row by row.
  template <typename Take>
  void each(const Take& take) const {
    CsvRows rows(layout_.body, layout_.delimiter);
    std::string_view last_label;
    for (CsvRow row; rows.next(row);) {
      if (is_comment(row)) {
        continue;
      }
      check_width(row);
      last_label = row.front();
      for (size_t column : columns_) {
        take(row[layout_.first + column], column);
      }
    }
    refuse_totals(last_label);
  }

  WrittenNumber number(std::string_view cell, size_t column) const {
    if (!classes_.empty()) {
      return {class_number(cell, column)};
    }
    const std::optional<WrittenNumber> number = parse_cell(cell);
    if (number) {
      return *number;
    }
    if (cell.empty()) {
      fail_in_cell(cell, column, "the cell is empty; write a number, or nan");
    }
    fail_in_cell(cell, column,
                 str(quoted_cell(cell), " is not a number; ", advice_on(cell, column)));
  }

  // Refuses commas that may not be decimal ones.
  void check_decimal_marks() const {
    if (!classes_.empty() ||
        layout_.body.find(layout_.delimiter == ',' ? '"' : ',') == std::string_view::npos) {
      return;
    }
    std::optional<std::pair<std::string_view, size_t>> comma;
    std::string_view point;
    bool is_decimal = layout_.delimiter == ';';
    each([&](std::string_view cell, size_t column) {
      if (cell.find(',') != std::string_view::npos) {
        comma = comma.value_or(std::pair(cell, column));
        is_decimal = is_decimal || !may_group_thousands(cell);
      } else if (cell.find('.') != std::string_view::npos) {
        point = cell;
      }
    });
    if (comma && (!is_decimal || !point.empty())) {
      fail_in_cell(comma->first, comma->second,
                   str("'", comma->first, "' may have a decimal comma or a thousands separator",
                       point.empty() ? "" : str(", and '", point, "' has a point"),
                       "; save numbers with decimal points, and without thousands separators"));
    }
  }

  [[noreturn]] void fail_in_cell(std::string_view cell, size_t column,
                                 const std::string& message) const {
    file_.fail_in_row(cell, str(", ", layout_.column_text(column), ": ", message));
  }

 private:
  static std::string quoted_cell(std::string_view cell) {
    constexpr size_t kLongestQuote = 60;
    return cell.size() > kLongestQuote ? "this text" : str("'", cell, "'");
  }

  int64_t class_number(std::string_view cell, size_t column) const {
    const auto found = class_numbers_.find(cell_text(cell));
    if (found == class_numbers_.end()) {
      fail_in_cell(
          cell, column,
          str(quoted_cell(cell), " is none of the listed classes", did_you_mean(cell, classes_)));
    }
    return found->second;
  }

  // Empty if the column holds a number, or too many texts.
  std::set<std::string_view> classes_in(size_t column) const {
    constexpr size_t kMostClasses = 30;
    std::set<std::string_view> texts;
    CsvRows rows(layout_.body, layout_.delimiter);
    for (CsvRow row; rows.next(row);) {
      if (!is_comment(row) && layout_.first + column < row.size()) {
        const auto [text, is_new] = texts.insert(row[layout_.first + column]);
        if (texts.size() > kMostClasses || (is_new && parse_cell(*text))) {
          return {};
        }
      }
    }
    return texts;
  }

  std::string advice_on(std::string_view cell, size_t column) const {
    if (is_digit(cell.back()) && cell.find('-', 1) == cell.npos &&
        cell.find_first_not_of("-0123456789,.' \u00a0\u202f") == cell.npos) {
      return "save numbers without thousands separators";
    }
    if (marks_missing_value(cell)) {
      return "write a number, or nan";
    }
    if (columns_.size() > 1) {
      return str("mend it, or choose columns, as in ", file_.name, ":0..2");
    }
    const std::set<std::string_view> classes = classes_in(column);
    if (classes.empty()) {
      return "mend it, or choose another column";
    }
    return str("to number the classes from 0, list them: ", file_.name, ":",
               layout_.names.empty() ? str(column) : layout_.names[column], "=",
               join(classes, ","));
  }

  // The label of such a row is in a column that is not read, so nothing else would notice it.
  void refuse_totals(std::string_view last_label) const {
    const std::string word = lower_case(last_label);
    if (classes_.empty() &&
        (word == "total" || word == "total:" || word == "totals" || word == "grand total")) {
      file_.fail_in_row(last_label, " seems to hold totals; remove it, or rename it if it is data");
    }
  }

  void check_width(const CsvRow& row) const {
    const size_t end = layout_.first + layout_.count;
    const auto is_empty = [](std::string_view cell) { return cell.empty(); };
    if (row.size() < end || !std::all_of(row.begin() + end, row.end(), is_empty)) {
      file_.fail_in_row(row.front(),
                        str(" has ", counted(row.size(), "cell"), ", but ",
                            layout_.names.empty() ? "the first row" : "the header", " has ", end));
    }
  }

  const CsvText& file_;
  const CsvLayout& layout_;
  std::span<const size_t> columns_;
  std::span<const std::string> classes_;
  std::unordered_map<std::string, int64_t> class_numbers_;
};

// The size of a row of `shape`, if that is known.
std::optional<int64_t> row_size(const std::optional<Shape>& shape) {
  if (!shape || shape->empty() || std::count(shape->begin() + 1, shape->end(), -1) > 0) {
    return std::nullopt;
  }
  return element_count(Shape(shape->begin() + 1, shape->end()));
}

// A table has only two axes, so the wanted shape says what the others are.
Shape table_shape(int64_t rows, int64_t columns, bool is_lone, const std::optional<Shape>& wanted) {
  if (row_size(wanted) == columns) {
    Shape shape = *wanted;
    shape.front() = rows;
    return shape;
  }
  if (wanted && rows == 1 && wanted->size() <= 1) {
    return wanted->empty() && columns == 1 ? Shape{} : Shape{columns};
  }
  return is_lone && !(wanted && wanted->size() == 2) ? Shape{rows} : Shape{rows, columns};
}

}  // namespace

Tensor parse_csv(std::string bytes, std::string name, std::string_view columns,
                 const TensorRequest& request) {
  const CsvText file{std::move(name), from_windows_1252(normalize_text(std::move(bytes)))};
  if (file.text.find('\0') != std::string::npos) {
    fail(file.name, " is not a text file, nor any tensor file that graphrun knows");
  }
  const std::optional<Shape>& wanted = request.shape ? request.shape : request.declared_shape;
  const CsvLayout layout = find_layout(file, hints_for(columns, row_size(wanted)));
  const ChosenColumns chosen = choose_columns(file, layout, columns);
  const CsvCells cells(file, layout, chosen);

  int64_t count = 0;
  NumberKind kind = NumberKind::Bool;
  cells.each([&](std::string_view cell, size_t column) {
    ++count;
    if (!request.dtype && kind != NumberKind::Float) {
      kind = std::max(kind, kind_of(cells.number(cell, column).value));
    }
  });
  const DType dtype = request.dtype.value_or(default_dtype(kind));
  const int64_t width = std::ssize(chosen.places);
  Tensor tensor({dtype, table_shape(count / width, width, chosen.is_lone, wanted)});
  int64_t index = 0;
  cells.each([&](std::string_view cell, size_t column) {
    const WrittenNumber number = cells.number(cell, column);
    if (!is_float(dtype) && (number.is_oversized || !fits(number.value, dtype))) {
      cells.fail_in_cell(cell, column, str("the value ", cell, " does not fit ", dtype));
    }
    tensor.set(index++, number.value);
  });
  cells.check_decimal_marks();
  return tensor;
}

std::vector<std::string> csv_column_names(std::string bytes, std::string_view columns) {
  const CsvText file{"", from_windows_1252(normalize_text(std::move(bytes)))};
  const CsvLayout layout = find_layout(file, hints_for(columns, std::nullopt));
  std::vector<std::string> names;
  for (size_t column : choose_columns(file, layout, columns).places) {
    if (column < layout.names.size()) {
      names.push_back(layout.names[column]);
    }
  }
  return names;
}

void write_csv(OutputFile& file, const Tensor& tensor, char delimiter) {
  constexpr size_t kBlockBytes = 1 << 16;
  // numpy.loadtxt reads 1 and 0, and not true and false.
  const Tensor numbers = tensor.dtype() == DType::Bool ? tensor.cast(DType::UInt8) : tensor;
  const int64_t width = row_size(tensor.shape()).value_or(1);
  std::string block;
  for (int64_t index = 0; index < numbers.count(); ++index) {
    block += to_text(numbers.at(index), numbers.dtype());
    block += (index + 1) % width == 0 ? '\n' : delimiter;
    if (block.size() >= kBlockBytes) {
      file.write(block);
      block.clear();
    }
  }
  file.write(block);
}

}  // namespace graphrun
