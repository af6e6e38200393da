// Sample calls of every operator, for the oracles to run.
#pragma once

#include <string>
#include <vector>

#include "kernels/tensor/shape.h"

namespace graphrun::oracles {

// What an input may hold, so that the call is defined and, but for chance, smooth.
enum class Domain : uint8_t {
  Any,
  Positive,
  // Floats between -1 and 1.
  Unit,
  // These two keep their dtype, whichever is tried: int32 from 0 to 2, and bool.
  Index,
  Mask,
};

struct SampleInput {
  Shape shape;
  Domain domain = Domain::Any;

  bool takes_dtype() const { return domain != Domain::Index && domain != Domain::Mask; }
};

enum class Fits : uint8_t { All, Floats, NoFloats };

// What puts a call out of the reach of some oracles.
enum class Limit : uint8_t {
  None,
  // Its gradient is zero by design.
  StopsGradient,
  // Its shape depends on its data, so vmap refuses it.
  DataShape,
  // Each call, and each slice, draws anew.
  Random,
  // It changes the parameter `p` or the queue `line`, which vmap refuses and gradients stop at.
  State,
};

struct Sample {
  // An expression that gives one tensor, from the inputs `a`, `b`, `c` and so on.
  std::string call;
  std::vector<SampleInput> inputs;
  Fits fits = Fits::All;
  Limit limit = Limit::None;

  bool takes(DType dtype) const {
    return fits == Fits::All || (fits == Fits::Floats) == is_float(dtype);
  }
};

const std::vector<Sample>& all_samples();

}  // namespace graphrun::oracles
