// Decides whether finite differences bear out one directional derivative.
#pragma once

#include <cmath>
#include <vector>

#include "kernels/tensor/dtype.h"

namespace graphrun {

enum class GradientVerdict : uint8_t {
  // As near as rounding allows.
  Exact,
  // Within a few percent, with differences that are no more certain than that.
  Close,
  // The differences do not settle, as at a jump or the edge of a domain.
  Unclear,
  // The differences settle on another value.
  Wrong,
};

// A sum of terms with random signs.
struct WeightedSum {
  double total = 0;
  double squares = 0;
  // Whether a total that is not finite is to be expected.
  bool is_excused = false;

  void add(double term) { add({term, term * term}); }
  void add(const WeightedSum& other) {
    total += other.total;
    squares += other.squares;
    is_excused = is_excused || other.is_excused;
  }
  // The usual size of such a total, which by chance may itself be much smaller.
  double spread() const { return std::sqrt(squares); }
};

// Relative to the sizes of the values, with the most promising first.
std::vector<double> difference_steps(DType precision);

class GradientEvidence {
 public:
  // `size` is that of the function's value, which sets its rounding error.
  GradientEvidence(const WeightedSum& slope, double size, DType precision);

  // How far the function moves for a step ahead, and for a step back.
  void add(double step, const WeightedSum& ahead, const WeightedSum& behind);

  bool is_exact() const;
  GradientVerdict verdict() const;
  double by_gradient() const { return slope_.total; }
  double by_differences() const;

 private:
  struct Estimate {
    double step;
    double slope;
    double bend;  // between the slopes ahead and behind
    double spread;
  };

  struct Settled {
    double slope = NAN;
    double doubt = HUGE_VAL;
  };

  double gap(const Estimate& estimate) const { return std::fabs(estimate.slope - slope_.total); }
  double scale(const Estimate& estimate) const;
  double rounding_error(const Estimate& estimate, double step) const;
  Settled settled() const;
  bool is_refuted() const;

  WeightedSum slope_;
  double size_;
  DType precision_;
  std::vector<Estimate> estimates_;  // by rising step
};

}  // namespace graphrun
