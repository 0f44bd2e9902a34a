// Lowering methods, and functions of a whole list.
#include "prove/contracts/collections.hpp"
#include "prove/contracts/lowering.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Form = Syntax::Form;

// `min` and `max`: of several numbers, or of a list.
Symbolic Lowering::extreme(const Syntax& syntax) const {
  const auto beats = [is_least = syntax.name.ends_with("min")](const Case& a, const Case& b) {
    return !is_equal(a, a) || (is_least ? is_less(a, b, false) : is_less(b, a, false));
  };
  const auto of_items = [&](const Case& each) {
    const SequencePtr list = each.list;
    if (!list) return alone(each);
    if (list->length == integer(0) || !type_of(list->any_item()).is(ir::Sort::Int)) return anything();
    const Term best = first_position(theory(), list, [=, &theory = theory()](const Symbolic& item, Term) {
      return theory.each_position(list->length, [=](Term at) { return !beats(list->at(at).cases[0], item.cases[0]); });
    });
    return pick(best < integer(0), anything(), list->at(best));
  };
  Symbolic result;
  for (const Syntax& operand : syntax.operands) {
    const Symbolic next = of_known((*this)(operand.form == Form::Spread ? operand.operands[0] : operand), of_items);
    result = of_known(result.cases.empty() ? next : result, next, [&](const Case& a, const Case& b) {
      return a.shape.is_number() && b.shape.is_number() ? pick(beats(b, a), alone(b), alone(a)) : invalid();
    });
  }
  return result;
}

// `sum(list)`, and a `reduce` that adds an integer for each item.
Symbolic Lowering::total(const Syntax& syntax, const SequencePtr& list, const Symbolic& start) const {
  const Term so_far = input(Pool::fresh("total"), Sort::Int);
  const auto addend = [self = *this, &syntax, list, so_far](Term at) {
    const Symbolic item = list->at(at), before = self.integer_value(so_far);
    const bool is_sum = syntax.form == Form::Call;
    const Symbolic after = is_sum ? item : self.applied(syntax.operands[1], {before, item, self.integer_value(at)});
    if (!type_of(after).is(ir::Sort::Int)) self.give_up(syntax);
    const Term added = increase(is_sum ? integer(0) : so_far, after.cases[0].scalar);
    if (std::ranges::count(subterms({added}), so_far)) self.give_up(syntax);
    return added;
  };
  if (list->length == integer(0)) return start;
  if (!type_of(start).is(ir::Sort::Int)) give_up(syntax);
  return integer_value(start.cases[0].scalar + sum_over(theory(), list->length, addend));
}

Symbolic Lowering::slice(const Syntax& syntax, const Case& receiver) const {
  const Term length = receiver.list ? receiver.list->length : string_operation(Op::Length, {receiver.scalar});
  const auto end = [&](size_t at, Term missing) {
    return at < syntax.operands.size() ? (*this)(syntax.operands[at]) : integer_value(missing);
  };
  const auto clamped = [&](Term at) {
    return pick(at < integer(0), greatest(at + length, integer(0)), least(at, length));
  };
  return of_known(end(1, integer(0)), end(2, length), [&](const Case& a, const Case& b) {
    if (!a.is(ir::Sort::Int) || !b.is(ir::Sort::Int)) return anything();
    const Term from = clamped(a.scalar), to = greatest(from, clamped(b.scalar));
    return receiver.list ? of_list(sliced(receiver.list, from, to))
                         : text_value(string_operation(Op::Slice, {receiver.scalar, from, to}));
  });
}

Symbolic Lowering::string_method(const Syntax& syntax, const Case& text) const {
  static const std::map<std::string_view, Op> tests = {
      {"startsWith", Op::StartsWith}, {"endsWith", Op::EndsWith}, {"includes", Op::Contains}};
  static const std::map<std::string_view, std::string> whole = {
      {"toUpperCase", "upper"}, {"toLowerCase", "lower"}, {"trim", "trim"}};
  const std::string name = method_name(syntax);
  if (syntax.operands.size() == 1 && whole.contains(name))
    return text_value(library_call(theory(), "javascript." + whole.at(name), Sort::String, {text.scalar}));
  if (syntax.operands.size() != 2) give_up(syntax);
  return of_known((*this)(syntax.operands[1]), [&](const Case& given) {
    if (name == "charAt" || name == "charCodeAt") {
      if (!given.is(ir::Sort::Int)) return anything();
      return by_case(element(syntax, text, given), [&](const Case& unit) {
        if (name == "charAt") return unit.scalar.exists() ? alone(unit) : constant_of(words_->text, "");
        return unit.scalar.exists() ? integer_value(string_unit(text.scalar, given.scalar, text.shape.units))
                                    : invalid();
      });
    }
    if (!tests.contains(name) && name != "indexOf" && name != "concat") give_up(syntax);
    if (!given.is(ir::Sort::String)) return anything();
    if (name == "concat") return text_value(string_operation(Op::Concat, {text.scalar, given.scalar}));
    if (name == "indexOf") return integer_value(index_of(theory(), text.scalar, given.scalar, integer(0)));
    return boolean(string_operation(tests.at(name), {text.scalar, given.scalar}));
  });
}

