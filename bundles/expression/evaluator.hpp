// One evaluation of a resolved syntax tree.
#pragma once

#include <array>
#include <span>

#include "bundles/expression.hpp"
#include "bundles/expression/budget.hpp"
#include "bundles/expression/held.hpp"
#include "bundles/expression/syntax.hpp"

namespace understudy::expressions {

class Evaluator {
 public:
  explicit Evaluator(const std::vector<Binding>& bindings) : bindings_(bindings) {}

  // The result may borrow from the bindings, the tree and the variables that are bound.
  Held evaluate(const Syntax& node);
  bool test(const Syntax& node);
  // The result may also borrow from `arguments`.
  Held apply(const Syntax& arrow, std::span<const Value* const> arguments);
  void bind(size_t slot, const Value& value) { slots_.at(slot) = &value; }

  Budget& budget() { return budget_; }
  // The innermost part that was being evaluated when an Error was thrown.
  const Syntax* place() const { return place_; }
  void set_place(const Syntax* node) { place_ = node; }

 private:
  Held compute(const Syntax& node);
  Held named(const Syntax& node) const;
  Held link(const Syntax& node);
  Held call(const Syntax& node, Held receiver);
  Held unary(const Syntax& node);
  Held binary(const Syntax& node);
  std::string text(const Syntax& node);
  List list(const Syntax& node);
  Record record(const Syntax& node);

  const std::vector<Binding>& bindings_;
  std::array<const Value*, kMaxBoundVariables> slots_{};
  Budget budget_;
  const Syntax* place_ = nullptr;
  bool chain_cut_ = false;  // a `?.` met null or undefined, and the rest of its chain is being skipped
};

}  // namespace understudy::expressions
