// Statements as text, each with the ONNX node that it comes from.
#pragma once

#include <set>
#include <unordered_set>

#include "format/import/onnx/messages.h"
#include "format/model/model.h"

namespace graphrun::onnx {

struct Line;
using Lines = std::vector<Line>;

struct Line {
  enum class Kind : uint8_t { Bind, If, While };

  Kind kind = Kind::Bind;
  // Stands where a file's name would in messages: "model.onnx: Conv node '/conv1/Conv'".
  std::string place;
  Texts targets;
  std::string text;  // the value or the condition
  Lines body;
  Lines otherwise;
};

// The names that statements mention.
struct Mentions {
  // With `a.b.c`, also `a.b` and `a`.
  std::unordered_set<std::string> read;
  std::set<std::string> called;

  void add(std::string_view text);
};

// Drops the lines whose targets nothing mentions, and adds the mentions of the others.
void drop_unused_lines(Lines& lines, Mentions& mentions);

Block parse_lines(const Lines& lines, NameTable& names);
Expression parse_text(const std::string& place, const std::string& text, NameTable& names);

}  // namespace graphrun::onnx
