#pragma once

#include "engine/primitives/maths.h"

namespace graphrun {

// x less its maximum along an axis. The shift cancels out of a softmax, and so has no gradient.
inline Array below_maximum(const Array& x, int axis) {
  return x - reduce_keeping(Op::Max, stop_gradient(x), {axis});
}

inline Array log_sum_exp(const Array& shifted, int axis) {
  return apply(Op::Log, reduce_keeping(Op::Add, apply(Op::Exp, shifted), {axis}));
}

inline Array log_softmax(const Array& x, int axis) {
  const Array shifted = below_maximum(x, axis);
  return shifted - log_sum_exp(shifted, axis);
}

}  // namespace graphrun
