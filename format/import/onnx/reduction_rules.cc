#include "format/import/onnx/rules.h"

namespace graphrun::onnx {
namespace {

bool is_last_axis(int64_t axis, const Term& x) {
  return axis == -1 || (x.rank && axis == *x.rank - 1);
}

// after(reducer(before(x))), where `before` is a pattern, and `after` an operator or nothing.
Rule reduction(std::string_view op, std::string_view reducer, std::string_view before = "$x",
               std::string_view after = "") {
  return {
      op, "x, axes=none, keepdims=1, noop_with_empty_axes=0", [=](Site& site) {
        const Term& x = site["x"];
        const std::optional<Shape> axes = site.has("axes") ? site["axes"].integers() : Shape();
        const bool keeps = site.integer("keepdims") != 0;
        const bool may_idle = site.integer("noop_with_empty_axes") != 0;
        const std::string operand = site.fill(before);
        std::string text = str(reducer, "(", operand, site.has("axes") ? site.fill(", #axes") : "",
                               keeps ? ", keep_dims=true)" : ")");
        Rank rank = keeps ? x.rank : Rank();
        if (may_idle && (!axes || axes->empty())) {
          text = axes ? operand : str(text, site.fill(" if len(#axes) else "), operand);
        } else if (axes && x.rank && !keeps) {
          rank = axes->empty() ? 0 : *x.rank - static_cast<int>(axes->size());
        }
        site.give(after.empty() ? text : str("Cast(", after, "(", text, "), ", x.text, ".dtype)"),
                  rank)
            .is_along_last_axis =
            keeps && axes && axes->size() == 1 && is_last_axis(axes->front(), x);
      }};
}

// Before opset 13, the axes from `axis` on count as one.
Rule along_axis(std::string_view op, std::string_view function) {
  return {op, "x, axis=none", [=](Site& site) {
            const Term& x = site["x"];
            const bool flattens = site.node().opset < 13;
            const int64_t axis = site.has("axis") ? site.integer("axis") : (flattens ? 1 : -1);
            if (is_last_axis(axis, x)) {
              site.give(str(function, "(", x.text, ")"), x.rank).is_along_last_axis = true;
            } else if (flattens) {
              site.give(str("Reshape(", function, "(onnx_flatten(", x.text, ", ", axis, ")), ",
                            x.text, ".shape)"),
                        x.rank);
            } else {
              site.give(str(function, "(", x.text, ", ", axis, ")"), x.rank);
            }
          }};
}

Rule running(std::string_view op) {
  return {op, "x, axis, exclusive=0, reverse=0", [=](Site& site) {
            site.give(str(op, "(", site["x"].text, ", ", site["axis"].as_integer(),
                          site.integer("exclusive") != 0 ? ", exclusive=true" : "",
                          site.integer("reverse") != 0 ? ", reverse=true" : "", ")"),
                      site["x"].rank);
          }};
}

}  // namespace

Rules reduction_rules() {
  return {
      reduction("ReduceSum", "ReduceSum"),
      reduction("ReduceMean", "ReduceMean"),
      reduction("ReduceProd", "ReduceProd"),
      reduction("ReduceMax", "onnx_largest"),
      reduction("ReduceMin", "onnx_smallest"),
      reduction("ReduceLogSumExp", "onnx_log_sum_exp"),
      reduction("ReduceSumSquare", "ReduceSum", "Square($x)"),
      reduction("ReduceL1", "ReduceSum", "Abs($x)"),
      reduction("ReduceL2", "ReduceSum", "Square(onnx_real($x))", "Sqrt"),
      reduction("ReduceLogSum", "ReduceSum", "onnx_real($x)", "Log"),
      along_axis("Softmax", "Softmax"),
      along_axis("LogSoftmax", "LogSoftmax"),
      along_axis("Hardmax", "onnx_hardmax"),
      running("CumSum"),
      running("CumProd"),
  };
}

}  // namespace graphrun::onnx
