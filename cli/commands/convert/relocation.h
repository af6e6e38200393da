// Makes a model or suite valid in another folder.
#pragma once

#include <filesystem>

#include "format/document/document.h"

namespace graphrun::cli {

// The document, with each path leading from `folder` to the same file. Goldens must stay below
// their suite's folder, so they keep their paths, and those that are missing there are copied.
DataNode relocated(const DataNode& document, const std::filesystem::path& folder);

// The mapping with another value for one of its keys.
DataNode with_entry(const DataNode& mapping, std::string_view key, const DataNode& value);

}  // namespace graphrun::cli
