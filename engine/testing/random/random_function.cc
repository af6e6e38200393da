#include "engine/testing/random/random_function.h"

#include "kernels/support/lists.h"
#include "kernels/support/text.h"

namespace graphrun {
namespace {

constexpr int64_t kMostElements = 1500;
// A value with a rounding error must stay this small, or what cancels later would be all error.
constexpr double kLargestInexact = 40;

Term renamed(Term term, std::string text) {
  term.text = std::move(text);
  return term;
}

// Of a value that takes its elements from both.
Term mixed(Term a, const Term& b) {
  a.is_exact = a.is_exact && b.is_exact;
  a.bound = std::max(a.bound, b.bound);
  a.grain = std::min(a.grain, b.grain);
  return a;
}

bool is_usable(const Term& term) {
  const bool is_wide_float = is_float(term.dtype) && size_of(term.dtype) >= 4;
  return element_count(term.shape) <= 4 * kMostElements && term.shape.size() <= 5 &&
         (term.is_exact || (is_wide_float && term.bound <= kLargestInexact)) &&
         (!is_float(term.dtype) || term.bound <= 2000);
}

std::string quoted(const std::string& statement) {
  return str("\"", statement, "\"");
}

}  // namespace

RandomFunction::RandomFunction(Dice& dice, Rules rules) : dice_(dice), rules_(rules) {
  constexpr std::array kMoves = {
      &RandomFunction::unary,   &RandomFunction::binary,     &RandomFunction::binary,
      &RandomFunction::binary,  &RandomFunction::choice,     &RandomFunction::reshaped,
      &RandomFunction::view,    &RandomFunction::view,       &RandomFunction::assembled,
      &RandomFunction::indexed, &RandomFunction::reduced,    &RandomFunction::reduced,
      &RandomFunction::product, &RandomFunction::controlled, &RandomFunction::through_state};
  const DType first_dtype = rules.is_differentiated
                                ? dice.pick<DType>({DType::Float32, DType::Float32, DType::Float64})
                                : any_dtype();
  terms_.push_back(fresh(first_dtype, any_shape()));
  for (int64_t moves = dice.between(1, 12); moves > 0; --moves) {
    const Term x = dice.one_in(3) ? dice.pick(terms_) : terms_.back();
    const Term y = (this->*kMoves[dice.between(0, kMoves.size() - 1)])(x);
    if (y.text != x.text && is_usable(y)) {
      bind(y);
    }
  }
  outputs_ = {terms_.back().text};
  for (int64_t more = dice.between(0, 2); more > 0; --more) {
    outputs_.push_back(dice.pick(terms_).text);
  }
}

std::string RandomFunction::text(const std::string& name) const {
  const auto names = each(inputs_, [](const Term& input) { return input.text; });
  return str("  ", name, ":\n    inputs: [", join(names), "]\n    nodes: [\n      ",
             join(statements_, ",\n      "), "]\n    outputs: [", join(outputs_), "]\n");
}

// Under a derivative, 16-bit floats would round sums that may come in any order.
DType RandomFunction::any_dtype() {
  const DType dtype = dice_.dtype();
  return rules_.is_differentiated && is_float(dtype) && size_of(dtype) == 2 ? DType::Float64
                                                                            : dtype;
}

Shape RandomFunction::any_shape() {
  Shape shape = dice_.shape(static_cast<int>(dice_.between(0, 3)), kMostElements);
  if (!shape.empty() && dice_.one_in(15)) {
    shape[dice_.between(0, std::ssize(shape) - 1)] = 0;
  }
  return shape;
}

Term RandomFunction::fresh(DType dtype, const Shape& shape) {
  inputs_.push_back({str("in", inputs_.size()), dtype, shape, true, 4, 1});
  return inputs_.back();
}

// Another value of the same dtype and this shape; an earlier one if there is any.
Term RandomFunction::alike(const Term& x, const Shape& shape) {
  const Term other = dice_.pick(terms_);
  return other.dtype == x.dtype && other.shape == shape ? other : fresh(x.dtype, shape);
}

// A value of the same dtype that broadcasts to the shape of x.
Term RandomFunction::partner(const Term& x) {
  const auto fits = [](int64_t from, int64_t to) { return from == to || from == 1; };
  for (int attempt = 0; attempt < 3; ++attempt) {
    Term other = dice_.pick(terms_);
    if (other.dtype == x.dtype && other.shape.size() <= x.shape.size() &&
        std::equal(other.shape.rbegin(), other.shape.rend(), x.shape.rbegin(), fits)) {
      return other;
    }
  }
  const Shape trailing = part(x.shape, dice_.one_in(2) ? 0 : dice_.between(0, std::ssize(x.shape)));
  return fresh(x.dtype, each(trailing, [&](int64_t size) { return dice_.one_in(4) ? 1 : size; }));
}

std::string RandomFunction::positions(int64_t count, int64_t size) {
  return shape_text(each(Shape(count), [&](int64_t) { return dice_.between(-size, size - 1); }));
}

void RandomFunction::bind(Term term) {
  const std::string name = str("t", terms_.size());
  statements_.push_back(quoted(str(name, " = ", term.text)));
  terms_.push_back(renamed(std::move(term), name));
}

Term RandomFunction::unary(Term x) {
  if (dice_.one_in(3) && is_float(x.dtype)) {
    const auto name = dice_.pick<std::string>({"Tanh", "Sigmoid", "Sin", "Softmax"});
    return x.bound > kLargestInexact
               ? x
               : Term{str(name, "(", x.text, ")"), x.dtype, x.shape, false, 1, 0};
  }
  if (!x.is_exact) {
    return renamed(x, "-" + x.text);
  }
  if (dice_.one_in(2)) {
    return renamed(
        x, str(dice_.pick<std::string>({"Neg", "Abs", "ReLU", "Sign", "Round"}), "(", x.text, ")"));
  }
  // An integer may have wrapped to any size, so it is brought back into a small range.
  const std::string small = is_float(x.dtype) ? x.text : str("Cast(", x.text, ", int8) // 16");
  x.bound = is_float(x.dtype) ? x.bound : 8;
  x.dtype = any_dtype();
  return renamed(x, str("Cast(", small, ", ", x.dtype, ")"));
}

Term RandomFunction::binary(Term x) {
  Term y =
      dice_.one_in(5) && x.dtype != DType::Bool ? Term{"2", x.dtype, {}, true, 2, 1} : partner(x);
  Term result = mixed(x, y);
  const auto name =
      dice_.pick<std::string>({"Add", "Sub", "Mul", result.is_exact ? "Maximum" : "Add"});
  result.bound = name == "Mul" ? x.bound * y.bound : x.bound + y.bound;
  result.grain = name == "Mul" ? x.grain * y.grain : result.grain;
  if (dice_.one_in(2)) {
    std::swap(x, y);
  }
  return renamed(result, str(name, "(", x.text, ", ", y.text, ")"));
}

Term RandomFunction::choice(Term x) {
  const Term limit = partner(x);
  const Term other = partner(x);
  if (!x.is_exact || !limit.is_exact) {
    return x;
  }
  return renamed(mixed(x, other),
                 str("Select(", x.text, " < ", limit.text, ", ", x.text, ", ", other.text, ")"));
}

Term RandomFunction::reshaped(Term x) {
  Shape shape;
  int64_t rest = element_count(x.shape);
  for (int attempt = 0; attempt < 4 && shape.size() < 3; ++attempt) {
    const auto factor = dice_.pick<int64_t>({1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31});
    if (rest % factor == 0) {
      shape.push_back(factor);
      rest /= factor;
    }
  }
  x.shape = inserted(shape, dice_.between(0, std::ssize(shape)), rest);
  return renamed(x, str("Reshape(", x.text, ", ", shape_text(x.shape), ")"));
}

Term RandomFunction::view(Term x) {
  const int64_t kind = x.shape.empty() ? 0 : dice_.between(0, 4);
  if (kind == 0) {
    const int64_t axis = dice_.between(0, std::ssize(x.shape));
    x.shape = inserted(x.shape, axis, dice_.between(1, 4));
    return renamed(
        x, str("BroadcastTo(ExpandDims(", x.text, ", ", axis, "), ", shape_text(x.shape), ")"));
  }
  if (kind <= 2) {
    std::vector<int> order = counting(0, static_cast<int>(x.shape.size()));
    dice_.shuffle(order);
    x.shape = each(order, [&](int axis) { return x.shape[axis]; });
    return renamed(x, str("Transpose(", x.text, ", [", join(order), "])"));
  }
  const int axis = any_axis(x);
  const int64_t size = x.shape[axis];
  const int64_t start = size == 0 || dice_.one_in(2) ? 0 : dice_.between(0, size - 1);
  const auto step = dice_.pick<int64_t>({1, 2, 3, -1, -2});
  x.shape[axis] = divide_up(size - start, std::abs(step));
  return renamed(x, str(x.text, "[", join(std::vector<std::string>(axis, ":, "), ""),
                        step > 0 ? start : -1 - start, "::", step, "]"));
}

Term RandomFunction::assembled(Term x) {
  if (x.shape.empty()) {
    return x;
  }
  const int axis = any_axis(x);
  if (dice_.one_in(2)) {
    const Term y =
        alike(x, dice_.one_in(2) ? x.shape : replacing(x.shape, axis, dice_.between(0, 3)));
    x.shape[axis] += y.shape[axis];
    return renamed(mixed(x, y), str("Concat([", y.text, ", ", x.text, "], ", axis, ")"));
  }
  const Shape pair = {dice_.between(x.shape[axis] > 0 ? -1 : 0, 2), dice_.between(0, 2)};
  x.shape[axis] += pair[0] + pair[1];
  const auto pairs =
      replacing(std::vector<std::string>(x.shape.size(), "[0, 0]"), axis, shape_text(pair));
  return renamed(x, str("Pad(", x.text, ", [", join(pairs), "], false)"));
}

Term RandomFunction::indexed(Term x) {
  if (x.shape.empty() || contains(x.shape, 0)) {
    return x;
  }
  const int axis = any_axis(x);
  const int64_t count = dice_.between(1, 4);
  const std::string indices = positions(count, x.shape[axis]);
  const Shape rows = replacing(x.shape, axis, count);
  if (dice_.one_in(2)) {
    x.shape = rows;
    return renamed(x, str("Gather(", x.text, ", ", indices, ", ", axis, ")"));
  }
  const Term v = alike(x, rows);
  const auto name = dice_.pick<std::string>({"InplaceAdd", "InplaceUpdate"});
  return renamed(summed(mixed(x, v), count + 1),
                 str(name, "(", x.text, ", ", v.text, ", ", indices, ", ", axis, ")"));
}

// A float sum is exact, in any order, while float32 holds all its partial sums.
Term RandomFunction::summed(Term x, int64_t count) const {
  x.bound *= static_cast<double>(std::max<int64_t>(count, 1));
  x.is_exact = x.is_exact && (!is_float(x.dtype) || x.bound < 0x1p24 * x.grain);
  return x;
}

Term RandomFunction::reduced(Term x) {
  if (x.shape.empty()) {
    return x;
  }
  std::vector<int> axes = {any_axis(x), any_axis(x)};
  std::ranges::sort(axes, std::greater());
  axes.resize(axes[0] == axes[1] || dice_.one_in(2) ? 1 : 2);
  const int64_t count = element_count(each(axes, [&](int axis) { return x.shape[axis]; }));
  const bool may_compare = x.is_exact && count > 0;
  const int64_t kind = dice_.between(0, 7);
  if (kind == 0 && x.dtype != DType::Bool) {
    return renamed(summed(x, count),
                   str("CumSum(", x.text, ", ", axes[0], ", ", dice_.one_in(2), ")"));
  }
  if (kind == 1 && may_compare) {
    return dice_.one_in(2) ? renamed(x, str("Sort(", x.text, ", ", axes[0], ")[0]"))
                           : Term{str("Argmax(", x.text, ", ", axes[0], ")"), DType::Int32,
                                  without(x.shape, axes[0])};
  }
  const bool adds = !may_compare || kind > 3;
  const bool keeps = dice_.one_in(2);
  Term result = adds ? summed(x, count) : x;
  result.dtype = adds && x.dtype == DType::Bool ? DType::Int64 : x.dtype;
  for (int axis : axes) {
    result.shape = keeps ? replacing(result.shape, axis, 1) : without(result.shape, axis);
  }
  result.text =
      str(adds ? "ReduceSum(" : "ReduceMax(", x.text, ", [", join(axes), "], ", keeps, ")");
  if (!keeps || result.dtype != x.dtype || dice_.one_in(3)) {
    return result;
  }
  return {str(x.text, " - ", result.text), x.dtype, x.shape, result.is_exact,
          x.bound + result.bound,          x.grain};
}

Term RandomFunction::product(Term x) {
  if (x.shape.empty() || x.shape.back() > 130) {
    return x;
  }
  const Term y = alike(x, {x.shape.back(), dice_.pick<int64_t>({1, 2, 7, 17})});
  Term result = mixed(x, y);
  result.bound = x.bound * y.bound;
  result.grain = x.grain * y.grain;
  result.shape.back() = y.shape.back();
  return renamed(summed(result, x.shape.back()), str(x.text, " @ ", y.text));
}

Term RandomFunction::controlled(Term x) {
  const Term y = partner(x);
  const Term result = summed(mixed(x, y), 5);
  if (!is_usable(result)) {
    return x;
  }
  const std::string turns = fresh(DType::Int32, {}).text;
  const std::string name = str("c", statements_.size());
  const std::string grow = quoted(str(name, " = ", name, " + ", y.text));
  statements_.push_back(quoted(str(name, ", left = ", x.text, ", ", turns)));
  statements_.push_back(dice_.one_in(2)
                            ? str("{if: left > 0, then: [", grow, "]}")
                            : str("{while: left > 0, do: [", grow, ", left = left - 1]}"));
  return renamed(result, name);
}

// Reads a parameter, and then changes it in place.
Term RandomFunction::through_state(Term x) {
  if (!rules_.may_change_state || !x.is_exact) {
    return x;
  }
  const Term state = renamed(x, str("state", parameters_.size()));
  parameters_.push_back(state);
  const std::string before = str("s", statements_.size());
  statements_.push_back(quoted(str(before, " = Identity(", state.text, ")")));
  statements_.push_back(
      quoted(str(dice_.one_in(2) ? "AssignAdd(" : "Assign(", state.text, ", ", x.text, ")")));
  x.bound = 2 * x.bound + 4;
  return renamed(summed(x, 3), str(before, " + ", state.text, " + ", x.text));
}

}  // namespace graphrun
