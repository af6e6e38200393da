#include "engine/primitives/assembly.h"

#include "engine/primitives/batch.h"
#include "engine/primitives/tangents.h"
#include "engine/primitives/views.h"
#include "engine/trace/builder.h"

namespace graphrun {

std::string Embed::text() const {
  return str("embed ", window_);
}

Types Embed::result_types(const Types& inputs) const {
  require(Slice(window_).result_types({inputs[1]})[0] == inputs[0], inputs);
  return {inputs[1]};
}

Array Embed::transposed(const Application& at, const Array& cotangent, size_t input) const {
  return input == 0 ? slice(cotangent, window_)
                    : embed(cotangent, zeros(at.inputs[0].type()), window_);
}

Array Embed::with_batch_axis(const Arrays& inputs) const {
  return embed(inputs[1], inputs[0], in_each_slice(window_, inputs[0].shape()[0]));
}

std::vector<Window> Concat::windows(const Types& pieces) const {
  int64_t end = 0;
  return each(pieces, [&](const TensorType& piece) {
    const int64_t size = piece.shape()[axis_];
    end += size;
    return Window::whole(piece.shape()).along(axis_, end - size, size);
  });
}

std::string Concat::text() const {
  return str("concat axis=", axis_);
}

Types Concat::result_types(const Types& inputs) const {
  int64_t total = 0;
  for (const TensorType& piece : inputs) {
    require(piece.dtype() == inputs[0].dtype() &&
                without(piece.shape(), axis_) == without(inputs[0].shape(), axis_),
            inputs);
    if (__builtin_add_overflow(total, piece.shape()[axis_], &total)) {
      fail("the result is too large: its size is past the limit of int64");
    }
  }
  return {inputs[0].with_shape(replacing(inputs[0].shape(), axis_, total))};
}

Tangents Concat::jvp(const Application& at, const Tangents& tangents) const {
  return {concat(or_zeros(tangents, types_of(at.inputs)), axis_)};
}

Tangents Concat::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  const std::vector<Window> places = windows(types_of(at.inputs));
  Tangents result(wanted.size());
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (wanted[index]) {
      result[index] = slice(*cotangents[0], places[index]);
    }
  }
  return result;
}

std::vector<Batched> Concat::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  return {
      {concat(each(inputs, [&](const Batched& x) { return batch.spread(x); }), axis_ + 1), true}};
}

}  // namespace graphrun
