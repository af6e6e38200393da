#include "engine/verify/compare/input_sets.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/verify/cases/discovery.h"
#include "format/files/input_file.h"

namespace graphrun {

int64_t InputSweep::count() const {
  Shape choices = {trials, std::max<int64_t>(std::ssize(files), 1)};
  for (const Named<std::vector<int64_t>>& symbol : dims) {
    choices.push_back(std::ssize(symbol.value));
  }
  int64_t total = 1;
  for (int64_t choice : choices) {
    if (__builtin_mul_overflow(total, choice, &total)) {
      fail("the sizes, files and trials make too many inputs to count");
    }
  }
  return total;
}

InputSet InputSweep::at(int64_t index) const {
  const auto next_choice = [&](int64_t choices) {
    return std::exchange(index, index / choices) % choices;
  };
  InputSet set{.seed = first_seed + next_choice(trials)};
  if (!files.empty()) {
    set.file = folder / files[next_choice(std::ssize(files))];
  }
  set.name = files.empty() ? given_file : set.file;
  std::vector<std::string> words;
  for (const auto& [symbol, sizes] : dims) {
    set.dims[symbol] = sizes[next_choice(std::ssize(sizes))];
    words.push_back(str(symbol, "=", set.dims[symbol]));
  }
  if (!set.name.empty()) {
    words.push_back(set.name.filename());
  }
  if (trials > 1 || words.empty()) {
    words.push_back(str("seed=", set.seed));
  }
  set.label = join(words, " ");
  return set;
}

std::vector<std::string> tensor_files_in(const std::filesystem::path& folder) {
  // Beside archives, a table or an image is more likely a report than an input.
  const std::array<std::vector<std::string_view>, 2> kinds = {{
      {".npz", ".safetensors", ".npy", ".json", ".yaml", ".yml"},
      {".csv", ".tsv", ".jpg", ".jpeg", ".png"},
  }};
  for (const std::vector<std::string_view>& extensions : kinds) {
    std::vector<std::string> files = visible_names_in(folder);
    std::erase_if(files, [&](const std::string& name) {
      return std::ranges::count(extensions, extension_of(name)) == 0;
    });
    if (!files.empty()) {
      return files;
    }
  }
  fail("the folder '", folder.string(), "' holds no tensor file (", join(kinds[0]), ", ",
       join(kinds[1]), ")");
}

}  // namespace graphrun
