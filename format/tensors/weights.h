// A file of weights, under the names that the user wants for them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "format/tensors/tensor_spec.h"

namespace graphrun {

// Either prefix may be empty.
struct Renaming {
  std::string old_prefix;
  std::string new_prefix;
};

struct WeightsRules {
  // Each works on the names that those before it have left.
  std::vector<Renaming> renamings;
  // Whether every declared parameter must be filled, and every tensor used.
  bool is_strict = false;

  bool has_any() const { return is_strict || !renamings.empty(); }
};

// "OLD=NEW".
Renaming parse_renaming(const std::string& text);

// The data of each is a Tensor. Throws if a renaming matches nothing, or gives two tensors one
// name.
std::vector<Named<TensorSpec>> load_weights(const std::filesystem::path& path,
                                            const std::vector<Renaming>& renamings);

// For messages: "'a', 'b', 'c' and 4 more".
std::string some_names(const std::vector<std::string>& names);

}  // namespace graphrun
