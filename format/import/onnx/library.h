// The functions in library/, which define ONNX's longer operators in the format itself.
#pragma once

#include <map>

#include "format/model/model.h"

namespace graphrun::onnx {

inline constexpr std::string_view kLibraryPrefix = "onnx_";

// The files of library/, one after the other.
std::string_view library_text();

// Parses only the functions that are asked for.
class Library {
 public:
  // Null if there is none of that name.
  const Function* find(const std::string& name);
  // Adds this function, and those that it needs, unless they are there.
  void add_to(std::vector<Function>& functions, const std::string& name);

 private:
  std::map<std::string, std::optional<Function>> known_;
};

}  // namespace graphrun::onnx
