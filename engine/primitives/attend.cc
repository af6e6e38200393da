#include "engine/primitives/attend.h"

#include "engine/primitives/batch.h"
#include "engine/trace/builder.h"
#include "engine/trace/maths.h"
#include "engine/transforms/tape.h"

namespace graphrun {
namespace {

constexpr size_t kMaskOperand = 3;

Array masked_scores(const Arrays& operands, const AttentionSettings& settings) {
  Array scores = matmul(operands[0], transpose_matrices(operands[1])) * settings.scale;
  const Shape pairs = part(scores.shape(), scores.rank() - 2);
  if (operands.size() > kMaskOperand) {
    const Array& mask = operands[kMaskOperand];
    scores = mask.dtype() == DType::Bool ? select(mask, scores, -HUGE_VAL) : scores + mask;
  }
  if (settings.is_causal) {
    const Array last_key = iota(DType::Int32, pairs, 0) + (pairs[1] - pairs[0]);
    scores = select(iota(DType::Int32, pairs, 1) <= last_key, scores, -HUGE_VAL);
  }
  return scores;
}

// If it is safe, a query that sees no key gets zeros, not NaN.
Array attend_by_parts(const Arrays& operands, const AttentionSettings& settings) {
  const Array scores = masked_scores(operands, settings);
  const Axes keys = {scores.rank() - 1};
  const Array top = reduce_keeping(Op::Max, stop_gradient(scores), keys);
  const Array is_blind = settings.is_safe ? equal(top, -HUGE_VAL) : scalar(DType::Bool, false);
  const Array weights = apply(Op::Exp, scores - select(is_blind, 0, top));
  const Array total = select(is_blind, 1, reduce_keeping(Op::Add, weights, keys));
  return matmul(weights * (1 / total), operands[2]);
}

}  // namespace

Array attend(const Arrays& operands, const AttentionSettings& settings) {
  const auto is_empty = [](const Array& operand) { return operand.count() == 0; };
  if (operands[0].dtype() != DType::Float32 || std::ranges::any_of(operands, is_empty)) {
    return attend_by_parts(operands, settings);
  }
  const Shape batch = broadcast_shapes(each(operands, [](const Array& operand) {
    return Array::unknown(operand.type().with_shape(part(operand.shape(), 0, operand.rank() - 2)));
  }));
  const Arrays spread = each(operands, [&](const Array& operand) {
    return broadcast(operand, joined(batch, part(operand.shape(), operand.rank() - 2)));
  });
  const auto by_parts = [&](const Arrays& inputs) {
    const Builder::PlaceScope nowhere(Builder::Place{});
    return Arrays{attend_by_parts(inputs, settings)};
  };
  return emit<Attend>(spread, settings, Builder::current().trace(types_of(spread), by_parts).graph);
}

Attention Attend::form(const Types& inputs) const {
  const Shape& q = inputs[0].shape();
  const Shape& v = inputs[2].shape();
  Attention form{
      part(q, 0, q.size() - 2), q.end()[-2],         v.end()[-2],      q.back(), v.back(),
      settings_.scale,          settings_.is_causal, settings_.is_safe};
  if (inputs.size() > kMaskOperand) {
    form.mask = Attention::Mask{inputs[kMaskOperand].dtype()};
  }
  return form;
}

std::string Attend::text() const {
  return str("attend scale=", to_text(settings_.scale, DType::Float64),
             settings_.is_causal ? " causal" : "", settings_.is_safe ? "" : " unsafe");
}

Types Attend::result_types(const Types& inputs) const {
  require(inputs == spelled_out_.types_of(spelled_out_.inputs), inputs);
  return spelled_out_.types_of(spelled_out_.outputs);
}

Tangents Attend::jvp(const Application& at, const Tangents& tangents) const {
  return push_forward(spelled_out_, at.inputs, tangents).tangents;
}

Tangents Attend::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  return pull_back(spelled_out_, at.inputs, cotangents, wanted);
}

std::vector<Batched> Attend::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  return {
      {attend(each(inputs, [&](const Batched& x) { return batch.spread(x); }), settings_), true}};
}

}  // namespace graphrun
