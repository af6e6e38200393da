// Places in the files that users write, and errors that point at them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/support/error.h"

namespace graphrun {

// The UTF-8 text of a file or of a command-line argument.
class Source {
 public:
  // Text that the program made has no lines that a user could look up.
  enum class Author : uint8_t { User, Program };

  Source(std::string name, std::string text, Author author = Author::User);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  bool has_lines() const { return author_ == Author::User; }
  // Both count from 1; columns count characters.
  int line_of(size_t offset) const;
  int column_of(size_t offset) const;

 private:
  std::string name_;
  std::string text_;
  Author author_;
  std::vector<size_t> line_starts_;
};

// A range of bytes in a source. With no source, it is nowhere.
struct Span {
  std::shared_ptr<const Source> source;
  uint32_t begin = 0;
  uint32_t end = 0;

  std::string_view text() const;
  // "models/mlp.yaml:14", or "" for nowhere.
  std::string file_and_line() const;
};

// All of a text that comes from no file, such as a command-line argument.
Span span_of_text(std::string name, std::string text);
// All of a text that the program made of `place`, such as an ONNX node. It has no line numbers.
Span span_of_made_text(std::string place, std::string text);

// what() is the bare message.
class SourceError : public Error {
 public:
  SourceError(Span span, const Error& error) : Error(error), span_(std::move(span)) {}

  const Span& span() const { return span_; }
  // Lines shown below the quoted source, such as "in function 'layer', called at mlp.yaml:22".
  const std::vector<std::string>& notes() const { return notes_; }
  void add_note(std::string note) { notes_.push_back(std::move(note)); }

 private:
  Span span_;
  std::vector<std::string> notes_;
};

template <typename... Pieces>
[[noreturn, gnu::cold, gnu::noinline]] void fail_at(const Span& span, const Pieces&... pieces) {
  throw SourceError(span, Error(str(pieces...)));
}

// Runs `work`, and gives this place to any Error that has none yet.
template <typename Work>
decltype(auto) at_span(const Span& span, Work&& work) {
  try {
    return work();
  } catch (const SourceError&) {
    throw;
  } catch (const Error& error) {
    throw SourceError(span, error);
  }
}

// The whole report: place, message, quoted line and notes. It has no final newline.
std::string render(const std::exception& error, bool with_colour = false);

// Counts insertions, deletions, changes and swaps of neighbours.
size_t edit_distance(std::string_view a, std::string_view b);

// "; did you mean 'ReLU'?" if a candidate is close to `word`, else "".
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace graphrun
