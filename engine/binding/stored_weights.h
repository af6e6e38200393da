// The weights file of a session: hands out its tensors, and judges how they fit the model.
#pragma once

#include <map>

#include "engine/binding/parameter_use.h"
#include "engine/binding/settings.h"

namespace graphrun {

// The one that the settings choose, or else the model's own.
std::optional<WeightsFile> weights_file_of(const Model& model, const ModelSettings& settings);

// Its tensors, renamed; none if there is no file. One of a kind that is not read throws on use.
NamedTensors weights_of(const Model& model, const ModelSettings& settings);

class StoredWeights {
 public:
  StoredWeights(const Model& model, const ModelSettings& settings);

  const std::optional<WeightsFile>& file() const { return file_; }

  // For a declared parameter, by its name or an alias.
  std::optional<Tensor> take(const std::string& name);
  // For one of names_left(). Nothing, if it cannot be read and the model cannot reach it.
  std::optional<Tensor> take_undeclared(const std::string& name);
  // In natural order.
  std::vector<std::string> names_left() const;

  // The end of a message about parameters that are not filled.
  std::string advice_on(const std::vector<std::string>& unfilled);

  // Once all are taken. Throws if the file fills nothing, or if the fit is not as strict as asked.
  // Returns the notes.
  std::vector<std::string> judge_fit(const std::vector<std::string>& unfilled);

 private:
  void resolve_aliases();
  void take_built_in(const Named<Tensor>& built_in, const TensorSpec& stored);
  const ParameterUse& use();
  std::vector<std::string> unnamed_by_model();

  const Model& model_;
  bool is_strict_;
  std::optional<WeightsFile> file_;
  std::map<std::string, TensorSpec> left_;
  bool fills_declared_ = false;
  std::vector<std::string> undeclared_;
  std::vector<std::string> passed_over_;
  std::optional<ParameterUse> use_;  // worked out only if it is needed
};

}  // namespace graphrun
