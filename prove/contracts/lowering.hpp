// Turns a condition into formulas. It is copied into each quantifier's body, which is lowered later.
#pragma once

#include "prove/contracts/formula.hpp"
#include "prove/contracts/numbers.hpp"

namespace understudy::contracts {

inline Symbolic invalid() { return scalar(ir::null_type().written_as(ir::Wire::Typed, "invalid")); }
inline Symbolic undefined() { return scalar(ir::null_type(ir::Wire::Undefined)); }
Term is_truthy(const Symbolic& value);
// `with` where no operand is unknown.
Symbolic of_known(const Symbolic& value, const std::function<Symbolic(const Case&)>& with);
Symbolic of_known(const Symbolic& a, const Symbolic& b, const std::function<Symbolic(const Case&, const Case&)>& with);
// The items of a list or a tuple.
SequencePtr items_of(const Case& value);
// Those, or a collection's entries.
inline SequencePtr contents_of(const Case& value) { return entries_of(value) ? entries_of(value) : items_of(value); }

class Lowering {
 public:
  Lowering(const Clause& clause, Vocabulary vocabulary)
      : clause_(&clause), words_(std::make_shared<const Vocabulary>(std::move(vocabulary))) {}

  Symbolic operator()(const Syntax& syntax) const;
  Term holds(const Syntax& syntax) const { return is_true((*this)(syntax)); }

 private:
  using Values = std::vector<Symbolic>;

  // formula.cpp
  [[noreturn]] void give_up(const Syntax& syntax) const;
  Theory& theory() const { return *words_->theory; }
  Symbolic integer_value(Term number) const;
  Symbolic text_value(Term text) const { return scalar(words_->text, text); }
  Symbolic literal(const Syntax& syntax) const;
  Symbolic name(const Syntax& syntax) const;
  Symbolic member(const Syntax& syntax, const Case& object, const std::string& key) const;
  Symbolic element(const Syntax& syntax, const Case& object, const Case& key) const;
  Symbolic unary(const Syntax& syntax, const Case& operand) const;
  Symbolic binary(const Syntax& syntax) const;
  Symbolic arithmetic(const Syntax& syntax, const Case& a, const Case& b) const;
  Symbolic as_text(const Case& value) const;
  Symbolic array(const Syntax& syntax) const;
  Symbolic record(const Syntax& syntax) const;

  // readings.cpp
  Symbolic either(const Symbolic& as_expression, const Symbolic& native) const;
  Term is_true(const Symbolic& value) const;
  Symbolic division(const Syntax& syntax, const Case& a, const Case& b) const;
  Symbolic bitwise(const Syntax& syntax, const Case& a, const Case& b) const;
  Symbolic indexed(const Syntax& syntax, const Case& object, const Case& key) const;
  Symbolic comparable(const Symbolic& value, const Symbolic& other) const;
  std::optional<Symbolic> limit(const Syntax& syntax) const;
  std::optional<Symbolic> native_method(const Syntax& syntax, const Case& receiver) const;
  static std::string method_name(const Syntax& syntax);

  // formula_methods.cpp
  Symbolic extreme(const Syntax& syntax) const;
  Symbolic total(const Syntax& syntax, const SequencePtr& list, const Symbolic& start) const;
  Symbolic slice(const Syntax& syntax, const Case& receiver) const;
  Symbolic string_method(const Syntax& syntax, const Case& text) const;
  Symbolic list_method(const Syntax& syntax, const Case& list) const;
  Symbolic collection_method(const Syntax& syntax, const Case& collection) const;
  Symbolic method(const Syntax& syntax, const Case& receiver) const;

  // formula_quantifiers.cpp
  Lowering entered(const Syntax& quantifier, const Syntax& syntax, const Syntax& inner) const;
  std::string type_of_variable(const Syntax& quantifier, const Syntax& within) const;
  Symbolic over_items(const Syntax& syntax) const;
  Symbolic quantified(const Syntax& syntax) const;

  // formula_calls.cpp
  Lowering with(size_t slot, Symbolic value) const;
  Symbolic applied(const Syntax& arrow, const Values& arguments) const;
  Symbolic has(const Syntax& syntax, const Case& holder, const Symbolic& key) const;
  Symbolic get(const Case& collection, const Symbolic& key) const;
  Symbolic call(const Syntax& syntax) const;
  Symbolic math(const Syntax& syntax) const;
  Symbolic earlier(const Syntax& syntax) const;
  Symbolic own_method(const Syntax& syntax) const;

  const Clause* clause_;
  std::shared_ptr<const Vocabulary> words_;
  Values bound_;
  const Syntax* granted_ = nullptr;  // a condition that is known to hold
};

}  // namespace understudy::contracts
