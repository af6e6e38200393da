// The fourth oracle: vmap against a loop of slices.
#include "engine/testing/oracles/testing.h"
#include "kernels/tensor/comparison.h"

namespace graphrun::oracles {
namespace {

// No sample has an axis of this size, so it cannot be mistaken for another.
constexpr int64_t kBatch = 7;

using Mix = std::vector<bool>;  // which arguments are mapped

std::vector<Mix> all_mixes(size_t count) {
  return each(counting(1, 1 << count), [&](int bits) {
    return each(counting(0, static_cast<int>(count)),
                [&](int index) { return (bits >> index) % 2 == 1; });
  });
}

DType main_dtype(const Sample& sample) {
  return sample.takes(DType::Float64) ? DType::Float64 : DType::Int32;
}

// Beside each input `a` is a batch of them, `many_a`. Outputs come in pairs that must agree.
class MappedModel : public SampleModel {
 public:
  MappedModel(const Sample& sample, DType dtype)
      : SampleModel(sample, dtype), names_(input_names(sample)) {
    for (size_t index = 0; index < names_.size(); ++index) {
      const SampleInput& input = sample.inputs[index];
      add_input("many_" + names_[index],
                draw({inserted(input.shape, 0, kBatch), input.domain}, dtype, 100 + index));
    }
  }

  // One text for each argument, where `$` stands for its name.
  std::string spelled(const Mix& mix, const std::string& mapped, const std::string& other) const {
    Texts items;
    for (size_t index = 0; index < names_.size(); ++index) {
      std::string item = mix[index] ? mapped : other;
      if (const size_t place = item.find('$'); place != std::string::npos) {
        item.replace(place, 1, names_[index]);
      }
      items.push_back(item);
    }
    return join(items);
  }

  std::string mapped(const std::string& function, const Mix& mix) const {
    return str("vmap(", function, ", [", spelled(mix, "0", "none"), "])");
  }

  void compare(const std::string& got, const std::string& want) {
    add_output(str("got", pairs_), got);
    add_output(str("want", pairs_), want);
    ++pairs_;
  }

  void compare_with_loop(const std::string& function, const Mix& mix) {
    compare(str(mapped(function, mix), "(", spelled(mix, "many_$", "$"), ")"),
            stacked(str(function, "(", spelled(mix, "many_$[i]", "$"), ")"), "i"));
  }

  static std::string stacked(const std::string& item, const std::string& counter, int axis = 0) {
    return str("Stack([", item, " for ", counter, " in range(", kBatch, ")], ", axis, ")");
  }

  void check(Mode mode) const {
    INFO(text());
    const NamedTensors outputs = run("cpu", mode);
    for (size_t index = 0; index < outputs.size(); index += 2) {
      INFO(outputs[index].name << (mode == Mode::Graph ? " in graph mode" : " in pynative mode"));
      CHECK_THAT(compare_tensors(outputs[index].value, outputs[index + 1].value, {}).problem,
                 is_blank());
    }
  }

