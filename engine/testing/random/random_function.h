// Writes the statements of a random function.
#pragma once

#include <string>
#include <vector>

#include "kernels/testing/sample_dice.h"

namespace graphrun {

// A comparison or a cast would blow a rounding error up, so the writer tracks which values have
// none: those come out bit for bit the same on every device.
struct Term {
  std::string text;
  DType dtype = DType::Float32;
  Shape shape;
  bool is_exact = true;
  // No element is larger, and each is a multiple of the grain.
  double bound = 12;
  double grain = 0.25;
};

class RandomFunction {
 public:
  struct Rules {
    bool is_differentiated = false;
    bool may_change_state = false;
  };

  RandomFunction(Dice& dice, Rules rules);

  const std::vector<Term>& inputs() const { return inputs_; }
  const std::vector<Term>& parameters() const { return parameters_; }
  // As an entry of `functions`.
  std::string text(const std::string& name) const;

 private:
  DType any_dtype();
  Shape any_shape();
  int any_axis(const Term& x) {
    return static_cast<int>(dice_.between(0, std::ssize(x.shape) - 1));
  }
  Term fresh(DType dtype, const Shape& shape);
  Term partner(const Term& x);
  Term alike(const Term& x, const Shape& shape);
  std::string positions(int64_t count, int64_t size);
  void bind(Term term);

  // Each gives x back if it does not apply.
  Term unary(Term x);
  Term binary(Term x);
  Term choice(Term x);
  Term reshaped(Term x);
  Term view(Term x);
  Term assembled(Term x);
  Term indexed(Term x);
  Term summed(Term x, int64_t count) const;
  Term reduced(Term x);
  Term product(Term x);
  Term controlled(Term x);
  Term through_state(Term x);

  Dice& dice_;
  Rules rules_;
  std::vector<Term> inputs_;
  std::vector<Term> parameters_;
  std::vector<Term> terms_;
  std::vector<std::string> statements_;
  std::vector<std::string> outputs_;
};

}  // namespace graphrun
