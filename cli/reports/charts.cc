#include "cli/reports/charts.h"

#include <algorithm>
#include <cmath>

#include "cli/process/escaping.h"
#include "cli/reports/svg.h"
#include "cli/reports/table.h"

namespace graphrun::cli {
namespace {

// The plot, within a picture of 900 by 200.
constexpr double kPlotLeft = 50;
constexpr double kPlotWidth = 840;
constexpr double kPlotBottom = 160;
constexpr double kPlotHeight = 140;

std::string level_line(double y, const std::string& label) {
  return svg_level(kPlotLeft, kPlotLeft + kPlotWidth, y, label);
}

std::string chart_frame(const std::string& content, const std::string& axis_title) {
  return str(R"(<svg viewBox="0 0 900 200" role="img" aria-label=")", xml_text(axis_title), "\">",
             content, svg_text({kPlotLeft + kPlotWidth / 2, kPlotBottom + 35}, axis_title),
             "</svg>");
}

// The middle of one of `count` equal columns.
double column_middle(size_t index, size_t count) {
  return kPlotLeft + kPlotWidth * (static_cast<double>(index) + 0.5) / static_cast<double>(count);
}

// Whole powers of ten, above a level for errors of 0.
class DecadeScale {
 public:
  explicit DecadeScale(std::span<const ComparisonRow> layers) {
    std::vector<double> exponents;
    for (const ComparisonRow& layer : layers) {
      if (layer.comparison.max_abs > 0) {
        exponents.push_back(exponent_of(layer.comparison.max_abs));
      }
    }
    if (!exponents.empty()) {
      lowest_ = static_cast<int>(std::floor(std::ranges::min(exponents)));
      highest_ = static_cast<int>(std::ceil(std::ranges::max(exponents)));
    }
    step_ = (highest_ - lowest_) / 6 + 1;
  }

  double y_of(double error) const {
    return error > 0 ? y_of_exponent(exponent_of(error)) : kPlotBottom;
  }

  std::string lines() const {
    std::string svg = level_line(kPlotBottom, "0");
    for (int exponent = lowest_; exponent <= highest_; exponent += step_) {
      svg += level_line(y_of_exponent(exponent), str("1e", exponent));
    }
    return svg;
  }

 private:
  static double exponent_of(double error) { return std::log10(std::min(error, 1e308)); }

  double y_of_exponent(double exponent) const {
    return kPlotBottom - kPlotHeight * (exponent - lowest_ + step_) / (highest_ - lowest_ + step_);
  }

  int lowest_ = -8;
  int highest_ = -6;
  int step_ = 1;
};

std::string bin_label(size_t bin, size_t bin_count) {
  if (bin == 0) {
    return "0";
  }
  const int exponent = kSmallestErrorDecade + static_cast<int>(bin) - 1;
  return bin + 1 == bin_count ? "> 1" : exponent == 0 ? "≤ 1" : str("≤ 1e", exponent);
}

}  // namespace

std::string depth_chart(std::span<const ComparisonRow> layers) {
  constexpr size_t kMostNames = 10;
  constexpr size_t kLongestName = 14;
  const DecadeScale scale(layers);
  std::vector<Point> points;
  std::string marks;
  for (size_t index = 0; index < layers.size(); ++index) {
    const ComparisonRow& layer = layers[index];
    const double x = column_middle(index, layers.size());
    const double y = scale.y_of(layer.comparison.max_abs);
    const TensorComparison& found = layer.comparison;
    const std::string tip =
        str(layer.output, ": ", found.is_measured ? rounded_text(found.max_abs) : found.problem,
            "\n", layer.statement);
    points.push_back({x, y});
    marks += svg_dot({x, y}, tip, found.agrees() ? "" : "bad");
    if (index % (layers.size() / kMostNames + 1) == 0) {
      marks += svg_text({x, kPlotBottom + 17}, layer.output.substr(0, kLongestName));
    }
  }
  return chart_frame(str(scale.lines(), svg_curve(points), marks),
                     "largest absolute error of each named value; orange is beyond the tolerance");
}

std::string histogram_chart(const ErrorHistogram& counts) {
  // On a logarithmic scale, so that one bad element shows beside a million good ones.
  const double tallest =
      std::log1p(static_cast<double>(std::max<int64_t>(std::ranges::max(counts), 1)));
  const double width = 0.8 * kPlotWidth / static_cast<double>(counts.size());
  std::string svg = level_line(kPlotBottom, "");
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const auto count = static_cast<double>(counts[bin]);
    const double x = column_middle(bin, counts.size());
    const double height = kPlotHeight * std::log1p(count) / tallest;
    svg += svg_text({x, kPlotBottom + 17}, bin_label(bin, counts.size()));
    if (count > 0) {
      svg += svg_bar({x, kPlotBottom}, width, height);
      svg += svg_text({x, kPlotBottom - height - 5}, metric_text(count));
    }
  }
  return chart_frame(svg, "elements of all outputs, by absolute error (logarithmic heights)");
}

}  // namespace graphrun::cli