Symbolic Lowering::list_method(const Syntax& syntax, const Case& receiver) const {
  const std::string name = method_name(syntax);
  const SequencePtr list = receiver.list;
  if (name == "reduce" && syntax.operands.size() == 3) return total(syntax, list, (*this)(syntax.operands[2]));
  if (syntax.operands.size() != 2) give_up(syntax);
  const Syntax& argument = syntax.operands[1];
  const auto each = [self = *this, &argument](const Symbolic& item, Term at) {
    return self.applied(argument, {item, self.integer_value(at)});
  };
  const Test passes = [self = *this, each](const Symbolic& item, Term at) { return self.is_true(each(item, at)); };
  if (name == "map") return of_list(sequence(list->length, [=](Term at) { return each(list->at(at), at); }));
  if (name == "every")
    return boolean(theory().each_position(list->length, [=](Term at) { return passes(list->at(at), at); }));
  if (name == "some")
    return boolean(!theory().each_position(list->length, [=](Term at) { return !passes(list->at(at), at); }));
  if (name == "find" || name == "findIndex") {
    const Term at = first_position(theory(), list, passes);
    return name == "find" ? pick(at < integer(0), undefined(), list->at(at)) : integer_value(at);
  }
  if (name == "filter") return of_list(filtered(theory(), list, passes));
  const Symbolic given = (*this)(argument);
  if (name == "includes") return boolean(integer(0) <= position_of(theory(), receiver, given));
  if (name == "indexOf") return integer_value(position_of(theory(), receiver, given));
  if (name != "concat" && name != "push" && name != "at") give_up(syntax);
  return of_known(given, [&](const Case& other) {
    if (name != "at")
      return of_list(concatenated(list, name == "concat" && other.list ? other.list : sequence({alone(other)})));
    if (!other.is(ir::Sort::Int)) return anything();
    return element(syntax, receiver,
                   integer_value(pick(other.scalar < integer(0), other.scalar + list->length, other.scalar)).cases[0]);
  });
}

Symbolic Lowering::collection_method(const Syntax& syntax, const Case& holder) const {
  const std::string name = method_name(syntax);
  if (name == "get" && syntax.operands.size() == 3 && entries_of(holder)) {
    const Symbolic key = (*this)(syntax.operands[1]);
    return pick(is_truthy(has(syntax, holder, key)), get(holder, key), (*this)(syntax.operands[2]));
  }
  if (syntax.operands.size() != 2) give_up(syntax);
  const Symbolic key = (*this)(syntax.operands[1]);
  if (name == "has") return has(syntax, holder, key);
  if (name == "get") return of_known(key, [&](const Case& each) { return element(syntax, holder, each); });
  if (!is_among(name, {"add", "delete"}) || !entries_of(holder) || (name == "add" && holder.shape.name != "Set"))
    give_up(syntax);
  return (name == "add" ? with_entry : without_entry)(theory(), holder, key);
}

Symbolic Lowering::method(const Syntax& syntax, const Case& receiver) const {
  if (receiver.is(ir::Sort::Null)) return syntax.optional ? undefined() : invalid();
  if (const std::optional<Symbolic> found = native_method(syntax, receiver)) return *found;
  if (syntax.name == "slice" && (receiver.list || receiver.is(ir::Sort::String))) return slice(syntax, receiver);
  if (receiver.is(ir::Sort::String)) return string_method(syntax, receiver);
  if (receiver.list) return list_method(syntax, receiver);
  return receiver.is(ir::Sort::Record) ? collection_method(syntax, receiver) : anything();
}

}  // namespace understudy::contracts
