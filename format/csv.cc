#include "format/csv.h"

#include <algorithm>
#include <numeric>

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
  std::string hint = did_you_mean(word, layout.names);
  if (place != nullptr || layout.names.empty()) {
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
  bool is_lone = false;  // as in x[:, 2], which has one axis fewer than x[:, 2:3]
};

ChosenColumns choose_columns(const CsvText& file, const CsvLayout& layout, std::string_view list) {
  ChosenColumns chosen;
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
  CsvCells(const CsvText& file, const CsvLayout& layout, std::span<const size_t> columns)
      : file_(file), layout_(layout), columns_(columns) {}

  // Calls `take(cell, column)` for the chosen cells, row by row.
  template <typename Take>
  void each(const Take& take) const {
    CsvRows rows(layout_.body, layout_.delimiter);
    for (CsvRow row; rows.next(row);) {
      if (is_comment(row)) {
        continue;
      }
      check_width(row);
      for (size_t column : columns_) {
        take(row[layout_.first + column], column);
      }
    }
  }

  WrittenNumber number(std::string_view cell, size_t column) const {
    const std::optional<WrittenNumber> number = parse_cell(cell);
    if (number) {
      return *number;
    }
    if (cell.empty()) {
      fail_in_cell(cell, column, "the cell is empty; write a number, or nan");
    }
    const bool is_grouped = is_digit(cell.back()) && cell.find('-', 1) == cell.npos &&
                            cell.find_first_not_of("-0123456789,.' \u00a0\u202f") == cell.npos;
    constexpr size_t kLongestQuote = 60;
    fail_in_cell(
        cell, column,
        str(cell.size() > kLongestQuote ? "this text" : str("'", cell, "'"), " is not a number",
            is_grouped ? "; save numbers without thousands separators"
                       : str("; mend it, or choose columns, as in ", file_.name, ":0..2")));
  }

  // Refuses commas that may not be decimal ones.
  void check_decimal_marks() const {
    if (layout_.body.find(layout_.delimiter == ',' ? '"' : ',') == std::string_view::npos) {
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
  const CsvLayout layout = find_layout(file, {columns, row_size(wanted)});
  const ChosenColumns chosen = choose_columns(file, layout, columns);
  const CsvCells cells(file, layout, chosen.places);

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
