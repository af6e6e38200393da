// Builds the JSON that commands print.
#pragma once

#include <string>
#include <vector>

#include "format/document/print.h"
#include "kernels/support/text.h"

namespace graphrun::cli {

class JsonObject {
 public:
  JsonObject& add_text(std::string_view key, std::string_view text) {
    return add_json(key, json_string(text));
  }

  // A bool, an integer or a finite float.
  template <typename Number>
  JsonObject& add(std::string_view key, Number number) {
    return add_json(key, graphrun::to_text(number));
  }

  JsonObject& add_json(std::string_view key, std::string_view json) {
    members_.push_back(str(json_string(key), ": ", json));
    return *this;
  }

  std::string json() const { return str("{", join(members_), "}"); }

 private:
  std::vector<std::string> members_;
};

// Each item is JSON already.
inline std::string json_list(const std::vector<std::string>& items) {
  return str("[", join(items), "]");
}

}  // namespace graphrun::cli
