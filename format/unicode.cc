#include "format/unicode.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>

namespace graphrun {
namespace {

constexpr char32_t kReplacement = 0xfffd;

bool is_surrogate(char32_t unit) {
  return unit >= 0xd800 && unit < 0xe000;
}

bool is_outside_ascii(char byte) {
  return (byte & 0x80) != 0;
}

std::string decode_utf16(std::string_view bytes, bool is_big_endian) {
  const auto unit_at = [&](size_t at) {
    const char32_t first = static_cast<uint8_t>(bytes[at]);
    const char32_t second = static_cast<uint8_t>(bytes[at + 1]);
    return is_big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit_at(at);
    if (character >> 10 == 0x36 && at + 3 < bytes.size() && unit_at(at + 2) >> 10 == 0x37) {
      at += 2;
      character = 0x10000 + ((character & 0x3ff) << 10 | (unit_at(at) & 0x3ff));
    }
    append_utf8(text, character);
  }
  return text;
}

void decode(std::string& bytes) {
  // With no byte-order mark, UTF-16 shows in the zero halves of its first, ASCII, characters.
  const auto has_zeros_from = [&](size_t at) {
    return bytes.size() >= 4 && bytes[at] == 0 && bytes[at + 2] == 0 && bytes[1 - at] != 0;
  };
  if (bytes.starts_with("\xff\xfe") || has_zeros_from(1)) {
    bytes = decode_utf16(bytes, false);
  } else if (bytes.starts_with("\xfe\xff") || has_zeros_from(0)) {
    bytes = decode_utf16(bytes, true);
  }
}

}  // namespace

size_t character_size(std::string_view text) {
  const auto first = static_cast<uint8_t>(text.front());
  if (first < 0x80) {
    return 1;
  }
  const size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  if (first < 0xc2 || first > 0xf4 || text.size() < size) {
    return 0;
  }
  char32_t character = first & (0x7f >> size);
  for (char byte : text.substr(1, size - 1)) {
    if (!is_continuation_byte(byte)) {
      return 0;
    }
    character = character << 6 | (byte & 0x3f);
  }
  const bool is_overlong = (size == 3 && character < 0x800) || (size == 4 && character < 0x10000);
  return is_overlong || is_surrogate(character) || character > 0x10ffff ? 0 : size;
}

size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_continuation_byte);
}

std::string lower_case(std::string_view text) {
  std::string lower;
  for (char c : text) {
    lower += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

void append_utf8(std::string& text, char32_t character) {
  if (is_surrogate(character) || character > 0x10ffff) {
    character = kReplacement;
  }
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int continuations = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xff80 >> continuations | character >> 6 * continuations);
  for (int left = continuations - 1; left >= 0; --left) {
    text += static_cast<char>(0x80 | (character >> 6 * left & 0x3f));
  }
}

std::string normalize_text(std::string text) {
  decode(text);
  size_t kept = 0;
  for (size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (text[at + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  text.resize(kept);
  return text;
}

std::string from_windows_1252(std::string text) {
  std::string_view rest = text;
  while (const size_t size = rest.empty() ? 0 : character_size(rest)) {
    rest.remove_prefix(size);
  }
  iconv_t converter = rest.empty() ? nullptr : iconv_open("UTF-8", "WINDOWS-1252");
  if (converter == nullptr || reinterpret_cast<intptr_t>(converter) == -1) {
    return text;
  }
  // A byte becomes three at most.
  std::string decoded(text.size() + 2 * std::ranges::count_if(text, is_outside_ascii), '\0');
  char* from = text.data();
  char* to = decoded.data();
  size_t unread = text.size();
  size_t room = decoded.size();
  const bool is_whole = iconv(converter, &from, &unread, &to, &room) == 0;
  iconv_close(converter);
  decoded.resize(decoded.size() - room);
  return is_whole ? decoded : text;
}

bool starts_with_smart_quote(std::string_view text) {
  const std::string_view first = text.substr(0, 3);
  return first == "‘" || first == "’" || first == "“" || first == "”" || first == "„";
}

}  // namespace graphrun
