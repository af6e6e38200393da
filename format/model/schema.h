#pragma once

#include <string_view>

namespace graphrun {

// The text of model.schema.json: the JSON Schema of models, libraries and suites.
std::string_view model_schema();

}  // namespace graphrun
