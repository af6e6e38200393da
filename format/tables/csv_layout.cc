#include "format/tables/csv_layout.h"

#include <algorithm>
#include <charconv>
#include <span>

#include "format/tables/csv_sample.h"

namespace graphrun {
namespace {

// Whether the numbers in a row are `from`, `from` + 1, and so on: what pandas calls columns.
bool counts_from(const CsvRow& row, int from) {
  int next = from;
  for (std::string_view cell : row) {
    if (holds_number(cell) && cell != to_text(next++)) {
      return false;
    }
  }
  return next > from;
}

// 0 if the row begins with no small integer.
int number_at_start(const CsvRow& row) {
  const std::string_view digits = row.front().substr(0, 9);
  int number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::string_view without_last_row(std::string_view text, char delimiter) {
  size_t end = 0;
  CsvRows rows(text, delimiter);
  for (CsvRow row; rows.next(row);) {
    end = is_comment(row) ? end : text.size() - rows.from_row().size();
  }
  return text.substr(0, end);
}

class LayoutFinder {
 public:
  LayoutFinder(const CsvText& file, std::string_view text, char delimiter, const CsvHints& hints)
      : file_(file),
        text_(hints.settings.has_totals == true ? without_last_row(text, delimiter) : text),
        hints_(hints),
        sample_(sample_of(text_, delimiter)) {
    layout_.delimiter = delimiter;
  }

  CsvLayout find() {
    size_t start = 0;
    while (start < sample_.size() && is_above_data(start)) {
      ++start;
    }
    if (sample_.empty()) {
      fail(file_.name, " is empty");
    }
    if (start == sample_.size()) {
      return find_without_numbers();
    }
    data_ = std::span(sample_).subspan(start);
    CsvRow header = find_header(start);
    const std::optional<bool> has_header = hints_.settings.has_header;
    if (has_header == true && header.empty()) {
      return below_header(start);
    }
    while (start > 0 && is_data_after_all(sample_[start - 1], header)) {
      --start;
    }
    if (has_header == false) {
      header.clear();
    }
    layout_.body = text_.substr(line_start(sample_[start]));
    find_columns(header);
    if (header.empty() && !has_header) {
      refuse_doubtful_first_row();
    }
    return layout_;
  }

  // One name over 1,5 and 2,5: a column with decimal commas, or a title over two columns?
  bool has_one_column_with_commas() const {
    const bool is_stated = hints_.settings.decimal_mark == ',';
    const auto is_decimal = [&](const CsvRow& row) {
      const std::string_view line(row.front().data(), row.back().data() + row.back().size());
      return used_width(row) == row.size() &&
             (is_stated ? parse_cell_with_mark(line, ',') : parse_cell(line));
    };
    const auto is_pair = [](const CsvRow& row) { return row.size() == 2; };
    const auto data = std::ranges::find_if_not(sample_, has_only_names);
    if (is_stated) {
      return (data == sample_.begin() || data[-1].size() == 1) &&
             std::all_of(data, sample_.end(), is_decimal);
    }
    if (data == sample_.begin() || data[-1].size() != 1 || hints_.settings.decimal_mark ||
        hints_.width == 2 || !std::all_of(data, sample_.end(), is_decimal) ||
        std::none_of(data, sample_.end(), is_pair)) {
      return false;
    }
    if (hints_.columns == data[-1].front() || !std::all_of(data, sample_.end(), is_pair) ||
        (hints_.columns.empty() && hints_.width == 1)) {
      return true;
    }
    if (text_.substr(0, line_start(*data)).ends_with("\n\n")) {
      return false;
    }
    file_.fail_in_row(data->front(),
                      ": this may be one number with a decimal comma, or two numbers" +
                          csv_advice("decimal=comma", "for one", "sep=comma", "for two"));
  }

 private:
  // For a header that looks like data.
  CsvLayout below_header(size_t header) {
    data_ = std::span(sample_).subspan(header + 1);
    if (data_.empty()) {
      fail(file_.name, " has no rows below its header");
    }
    layout_.body = text_.substr(line_start(data_.front()));
    find_columns(sample_[header]);
    return layout_;
  }

  bool is_data_after_all(const CsvRow& row, const CsvRow& header) const {
    if (hints_.settings.has_header == false) {
      return !header.empty() && line_start(row) >= line_start(header);
    }
    return is_damaged_record(row, header);
  }

  // Only the classes can tell such a table's header from its first row.
  CsvLayout find_without_numbers() {
    CsvRow classes;
    CsvRows(hints_.classes, ',').next(classes);
    const CsvRow& first = sample_.front();
    const bool has_header = hints_.settings.has_header.value_or(
        std::ranges::find_first_of(first, classes) == first.end());
    data_ = std::span(sample_).subspan(has_header ? 1 : 0);
    if (data_.empty()) {
      fail(file_.name, " has no rows of numbers");
    }
    if (classes.empty()) {
      fail(file_.name, " has no rows of numbers; if it holds classes, list them, as in ",
           file_.name, ":0=cat,dog");
    }
    layout_.body = text_.substr(line_start(data_.front()));
    find_columns(has_header ? first : CsvRow());
    return layout_;
  }

  size_t line_start(const CsvRow& row) const {
    return text_.substr(0, row.front().data() - text_.data()).rfind('\n') + 1;
  }

  // The place of a name in a column that has numbers in the last row of the sample.
  std::optional<size_t> name_over_numbers(const CsvRow& row) const {
    const CsvRow& last = sample_.back();
    for (size_t at = 0; at < std::min(row.size(), last.size()); ++at) {
      if (holds_name(row[at]) && holds_number(last[at])) {
        return at;
      }
    }
    return std::nullopt;
  }

  bool is_header(const CsvRow& row) const {
    if (const std::optional<size_t> name = name_over_numbers(row)) {
      return has_only_names(row) || counts_from(row, 0) || row[*name] == hints_.columns;
    }
    return has_only_names(row) || (row.front().empty() && counts_from(row, 0));
  }

  // A title may hold numbers, as "Sales, 2024" does, if it is plainly no row of the table.
  bool is_above_data(size_t index) const {
    const CsvRow& row = sample_[index];
    if (is_header(row)) {
      // Only the first of the rows that hold numbers can be the header.
      return has_only_names(row) || index == 0 || has_only_names(sample_[index - 1]);
    }
    const std::span<const CsvRow> below = std::span(sample_).subspan(index + 1);
    const auto next = std::ranges::find_if(below, [&](const CsvRow& other) {
      return has_only_names(other) || !name_over_numbers(other);
    });
    const bool is_over_header = next != below.end() && is_header(*next);
    const size_t width = sample_.back().size();
    if (!std::ranges::any_of(row, is_filled) ||
        !holds_name(*std::ranges::find_if(row, is_filled))) {
      // "2024 results"
      return is_over_header && std::ranges::none_of(row, holds_number);
    }
    if (!is_over_header) {
      return layout_.delimiter == ' ' && row.size() != width && name_over_numbers(row);
    }
    return used_width(row) != used_width(sample_.back()) || name_over_numbers(row);
  }

  // A row below the header may give units. One that fills a column of text, or holds nothing over
  // the numbers, is a row of the table that lacks them.
  bool is_damaged_record(const CsvRow& row, const CsvRow& header) const {
    if (header.empty() || line_start(row) <= line_start(header) ||
        row.size() != data_.front().size()) {
      return false;
    }
    const std::string_view first_choice =
        hints_.columns.substr(0, std::min(hints_.columns.find(','), hints_.columns.find("..")));
    const bool is_header_certain =
        !first_choice.empty() && std::ranges::find(header, first_choice) != header.end();
    bool fills_text = false;
    for (size_t at = 0; at < std::min(row.size(), header.size()); ++at) {
      fills_text |= is_filled(header[at]) && holds_name(data_.front()[at]) && holds_name(row[at]) &&
                    !row[at].starts_with('(') && !row[at].starts_with('[');
    }
    return fills_text && (is_header_certain || !name_over_numbers(row));
  }

  // R's write.table quotes the names of rows, and gives their column no place in the header.
  bool has_row_names_of_r(const CsvRow& header) const {
    const auto begins_with_quote = [&](const CsvRow& row) { return text_[line_start(row)] == '"'; };
    const auto is_bare_number = [&](std::string_view cell) {
      return holds_number(cell) && text_[cell.data() - text_.data() - 1] != '"';
    };
    return header.size() + 1 == data_.front().size() && begins_with_quote(header) &&
           std::ranges::all_of(data_, begins_with_quote) &&
           std::ranges::any_of(data_.front(), is_bare_number);
  }

  // Titles are narrower than the table; of a header and a row of units, the header comes first.
  CsvRow find_header(size_t start) const {
    const auto filled = [](const CsvRow& row) { return std::ranges::count_if(row, is_filled); };
    const size_t width = used_width(data_.front());
    const auto is_wide = [&](const CsvRow& row) {
      return row.size() >= width && used_width(row) <= data_.front().size() && is_header(row) &&
             used_width(row) >= width && (filled(row) > 1 || filled(data_.front()) <= 2);
    };
    const std::span<const CsvRow> above = std::span(sample_).first(start);
    const auto chosen = std::ranges::find_if(above, [&](const CsvRow& row) {
      return is_wide(row) && !hints_.columns.empty() &&
             std::ranges::find(row, hints_.columns) != row.end();
    });
    const auto header = chosen != above.end() ? chosen : std::ranges::find_if(above, is_wide);
    if (header != above.end()) {
      return width == 1 && chosen == above.end() ? above.back() : *header;
    }
    if (!above.empty() && has_row_names_of_r(above.back())) {
      CsvRow padded = above.back();
      padded.insert(padded.begin(), padded.front().substr(0, 0));
      return padded;
    }
    if (!above.empty() && layout_.delimiter != ' ' && filled(above.back()) > 1) {
      file_.fail_in_row(data_.front().front(),
                        str(" has ", counted(data_.front().size(), "cell"), ", but the header has ",
                            used_width(above.back())));
    }
    return commented_header();
  }

  // numpy.savetxt puts "# " in front of its header.
  CsvRow commented_header() const {
    std::string_view line = text_.substr(0, line_start(data_.front()));
    line = line.substr(0, line.find_last_not_of('\n') + 1);
    line.remove_prefix(line.rfind('\n') + 1);
    CsvRow row;
    const bool fits = line.starts_with('#') &&
                      CsvRows(line.substr(1), layout_.delimiter).next(row) &&
                      row.size() == data_.front().size() && has_only_names(row);
    return fits ? row : CsvRow();
  }

  void find_columns(const CsvRow& header) {
    const auto is_named = [&](size_t at) {
      return at < header.size() && !header[at].empty() && !header[at].starts_with("Unnamed: ");
    };
    const auto is_used = [&](size_t at) {
      return std::ranges::any_of(
          data_, [&](const CsvRow& row) { return at < row.size() && !row[at].empty(); });
    };
    size_t end = header.empty() ? data_.front().size() : header.size();
    while (end > 1 && !is_named(end - 1) && !is_used(end - 1)) {
      --end;
    }
    size_t& first = layout_.first;
    while (first + 1 < end && (header.empty() ? !is_used(first) : !is_named(first))) {
      ++first;
    }
    layout_.count = end - first;
    for (size_t at = first; at < std::min(end, header.size()); ++at) {
      layout_.names.push_back(cell_text(header[at]));
    }
  }

  static std::string header_advice() {
    return csv_advice("header=yes", "if it is the header", "header=no", "if it is data");
  }

  void refuse_doubtful_first_row() const {
    const CsvRow& row = data_.front();
    if (const std::optional<size_t> name = name_over_numbers(row)) {
      file_.fail_in_row(row[*name],
                        str(", ", layout_.column_text(*name - layout_.first), ": '", row[*name],
                            "' is not a number, and this row may be the header", header_advice()));
    }
    if (row.size() < 2 || data_.size() < 2 || !std::ranges::all_of(row, holds_number)) {
      return;
    }
    if (counts_from(row, 0) && first_row_stands_out()) {
      file_.fail_in_row(row.front(),
                        ": this may be data, or the numbers that pandas gives to columns "
                        "without header=False" +
                            header_advice());
    }
    const int year = number_at_start(row);
    if (year >= 1800 && year <= 2100 && counts_from(row, year) && first_row_stands_out()) {
      file_.fail_in_row(row.front(), ": this may be data, or a header of years" + header_advice());
    }
  }

  // Whether the rows below a row that counts are plainly of another kind.
  bool first_row_stands_out() const {
    constexpr size_t kFewRows = 3;
    constexpr size_t kManyColumns = 32;
    const size_t width = data_.front().size();
    const std::span<const CsvRow> below = data_.subspan(1);
    size_t of_fractions = 0;
    for (size_t at = 0; at < width; ++at) {
      const auto has_fraction = [at](const CsvRow& row) {
        return at < row.size() && row[at].find_first_of(".,e") != std::string_view::npos;
      };
      of_fractions += std::ranges::all_of(below, has_fraction) ? 1 : 0;
    }
    return of_fractions == width || (of_fractions > 1 && below.size() >= kFewRows) ||
           (width >= kManyColumns && !counts_from(below[0], number_at_start(below[0])));
  }

  const CsvText& file_;
  std::string_view text_;
  CsvHints hints_;
  CsvSample sample_;
  std::span<const CsvRow> data_;
  CsvLayout layout_;
};

}  // namespace

void CsvText::fail_in_row(std::string_view cell, const std::string& message) const {
  const auto source = std::make_shared<const Source>(name, text);
  const auto begin = static_cast<uint32_t>(cell.data() - text.data());
  fail_at({source, begin, static_cast<uint32_t>(begin + cell.size())}, "row ",
          source->line_of(begin), message);
}

std::string CsvLayout::column_text(size_t column) const {
  return column < names.size() && !names[column].empty()
             ? str("column '", names[column], "'")
             : str("column ", column, " (counting from 0)");
}

CsvLayout find_layout(const CsvText& file, const CsvHints& hints) {
  const std::string_view text = file.text;
  // Excel's way to state the delimiter.
  if (text.starts_with("sep=") && text.find('\n') == 5) {
    return LayoutFinder(file, text.substr(6), hints.settings.delimiter.value_or(text[4]), hints)
        .find();
  }
  if (hints.settings.delimiter) {
    return LayoutFinder(file, text, *hints.settings.delimiter, hints).find();
  }
  char delimiter = find_delimiter(text);
  if (delimiter == ',' && LayoutFinder(file, text, ',', hints).has_one_column_with_commas()) {
    delimiter = ';';
  }
  return LayoutFinder(file, text, delimiter, hints).find();
}

}  // namespace graphrun
