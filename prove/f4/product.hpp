// Both functions over one set of unknown inputs, and the claim that they do the same.
#pragma once

#include "prove/f4/pair.hpp"
#include "prove/smt/solver.hpp"
#include "prove/symbolic/behaviour.hpp"

namespace understudy::f4 {

using smt::Assignment;
using smt::Term;
using smt::Terms;
using symbolic::Datum;

struct Claim {
  std::array<symbolic::Behaviour, 2> sides;
  bool is_lost = false;  // a side could not be executed at all
  Term assumed;          // the input is in the domain
  Term differs;
  Term unsupported, cut;
  Terms observed;  // each side's outputs

  bool is_summary() const;
};

class Product {
 public:
  struct Input {
    std::string name;  // of a parameter, or of the unknown call whose answers it lists
    symbolic::Layout layout;
    symbolic::Leaves leaves;
  };

  // With `exact`, floats are fractions.
  Product(const Setting& setting, const Pair& pair, const Options& options, bool exact = false);

  // At depth 0, loops and recursion are summarised.
  Claim claim(int depth, smt::Deadline deadline) const;
  // In that side's own names and types. Throws TooLarge.
  Call call(Role role, const Assignment& inputs) const;
  // That the inputs have just these values.
  Term is_exactly(const Assignment& inputs) const;
  // "n: integer from 0 to 9; s: string".
  std::string describe() const;
  // What the domain leaves out.
  std::vector<std::string> exclusions() const;

  std::vector<Input> parameters, answers;
  symbolic::Leaves leaves;  // of all of those
  std::array<std::vector<Datum>, 2> arguments;
  Term admitted;
  // Each with whether an input must meet it, or must not. Those that could not be lowered are not in `admitted`.
  struct Condition {
    Expression expression;
    bool required;
    Term term;
  };
  std::vector<Condition> conditions;
  std::string obstacle;  // why no claim can be proved; may be empty

 private:
  void add_input(std::vector<Input>& inputs, std::string name, const ir::Type& type, const ir::Type& received);
  void add_answers();
  void add_condition(const Expression& expression, bool required);
  void pass_arguments();
  Datum computed(const Expression& expression, const std::optional<Datum>& result = {}) const;
  std::string legacy_name(const ir::Callee& callee, Role role) const;
  symbolic::Behaviour behaviour(Role role, int depth, smt::Deadline deadline, bool& is_lost) const;
  Term agreement(const symbolic::Behaviour& legacy, const symbolic::Behaviour& replacement) const;

  const Setting& setting_;
  const Pair& pair_;
  Options options_;
  symbolic::Conventions conventions_;
  std::array<std::map<std::string, symbolic::Items>, 2> answer_items_;
};

}  // namespace understudy::f4
