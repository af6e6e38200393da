#include "format/tables/csv_rows.h"

#include <algorithm>

#include "format/text/unicode.h"

namespace graphrun {
namespace {

// What spreadsheets and word processors put in a number, and what that is in ASCII.
std::string plain_spelling(std::string_view cell) {
  constexpr std::string_view kMinusSign = "\u2212";
  while (cell.starts_with(kNoBreakSpace)) {
    cell.remove_prefix(kNoBreakSpace.size());
  }
  while (cell.ends_with(kNoBreakSpace)) {
    cell.remove_suffix(kNoBreakSpace.size());
  }
  std::string text = lower_case(cell);
  if (text.starts_with(kMinusSign)) {
    text.replace(0, kMinusSign.size(), "-");
  }
  const size_t comma = text.find(',');
  if (comma != std::string::npos && is_digit(text[comma + 1])) {
    text[comma] = '.';
  }
  return text;
}

// The size of the separator of thousands that the text begins with, or 0.
size_t separator_size(std::string_view text, char decimal_mark) {
  for (std::string_view separator :
       {decimal_mark == ',' ? "." : ",", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (text.starts_with(separator)) {
      return separator.size();
    }
  }
  return 0;
}

}  // namespace

bool CsvRows::ends_cell(char c) const {
  return c == delimiter_ || c == '\n' || (delimiter_ == ' ' && c == '\t');
}

void CsvRows::skip_blanks() {
  while (!rest_.empty() && is_blank(rest_.front())) {
    rest_.remove_prefix(1);
  }
}

// A quote that is not closed at the end of a cell is an ordinary character.
std::optional<std::string_view> CsvRows::take_quoted_cell() {
  if (!rest_.starts_with('"')) {
    return std::nullopt;
  }
  size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    return std::nullopt;
  }
  size_t end = close + 1;
  while (end < rest_.size() && !ends_cell(rest_[end]) && is_blank(rest_[end])) {
    ++end;
  }
  if (end < rest_.size() && !ends_cell(rest_[end])) {
    return std::nullopt;
  }
  std::string_view cell = rest_.substr(1, close - 1);
  rest_.remove_prefix(end);
  cell.remove_prefix(std::min(cell.find_first_not_of(' '), cell.size()));
  return cell.substr(0, cell.find_last_not_of(' ') + 1);
}

std::string_view CsvRows::take_plain_cell() {
  size_t size = 0;
  while (size < rest_.size() && !ends_cell(rest_[size])) {
    ++size;
  }
  std::string_view cell = rest_.substr(0, size);
  rest_.remove_prefix(size);
  while (!cell.empty() && is_blank(cell.back())) {
    cell.remove_suffix(1);
  }
  return cell;
}

bool CsvRows::next(CsvRow& row) {
  while (!rest_.empty()) {
    from_row_ = rest_;
    row.clear();
    bool has_content = false;
    for (bool has_more = true; has_more;) {
      skip_blanks();
      const std::optional<std::string_view> quoted = take_quoted_cell();
      const std::string_view cell = quoted ? *quoted : take_plain_cell();
      has_more = !rest_.empty() && rest_.front() != '\n';
      rest_.remove_prefix(rest_.empty() ? 0 : 1);
      if (quoted || !cell.empty() || delimiter_ != ' ') {
        row.push_back(cell);
      }
      // A lone "" is how pandas tells a missing value in a single column from an empty line.
      has_content |= !cell.empty() || (quoted && row.size() == 1 && !has_more);
    }
    if (has_content) {
      return true;
    }
  }
  return false;
}

std::optional<WrittenNumber> parse_cell(std::string_view cell) {
  if (std::optional<WrittenNumber> number = parse_number(cell)) {
    return number;
  }
  const std::string text = plain_spelling(cell);
  if (text == "true" || text == "false") {
    return WrittenNumber{text == "true"};
  }
  for (std::string_view spelling : {cell, std::string_view(text)}) {
    if (const std::optional<double> non_finite = parse_non_finite(spelling)) {
      return WrittenNumber{*non_finite};
    }
  }
  return parse_number(text);
}

std::optional<WrittenNumber> parse_cell_with_mark(std::string_view cell, char decimal_mark) {
  constexpr std::string_view kDigits = "0123456789";
  const size_t first = std::min(cell.find_first_of(kDigits), cell.size());
  const size_t end = std::min(cell.find_first_not_of(kDigits, first), cell.size());
  std::string plain(cell.substr(0, end));
  std::string_view rest = cell.substr(end);
  const bool may_be_grouped = end > first && end - first <= 3 && cell[first] != '0' &&
                              plain.find(decimal_mark) == std::string::npos;
  while (may_be_grouped && separator_size(rest, decimal_mark) > 0) {
    const std::string_view after = rest.substr(separator_size(rest, decimal_mark));
    if (std::min(after.find_first_not_of(kDigits), after.size()) != 3) {
      break;
    }
    plain += after.substr(0, 3);
    rest = after.substr(3);
  }
  plain += rest;
  const bool has_other_mark = plain.find(decimal_mark == ',' ? '.' : ',') != std::string::npos;
  return has_other_mark ? std::nullopt : parse_cell(plain);
}

std::string cell_text(std::string_view cell) {
  std::string text;
  for (size_t at = 0; at < cell.size(); at += cell.substr(at).starts_with("\"\"") ? 2 : 1) {
    text += cell[at];
  }
  return text;
}

}  // namespace graphrun
