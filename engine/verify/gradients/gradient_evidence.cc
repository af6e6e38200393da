#include "engine/verify/gradients/gradient_evidence.h"

#include <algorithm>
#include <cfloat>

namespace graphrun {
namespace {

// Both are relative to the usual size of the derivative.
constexpr double kExactGap = 1e-6;
constexpr double kCloseGap = 0.03;
// The last bits that a run may lose, as a multiple of epsilon.
constexpr double kRoundings = 8;
// A gradient is wrong only if it is off by this many times the doubt in the differences.
constexpr double kMargin = 10;

}  // namespace

std::vector<double> difference_steps(DType precision) {
  // Small steps cross fewer corners; large ones lose less to rounding.
  if (precision == DType::Float64) {
    return {1e-6, 1e-8, 1e-7, 1e-5, 1e-4};
  }
  return {3e-3, 1e-3, 1e-2, 3e-4, 1e-4};
}

GradientEvidence::GradientEvidence(const WeightedSum& slope, double size, DType precision)
    : slope_(slope), size_(size), precision_(precision) {}

void GradientEvidence::add(double step, const WeightedSum& ahead, const WeightedSum& behind) {
  const Estimate estimate{.step = step,
                          .slope = (ahead.total - behind.total) / (2 * step),
                          .bend = std::fabs(ahead.total + behind.total) / step,
                          .spread = std::min(ahead.spread(), behind.spread()) / step};
  if (std::isfinite(estimate.slope)) {
    estimates_.push_back(estimate);
    std::ranges::sort(estimates_, {}, &Estimate::step);
  }
}

bool GradientEvidence::is_exact() const {
  const double best_step = difference_steps(precision_).front();
  return std::isfinite(slope_.total) && std::ranges::any_of(estimates_, [&](const Estimate& one) {
           return gap(one) <= kExactGap * scale(one) + rounding_error(one, best_step);
         });
}

GradientVerdict GradientEvidence::verdict() const {
  if (is_exact()) {
    return GradientVerdict::Exact;
  }
  if (is_refuted()) {
    return GradientVerdict::Wrong;
  }
  const auto is_close = [&](const Estimate& one) { return gap(one) < kCloseGap * scale(one); };
  return std::ranges::any_of(estimates_, is_close) ? GradientVerdict::Close
                                                   : GradientVerdict::Unclear;
}

double GradientEvidence::by_differences() const {
  return estimates_.size() == 1 ? estimates_[0].slope : settled().slope;
}

double GradientEvidence::scale(const Estimate& estimate) const {
  return std::isfinite(slope_.total) ? std::max(slope_.spread(), estimate.spread) : estimate.spread;
}

// The last term is for a function that is 0 throughout, whose gradient is all rounding.
double GradientEvidence::rounding_error(const Estimate& estimate, double step) const {
  const double epsilon = precision_ == DType::Float64 ? DBL_EPSILON : FLT_EPSILON;
  return kRoundings * epsilon * ((size_ + scale(estimate)) / step + 1);
}

// The estimate that agrees best with that of the next step, and with itself on both sides.
GradientEvidence::Settled GradientEvidence::settled() const {
  Settled best;
  for (size_t index = 0; index + 1 < estimates_.size(); ++index) {
    const Estimate& estimate = estimates_[index];
    const double doubt = std::fabs(estimate.slope - estimates_[index + 1].slope) + estimate.bend +
                         rounding_error(estimate, estimate.step);
    if (doubt < best.doubt) {
      best = {estimate.slope, doubt};
    }
  }
  return best;
}

bool GradientEvidence::is_refuted() const {
  const Settled best = settled();
  if (!std::isfinite(slope_.total)) {
    return !slope_.is_excused && kMargin * best.doubt < std::fabs(best.slope);
  }
  const double distance = std::fabs(best.slope - slope_.total);
  // Over a fine staircase, small steps and large ones each settle, on different values.
  const auto is_far = [&](const Estimate& one) { return gap(one) > distance / 2; };
  return distance > kMargin * best.doubt && std::ranges::all_of(estimates_, is_far);
}

}  // namespace graphrun
