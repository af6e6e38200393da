#include "cli/commands/train/plot.h"

#include <cmath>
#include <cstdio>

#include "cli/process/escaping.h"
#include "cli/reports/svg.h"
#include "kernels/support/lists.h"

namespace graphrun::cli {
namespace {

constexpr int kPictureWidth = 720;
constexpr int kPanelHeight = 260;
constexpr double kAxisLeft = 70;
constexpr double kAxisRight = 700;
constexpr double kAxisTop = 40;
constexpr double kAxisBottom = 215;
// With more epochs than this, the dots would hide the line.
constexpr size_t kMostDots = 60;

constexpr std::string_view kPlotStyle = R"(<style>
text { font: 12px sans-serif; fill: #444 }
.title { font-size: 14px; font-weight: bold; fill: #111 }
line { stroke: #e2e2e2 }
polyline { fill: none; stroke: currentColor; stroke-width: 2 }
circle, .train text, .validation text { fill: currentColor }
.train { color: #1f6fb2 }
.validation { color: #c75b12 }
</style>
<rect width="100%" height="100%" fill="white"/>
)";

// Maps numbers to pixels, and has ticks at round numbers.
class PlotAxis {
 public:
  PlotAxis(double low, double high, double least_step, double from, double to)
      : from_(from), to_(to) {
    const double wanted = std::max((high - low) / 5, least_step);
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    step_ = decade * (wanted <= decade       ? 1
                      : wanted <= 2 * decade ? 2
                      : wanted <= 5 * decade ? 5
                                             : 10);
    first_ = std::floor(low / step_);
    steps_ = std::max(static_cast<int>(std::ceil(high / step_) - first_), 1);
  }

  double pixel(double number) const {
    return from_ + (to_ - from_) * (number / step_ - first_) / steps_;
  }

  std::vector<double> ticks() const {
    return each(counting(0, steps_ + 1), [this](int step) { return (first_ + step) * step_; });
  }

 private:
  double from_;
  double to_;
  double step_;
  double first_;  // in steps
  int steps_;
};

std::string axes_drawing(const PlotAxis& across, const PlotAxis& up) {
  std::string svg = svg_text({(kAxisLeft + kAxisRight) / 2, kAxisBottom + 36}, "epoch");
  for (double tick : across.ticks()) {
    svg += svg_text({across.pixel(tick), kAxisBottom + 18}, std::to_string(std::llround(tick)));
  }
  for (double tick : up.ticks()) {
    svg += svg_level(kAxisLeft, kAxisRight, up.pixel(tick), metric_value_text(tick));
  }
  return svg;
}

bool is_drawable(double value) {
  return std::abs(value) < 1e300;
}

std::string curve_drawing(const Curve& curve, const PlotAxis& across, const PlotAxis& up,
                          double legend_x) {
  std::vector<Point> points;
  std::string dots;
  for (size_t index = 0; index < curve.values.size(); ++index) {
    if (!is_drawable(curve.values[index])) {
      continue;
    }
    points.push_back({across.pixel(static_cast<double>(index + 1)), up.pixel(curve.values[index])});
    if (curve.values.size() <= kMostDots) {
      dots += svg_dot(points.back(),
                      str("epoch ", index + 1, ": ", metric_value_text(curve.values[index])));
    }
  }
  const std::string legend = str(curve.split, " ", metric_value_text(curve.values.back()));
  return str("<g class=\"", xml_text(curve.split), "\">\n", svg_curve(points), dots,
             svg_text({legend_x, kAxisTop - 14}, legend, "end"), "</g>\n");
}

std::string panel_drawing(const std::string& metric, History curves) {
  std::erase_if(curves,
                [&](const Curve& curve) { return curve.metric != metric || curve.values.empty(); });
  std::vector<double> values;
  size_t epochs = 1;
  for (const Curve& curve : curves) {
    std::ranges::copy_if(curve.values, std::back_inserter(values), is_drawable);
    epochs = std::max(epochs, curve.values.size());
  }
  const auto [low, high] = std::ranges::minmax(values.empty() ? std::vector{0.0} : values);
  const PlotAxis across(1, static_cast<double>(epochs), 1, kAxisLeft, kAxisRight);
  // Labels have four digits.
  const PlotAxis up(low, high, std::max(std::abs(high) * 1e-3, 1e-12), kAxisBottom, kAxisTop);
  std::string svg =
      svg_text({kAxisLeft, kAxisTop - 14}, metric, "start", "title") + axes_drawing(across, up);
  for (size_t index = 0; index < curves.size(); ++index) {
    const auto later = static_cast<double>(curves.size() - 1 - index);
    svg += curve_drawing(curves[index], across, up, kAxisRight - 140 * later);
  }
  return svg;
}

}  // namespace

std::string metric_value_text(double value) {
  std::string text(32, ' ');
  text.resize(std::snprintf(text.data(), text.size(), "%.4g", value));
  return text;
}

std::string plot_curves(const History& history) {
  std::vector<std::string> metrics;
  std::string panels;
  for (const Curve& curve : history) {
    if (!contains(metrics, curve.metric)) {
      panels += str("<g transform=\"translate(0 ", metrics.size() * kPanelHeight, ")\">\n",
                    panel_drawing(curve.metric, history), "</g>\n");
      metrics.push_back(curve.metric);
    }
  }
  const size_t height = std::max<size_t>(metrics.size(), 1) * kPanelHeight;
  return str(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", kPictureWidth, "\" height=\"",
             height, "\" viewBox=\"0 0 ", kPictureWidth, " ", height, "\">\n", kPlotStyle, panels,
             "</svg>\n");
}

}  // namespace graphrun::cli
