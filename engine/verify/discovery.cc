#include "engine/verify/discovery.h"

#include <algorithm>

#include "format/input_file.h"
#include "format/natural_order.h"

namespace graphrun {
namespace {

namespace fs = std::filesystem;

bool is_document(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".yaml" || extension == ".yml" || extension == ".json";
}

void add_file(const fs::path& path, bool was_asked_for, std::vector<TestFile>& files) {
  TestFile file{display_name(path)};
  try {
    const DataNode document = load_document(path);
    if (!was_asked_for && !is_testable(document)) {
      return;
    }
    file.cases = read_cases(document);
  } catch (const Error& error) {
    file.error = render(error);
  }
  files.push_back(std::move(file));
}

void add_folder(const fs::path& folder, std::vector<TestFile>& files) {
  std::error_code error;
  for (const std::string& name : visible_names_in(folder)) {
    const fs::path path = folder / name;
    // A link to a folder is not followed, since it may lead back here.
    if (fs::is_directory(fs::symlink_status(path, error))) {
      add_folder(path, files);
    } else if (is_document(path) && fs::is_regular_file(path, error)) {
      add_file(path, false, files);
    }
  }
}

}  // namespace

std::vector<TestFile> find_test_files(const std::vector<fs::path>& paths) {
  std::vector<TestFile> files;
  for (const fs::path& path : paths) {
    std::error_code error;
    if (fs::is_directory(path, error)) {
      add_folder(path, files);
    } else if (path == "-" || !error) {
      add_file(path, true, files);
    } else {
      fail("cannot read '", path.string(), "': ", error.message());
    }
  }
  return files;
}

std::vector<std::string> visible_names_in(const fs::path& folder) {
  std::error_code error;
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    names.push_back(entry.path().filename());
  }
  if (error) {
    fail("cannot read the folder '", folder.string(), "': ", error.message());
  }
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  std::ranges::sort(names, natural_less);
  return names;
}

}  // namespace graphrun
