#include "format/tensors/csv.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "format/tables/csv_columns.h"
#include "format/tables/csv_sample.h"
#include "format/text/unicode.h"

namespace graphrun {
namespace {

// 1,234 is a fraction in Berlin, and over a thousand in London.
bool may_group_thousands(std::string_view cell) {
  cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
  const size_t comma = cell.find(',');
  return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && !cell.starts_with('0');
}

bool labels_totals(std::string_view cell) {
  if (cell.empty() || is_digit(cell.front())) {
    return false;
  }
  const std::string word = lower_case(cell);
  return word == "total" || word == "total:" || word == "totals" || word == "grand total";
}

class CsvCells {
 public:
  CsvCells(const CsvText& file, const CsvLayout& layout, const ChosenColumns& chosen,
           const CsvSettings& settings)
      : file_(file),
        layout_(layout),
        settings_(settings),
        columns_(chosen.places),
        classes_(chosen.classes) {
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
    for (CsvRow row; rows.next(row);) {
      if (is_comment(row)) {
        continue;
      }
      refuse_totals(row.front(), rows);
      check_width(row);
      for (size_t column : columns_) {
        take(row[layout_.first + column], column);
      }
    }
  }

  WrittenNumber number(std::string_view cell, size_t column) const {
    if (!classes_.empty()) {
      return {class_number(cell, column)};
    }
    const std::optional<WrittenNumber> number =
        settings_.decimal_mark ? parse_cell_with_mark(cell, *settings_.decimal_mark)
                               : parse_cell(cell);
    if (number) {
      return *number;
    }
    if (cell.empty()) {
      fail_in_cell(cell, column, "the cell is empty; write a number, or nan");
    }
    fail_in_cell(cell, column, str(quoted_cell(cell), " is not a number", advice_on(cell, column)));
  }

  // Refuses commas that may not be decimal ones.
  void check_decimal_marks() const {
    if (!classes_.empty() || settings_.decimal_mark ||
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
      fail_in_cell(
          comma->first, comma->second,
          str("'", comma->first, "' may have a decimal comma or a thousands separator",
              point.empty() ? "" : str(", and '", point, "' has a point"), decimal_advice()));
    }
  }

  [[noreturn]] void fail_in_cell(std::string_view cell, size_t column,
                                 const std::string& message) const {
    file_.fail_in_row(cell, str(", ", layout_.column_text(column), ": ", message));
  }

 private:
  static std::string decimal_advice() {
    return csv_advice("decimal=point", "for 1,234.5", "decimal=comma", "for 1.234,5");
  }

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
        cell.find_first_not_of("-0123456789,.' \u00a0\u202f\u2019") == cell.npos) {
      return settings_.decimal_mark ? str(" with the decimal mark '", *settings_.decimal_mark, "'")
                                    : ", unless it has thousands separators" + decimal_advice();
    }
    if (marks_missing_value(cell)) {
      return "; write a number, or nan";
    }
    if (columns_.size() > 1) {
      return str("; mend it, or choose columns, as in ", file_.name, ":0..2");
    }
    const std::set<std::string_view> classes = classes_in(column);
    if (classes.empty()) {
      return "; mend it, or choose another column";
    }
    return str("; to number the classes from 0, list them: ", file_.name, ":",
               layout_.names.empty() ? str(column) : layout_.names[column], "=",
               join(classes, ","));
  }

  // The label of such a row may be in a column that is not read, so nothing else would notice it.
  void refuse_totals(std::string_view label, CsvRows below) const {
    if (settings_.has_totals == false || !classes_.empty() || !labels_totals(label)) {
      return;
    }
    for (CsvRow row; below.next(row);) {
      if (!is_comment(row)) {
        return;
      }
    }
    const std::string advice =
        settings_.has_totals
            ? " too, and :totals=yes leaves out only the last row"
            : csv_advice("totals=yes", "to leave it out", "totals=no", "if it is data");
    file_.fail_in_row(label, " seems to hold totals" + advice);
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
  CsvSettings settings_;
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

Tensor parse_csv(std::string bytes, std::string name, std::string_view key_text,
                 const TensorRequest& request) {
  const CsvText file{std::move(name), from_windows_1252(normalize_text(std::move(bytes)))};
  if (file.text.find('\0') != std::string::npos) {
    fail(file.name, " is not a text file, nor any tensor file that graphrun knows");
  }
  const std::optional<Shape>& wanted = request.shape ? request.shape : request.declared_shape;
  const CsvKey key = parse_csv_key(key_text);
  const CsvLayout layout = find_layout(file, hints_for(key, row_size(wanted)));
  const ChosenColumns chosen = choose_columns(file, layout, key.columns);
  const CsvCells cells(file, layout, chosen, key.settings);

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

std::vector<std::string> csv_column_names(std::string bytes, std::string_view key_text) {
  const CsvText file{"", from_windows_1252(normalize_text(std::move(bytes)))};
  const CsvKey key = parse_csv_key(key_text);
  const CsvLayout layout = find_layout(file, hints_for(key, std::nullopt));
  std::vector<std::string> names;
  for (size_t column : choose_columns(file, layout, key.columns).places) {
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
