// A scatter without atomics: one thread makes all the updates of a target element, in order.
// A line is the points that differ only along the scatter's axis.
#include "kernels/cuda/codegen/expressions.h"
#include "kernels/cuda/codegen/recipe.h"

namespace graphrun::cuda {
namespace {

// Up to this length, walking a line costs less than sorting it.
constexpr int64_t kShortLine = 64;

// Leaves the thread's point of `shape` in c0, c1 and so on, and defines index_at(i) and update(i)
// for point i of its line.
Code start_function(const Scatter& scatter, const Shape& shape) {
  Code code;
  code.line("const int64 thread = int64(blockIdx.x) * blockDim.x + threadIdx.x;");
  code.open("if (thread >= ", element_count(shape), ")");
  code.line("return;");
  code.close();
  std::vector<std::string> point;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    point.push_back(str("c", axis));
    code.line("const int64 c", axis, " = ", coordinate_expression("thread", shape, axis), ";");
  }
  point[scatter.axis] = "i";
  code.line("const auto index_at = [&](int64 i) { return index[",
            linear_expression(scatter.index.offset, point, scatter.index.strides), "]; };");
  const std::string value = str(
      "updates[", linear_expression(scatter.updates.offset, point, scatter.updates.strides), "]");

  Shape target_shape = scatter.shape;
  target_shape[scatter.axis] = scatter.target_size;
  point[scatter.axis] = "index_at(i)";
  const std::string sum = op_expression(Op::Add, scatter.dtype, {"element", value});
  code.line("const auto update = [&](int64 i) {");
  code.line("  ", scatter.dtype, "& element = target[",
            linear_expression(0, point, contiguous_strides(target_shape)), "];");
  code.line("  element = ", scatter.accumulates ? sum : value, ";");
  code.line("};");
  return code;
}

std::vector<std::string> parameters_of(const Scatter& scatter) {
  return {"const int64* __restrict__ index", str("const ", scatter.dtype, "* __restrict__ updates"),
          str(scatter.dtype, "* __restrict__ target")};
}

void add_walk(Recipe& recipe, const Scatter& scatter, Arguments buffers) {
  Shape lines = scatter.shape;
  lines[scatter.axis] = 1;
  Code code = start_function(scatter, lines);
  code.open("for (int64 i = 0; i < ", scatter.shape[scatter.axis], "; ++i)");
  code.line("update(i);");
  code.close();
  recipe.call(make_function("scatter_lines", kUsualBlockSize, parameters_of(scatter), code),
              element_count(lines), {buffers[0], buffers[1], buffers[2]});
}

struct SortedLines {
  Argument positions;
  Shape strides;  // from a point to the start of its line's positions
};

// Lines that share their indices are sorted once.
SortedLines add_index_sort(Recipe& recipe, const Scatter& scatter, Argument index) {
  Shape shape;
  for (size_t axis = 0; axis < scatter.shape.size(); ++axis) {
    const bool is_distinct = axis != scatter.axis && scatter.index.strides[axis] != 0;
    shape.push_back(is_distinct ? scatter.shape[axis] : 1);
  }
  const int64_t lines = element_count(shape);
  const int64_t length = scatter.shape[scatter.axis];
  shape.push_back(length);
  Layout layout = scatter.index;
  layout.strides.push_back(layout.strides[scatter.axis]);

  SortedLines sorted{recipe.reserve_scratch(lines * length * 4), contiguous_strides(shape)};
  for (size_t axis = 0; axis < scatter.shape.size(); ++axis) {
    sorted.strides[axis] *= shape[axis] == 1 ? 0 : 1;
  }
  const Argument keys = add_packing(recipe, index, DType::Int64, shape, layout);
  add_key_sort(recipe, keys, sorted.positions, lines, length);
  return sorted;
}

// The thread at the last of a run of equal indices has the update that wins.
constexpr std::string_view kUpdateFromRun =
    R"(  if (rank + 1 == length || index_at(order[rank + 1]) != destination) {
    update(order[rank]);
  }
)";

// The thread at the first of a run adds all of it.
constexpr std::string_view kAccumulateRun =
    R"(  if (rank == 0 || index_at(order[rank - 1]) != destination) {
    for (int64 next = rank; next < length && index_at(order[next]) == destination; ++next) {
      update(order[next]);
    }
  }
)";

void add_sorted_runs(Recipe& recipe, const Scatter& scatter, Arguments buffers) {
  const SortedLines sorted = add_index_sort(recipe, scatter, buffers[0]);
  std::vector<std::string> point;
  for (size_t axis = 0; axis < scatter.shape.size(); ++axis) {
    point.push_back(str("c", axis));
  }
  Code code = start_function(scatter, scatter.shape);
  code.line("const int32* order = &positions[", linear_expression(0, point, sorted.strides), "];");
  code.line("const int64 length = ", scatter.shape[scatter.axis], ";");
  code.line("const int64 rank = c", scatter.axis, ";");
  code.line("const int64 destination = index_at(order[rank]);");
  code.paste(scatter.accumulates ? kAccumulateRun : kUpdateFromRun);
  std::vector<std::string> parameters = parameters_of(scatter);
  parameters.emplace_back("const int32* __restrict__ positions");
  recipe.call(make_function("scatter_runs", kUsualBlockSize, parameters, code),
              element_count(scatter.shape), {buffers[0], buffers[1], buffers[2], sorted.positions});
}

}  // namespace

void add_calls(Recipe& recipe, const Scatter& scatter, Arguments buffers) {
  const int64_t length = scatter.shape[scatter.axis];
  const int64_t lines = element_count(scatter.shape) / length;
  const bool is_sortable = length <= std::numeric_limits<int32_t>::max();
  if (length > kShortLine && lines < kEnoughThreads && is_sortable) {
    add_sorted_runs(recipe, scatter, buffers);
  } else {
    add_walk(recipe, scatter, buffers);
  }
}

}  // namespace graphrun::cuda
