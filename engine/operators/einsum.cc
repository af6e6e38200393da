#include "engine/operators/einsum.h"

#include <functional>
#include <map>

#include "engine/primitives/maths.h"
#include "kernels/support/error.h"

namespace graphrun {
namespace {

// A letter's code, or, for the axes that "..." stands for, -1 from the last backward.
using Labels = std::vector<int>;

struct Term {
  Array array;
  Labels labels;
};

int place_of(const Labels& labels, int label) {
  return static_cast<int>(std::ranges::find(labels, label) - labels.begin());
}

Labels filtered(Labels labels, const std::function<bool(int)>& keeps) {
  std::erase_if(labels, [&](int label) { return !keeps(label); });
  return labels;
}

Labels parse_labels(std::string_view text, int dotted_axes) {
  Labels labels;
  for (bool has_dots = false; !text.empty(); text.remove_prefix(1)) {
    if (text.starts_with("...") && !has_dots) {
      has_dots = true;
      labels = joined(labels, counting(-dotted_axes, 0));
      text.remove_prefix(2);
    } else if ((text[0] >= 'a' && text[0] <= 'z') || (text[0] >= 'A' && text[0] <= 'Z')) {
      labels.push_back(text[0]);
    } else {
      fail("the equation may hold only letters, commas, one '...' for each tensor, and '->'");
    }
  }
  return labels;
}

std::vector<Term> parse_terms(std::string_view text, const Arrays& operands) {
  if (std::ranges::count(text, ',') + 1 != std::ssize(operands)) {
    fail("the equation names ", counted(std::ranges::count(text, ',') + 1, "tensor"),
         ", but there are ", operands.size());
  }
  return each(operands, [&](const Array& operand) {
    const std::string_view own = text.substr(0, text.find(','));
    text.remove_prefix(std::min(own.size() + 1, text.size()));
    const Labels labels =
        parse_labels(own, operand.rank() - static_cast<int>(parse_labels(own, 0).size()));
    if (std::ssize(labels) != operand.rank()) {
      fail("'", own, "' does not fit ", operand);
    }
    for (int axis = 0; axis < operand.rank(); ++axis) {
      if (operand.shape()[axis] != operand.shape()[place_of(labels, labels[axis])]) {
        fail("'", own, "' takes a diagonal, which needs equal sizes, of ", operand);
      }
    }
    return Term{operand, labels};
  });
}

// Takes the diagonal wherever a label stands twice.
Term without_repeats(Term term) {
  for (auto axis = static_cast<int>(term.labels.size()); axis-- > 0;) {
    const int first = place_of(term.labels, term.labels[axis]);
    if (first != axis) {
      const Shape shape = term.array.shape();
      const Array diagonal =
          gather(term.array, iota(DType::Int64, replacing(shape, axis, 1), first), axis);
      term = {reshape(diagonal, without(shape, axis)), without(term.labels, axis)};
    }
  }
  return term;
}

// Sums over the axes that `order` lacks, and puts the rest in that order.
Array arranged(const Term& term, const Labels& order) {
  const Axes summed = filtered(counting(0, term.array.rank()),
                               [&](int axis) { return !contains(order, term.labels[axis]); });
  const Labels left = filtered(term.labels, [&](int label) { return contains(order, label); });
  return transpose(reduce(Op::Add, term.array, summed),
                   each(order, [&](int label) { return place_of(left, label); }));
}

Term contracted(const Term& a, const Term& b, const Labels& wanted,
                const std::map<int, int64_t>& sizes) {
  const auto in_a = [&](int label) { return contains(a.labels, label); };
  const auto in_b = [&](int label) { return contains(b.labels, label); };
  const Labels batch = filtered(a.labels, [&](int l) { return in_b(l) && contains(wanted, l); });
  const Labels inner = filtered(a.labels, [&](int l) { return in_b(l) && !contains(wanted, l); });
  const Labels rows = filtered(a.labels, [&](int l) { return !in_b(l) && contains(wanted, l); });
  const Labels columns = filtered(b.labels, [&](int l) { return !in_a(l) && contains(wanted, l); });
  const auto shape_of = [&](const Labels& labels) {
    return each(labels, [&](int l) { return sizes.at(l); });
  };
  const auto as_matrices = [&](const Term& term, const Labels& down, const Labels& across) {
    return reshape(
        arranged(term, joined(joined(batch, down), across)),
        joined(shape_of(batch), {element_count(shape_of(down)), element_count(shape_of(across))}));
  };
  const Labels labels = joined(joined(batch, rows), columns);
  return {reshape(matmul(as_matrices(a, rows, inner), as_matrices(b, inner, columns)),
                  shape_of(labels)),
          labels};
}

}  // namespace

Array einsum(const std::string& equation, const Arrays& operands) {
  std::string text = equation;
  std::erase(text, ' ');
  const size_t arrow = text.find("->");
  std::vector<Term> terms = parse_terms(std::string_view(text).substr(0, arrow), operands);

  std::map<int, int64_t> sizes;
  std::map<int, int> mentions;
  for (const Term& term : terms) {
    for (size_t axis = 0; axis < term.labels.size(); ++axis) {
      const int label = term.labels[axis];
      const int64_t size = term.array.shape()[axis];
      int64_t& known = sizes.try_emplace(label, size).first->second;
      if (known != size && known != 1 && size != 1) {
        fail("'", label < 0 ? "..." : str(static_cast<char>(label)), "' is both ", known, " and ",
             size);
      }
      known = size == 1 ? known : size;
      ++mentions[label];
    }
  }

  Labels result;
  for (const auto& [label, count] : mentions) {
    if (label < 0 || count == 1) {
      result.push_back(label);
    }
  }
  if (arrow != std::string::npos) {
    const auto dotted_axes = std::ranges::count_if(result, [](int label) { return label < 0; });
    result = parse_labels(text.substr(arrow + 2), static_cast<int>(dotted_axes));
  }
  for (int label : result) {
    if (!sizes.contains(label) || std::ranges::count(result, label) > 1) {
      fail("'", static_cast<char>(label), "' must stand once in the result, and in an input too");
    }
  }

  for (Term& term : terms) {
    const Shape shape = each(term.labels, [&](int label) { return sizes.at(label); });
    term = without_repeats({broadcast(term.array, shape), term.labels});
  }
  Term product = terms[0];
  for (size_t next = 1; next < terms.size(); ++next) {
    Labels wanted = result;
    for (const Term& later : part(terms, next + 1)) {
      wanted = joined(wanted, later.labels);
    }
    product = contracted(product, terms[next], wanted, sizes);
  }
  return arranged(product, result);
}

}  // namespace graphrun