 private:
  Texts names_;
  int pairs_ = 0;
};

std::vector<Sample> samples_with(const std::vector<Limit>& limits) {
  std::vector<Sample> samples = all_samples();
  std::erase_if(samples, [&](const Sample& sample) { return !contains(limits, sample.limit); });
  return samples;
}

const std::vector<Sample>& mappable_samples() {
  static const std::vector<Sample> samples = samples_with({Limit::None, Limit::StopsGradient});
  return samples;
}

TEST_CASE("vmap agrees with a loop, in every dtype and for each mix of mapped arguments") {
  const Sample sample = GENERATE(from_range(mappable_samples()));
  for (const DType dtype : kAllDTypes) {
    if (sample.takes(dtype)) {
      MappedModel model(sample, dtype);
      for (const Mix& mix : all_mixes(sample.inputs.size())) {
        model.compare_with_loop("f", mix);
      }
      model.check(Mode::Pynative);
      if (dtype == main_dtype(sample)) {
        model.check(Mode::Graph);
      }
    }
  }
}

TEST_CASE("vmap agrees with loops when it is nested, and along the last axis") {
  const Sample sample = GENERATE(from_range(mappable_samples()));
  MappedModel model(sample, main_dtype(sample));
  const Mix all(sample.inputs.size(), true);
  const Mix first = replacing(Mix(all.size(), false), 0, true);
  const Mix others = replacing(all, 0, false);
  const std::string each_slice = str("f(", model.spelled(all, "many_$[i]", ""), ")");

  model.compare(str("vmap(f, -1, -1)(", model.spelled(all, "Stack(many_$, -1)", ""), ")"),
                MappedModel::stacked(each_slice, "i", -1));
  const std::string loop = MappedModel::stacked(each_slice, "i");
  model.add_function("twice", "x", "Stack((x, Reverse(x, 0)))");
  model.compare(str("vmap(vmap(f))(", model.spelled(all, "twice(many_$)", ""), ")"),
                str("twice(", loop, ")"));
  if (all.size() > 1) {
    const std::string crossed = str("f(", model.spelled(first, "many_$[i]", "many_$[j]"), ")");
    model.compare(str(model.mapped(model.mapped("f", others), first), "(",
                      model.spelled(all, "many_$", ""), ")"),
                  MappedModel::stacked(MappedModel::stacked(crossed, "j"), "i"));
  }
  model.check(GENERATE(Mode::Graph, Mode::Pynative));
}

TEST_CASE("vmap agrees with a loop around grad, and inside it") {
  const Sample sample = GENERATE(from_range(mappable_samples()));
  if (!has_float_result(sample)) {
    return;
  }
  MappedModel model(sample, DType::Float64);
  const std::string& arguments = model.arguments();
  const auto slopes = [&](const std::string& function, const std::string& given) {
    return str("Concat([Reshape(g, -1) for g in grad(", function, ", ", float_positions(sample),
               ")(", given, ")])");
  };
  model.add_function("bent", str("Atan(f(", arguments, "))"));
  model.add_function("slopes", slopes("bent", arguments));
  int number = 0;
  for (const Mix& mix : all_mixes(sample.inputs.size())) {
    model.compare_with_loop("slopes", mix);
    const std::string looped = str("looped", number++);
    model.add_function(
        looped, MappedModel::stacked(str("bent(", model.spelled(mix, "$[i]", "$"), ")"), "i"));
    const std::string given = model.spelled(mix, "many_$", "$");
    model.compare(slopes(model.mapped("bent", mix), given), slopes(looped, given));
  }
  model.check(GENERATE(Mode::Graph, Mode::Pynative));
}

TEST_CASE("under vmap, equal slices get their own random draws") {
  const Sample sample = GENERATE(from_range(samples_with({Limit::Random})));
  SampleModel model(sample, DType::Float32);
  model.add_output("y", "Unstack(vmap(f)(Stack((a, a))))");
  INFO(sample.call);
  const NamedTensors slices = model.run();
  CHECK_FALSE(compare_tensors(slices[0].value, slices[1].value, {}).agrees());
  const NamedTensors pynative = model.run("ref", Mode::Pynative);
  CHECK_THAT(compare_tensors(slices[1].value, pynative[1].value, {}).problem, is_blank());
}

TEST_CASE("vmap refuses to change state, or to give each slice its own shape") {
  const Sample sample = GENERATE(from_range(samples_with({Limit::State, Limit::DataShape})));
  MappedModel model(sample, DType::Float32);
  model.compare_with_loop("f", Mix(sample.inputs.size(), true));
  INFO(sample.call);
  CHECK_THROWS_WITH(model.run("cpu", GENERATE(Mode::Graph, Mode::Pynative)), mentions("vmap"));
}

}  // namespace
}  // namespace graphrun::oracles
