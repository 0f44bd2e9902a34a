// Lowering quantifiers, functions and methods.
#include <algorithm>

#include "prove/contracts/lowering.hpp"
#include "prove/smt/floats.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Form = Syntax::Form;

namespace {

constexpr int kFewItems = 16;

bool is_few(const Sequence& list) { return list.length.is(Op::Constant) || list.length->range.high <= kFewItems; }
Term least(Term a, Term b) { return pick(b < a, b, a); }
Term greatest(Term a, Term b) { return pick(a < b, b, a); }

Symbolic collection(const std::string& name, SequencePtr entries) {
  return of_fields(ir::collection_type(name, {}), {of_list(std::move(entries))});
}

}  // namespace

Lowering Lowering::with(size_t slot, Symbolic value) const {
  Lowering inner = *this;
  inner.bound_.resize(std::max(bound_.size(), slot + 1));
  inner.bound_[slot] = std::move(value);
  return inner;
}

// Empty if nothing within says.
std::string Lowering::type_of_variable(const Syntax& quantifier, const Syntax& within) const {
  const bool is_in = within.form == Form::Binary && within.op == Syntax::Operator::In;
  const bool looks_up = is_in || (within.form == Form::Method && is_among(within.name, {"has", "get", "includes"}));
  if (looks_up && within.operands.size() == 2) {
    const Syntax &holder = within.operands[is_in], &key = within.operands[!is_in];
    if (key.form == Form::Variable && key.slot == quantifier.slot && holder.slots_read >> quantifier.slot == 0) {
      for (const Case& each : (*this)(holder).cases) {
        const SequencePtr items = entries_of(each) ? entries_of(each) : each.list;
        if (!items) return "string";
        const Symbolic item = items->at(input("any position", Sort::Int));
        const ir::Type type = type_of(each.list ? item : key_of(each.shape, item));
        if (type.is(ir::Sort::Never)) continue;
        return type.is(ir::Sort::String) ? "string"
               : type.is(ir::Sort::Int)  ? "int"
               : type.is(ir::Sort::Bool) ? "boolean"
                                         : "other";
      }
    }
  }
  for (const Syntax& operand : within.operands) {
    if (std::string found = type_of_variable(quantifier, operand); !found.empty()) return found;
  }
  return "";
}

// `forall(x, x in xs ==> P)`, where the items are no scalars.
Symbolic Lowering::over_items(const Syntax& syntax) const {
  const Syntax& body = syntax.operands[0];
  if (body.form != Form::Binary || body.op != Syntax::Operator::Implies) give_up(syntax);
  const Syntax& guard = body.operands[0];
  const bool is_in = guard.form == Form::Binary && guard.op == Syntax::Operator::In;
  if ((!is_in && (guard.form != Form::Method || guard.name != "includes")) || guard.operands.size() != 2)
    give_up(syntax);
  const Syntax &holder = guard.operands[is_in], &item = guard.operands[!is_in];
  if (item.form != Form::Variable || item.slot != syntax.slot || holder.slots_read >> syntax.slot != 0) give_up(syntax);
  return of_known((*this)(holder), [&](const Case& each) {
    if (!each.list) return anything();
    return boolean(theory().each_position(each.list->length, [self = *this, &syntax, list = each.list](Term at) {
      return is_truthy(self.with(syntax.slot, list->at(at))(syntax.operands[0].operands[1]));
    }));
  });
}

Symbolic Lowering::quantified(const Syntax& syntax) const {
  const std::string type = syntax.type.empty() ? type_of_variable(syntax, syntax.operands[0]) : syntax.type;
  if (type == "other" && syntax.form == Form::Forall) return over_items(syntax);
  if (!is_among(type, {"", "int", "nat", "number", "bigint", "string", "boolean"})) give_up(syntax);
  const bool is_universal = syntax.form == Form::Forall;
  const Predicate body = [self = *this, &syntax, type, is_universal](Term k) {
    const Term applies = type == "nat" ? integer(0) <= k : truth(true);
    if (applies.is_false()) return truth(true);
    const Symbolic value = type == "string"    ? self.text_value(k)
                           : type == "boolean" ? boolean(k)
                           : type == "bigint"  ? scalar(ir::int_type().written_as(ir::Wire::BigInt), k)
                                               : self.integer_value(k);
    const Term holds = is_truthy(self.with(syntax.slot, value)(syntax.operands[0]));
    return implies(applies, is_universal ? holds : !holds);
  };
  const Term all = type == "boolean" ? body(truth(false)) && body(truth(true))
                                     : theory().forall(type == "string" ? Sort::String : Sort::Int, body);
  return boolean(is_universal ? all : !all);
}

Symbolic Lowering::applied(const Syntax& arrow, const Values& arguments) const {
  if (arrow.form != Form::Arrow) give_up(arrow);
  Lowering inner = *this;
  for (size_t at = 0; at < arrow.parameters.size(); ++at) {
    const Syntax::Parameter& parameter = arrow.parameters[at];
    if (parameter.argument >= arguments.size()) give_up(arrow);
    Symbolic value = arguments[parameter.argument];
    for (const Value& step : parameter.path) {
      const Symbolic key =
          step.is(Kind::String) ? constant_of(words_->text, step) : integer_value(integer(step.integer()));
      value = of_known(value, key, [&](const Case& object, const Case& each) { return element(arrow, object, each); });
    }
    inner = inner.with(arrow.slot + at, value);
  }
  return inner(arrow.operands[0]);
}

// -1 if no item passes.
Term Lowering::first_position(const SequencePtr& list, const Test& test, Term unknown) const {
  if (is_few(*list)) {
    Term found = integer(-1);
    for (auto at = static_cast<int64_t>(list->length->range.high) - 1; at >= 0; --at) {
      found = pick(integer(at) < list->length && test(list->at(integer(at)), integer(at)), integer(at), found);
    }
    return found;
  }
  const Term found = unknown.exists() ? unknown : input(Pool::fresh("found"), Sort::Int, {-1, INFINITY});
  theory().define(found, [=, &theory = theory()] {
    const Term is_missing = found < integer(0);
    const Predicate is_not_earlier = [=](Term at) {
      return implies(is_missing || at < found, !test(list->at(at), at));
    };
    return (is_missing || (found < list->length && test(list->at(found), found))) &&
           theory.each_position(list->length, is_not_earlier);
  });
  return found;
}

// Of an item in a list, or a key in a collection.
Term Lowering::position_of(const Case& holder, const Symbolic& key) const {
  const SequencePtr entries = entries_of(holder), list = entries ? entries : items_of(holder);
  const Test matches = [&theory = theory(), is_entry = entries != nullptr, shape = holder.shape, key](
                           const Symbolic& item, Term) {
    return are_equal(theory, is_entry ? key_of(shape, item) : item, key, true);
  };
  const bool is_function = std::ranges::none_of(
      key.cases, [](const Case& each) { return each.is(ir::Sort::Opaque) || ir::is_reference(each.shape); });
  return first_position(list, matches, is_function ? position_unknown(*list, key) : Term());
}

Symbolic Lowering::has(const Syntax& syntax, const Case& holder, const Symbolic& key) const {
  if (entries_of(holder)) return boolean(integer(0) <= position_of(holder, key));
  if (holder.is(ir::Sort::Null)) return invalid();
  return of_known(key, [&](const Case& each) {
    // Of a number, JavaScript would ask for a position and Python for an item.
    if (holder.list && !each.shape.is_number()) return boolean(integer(0) <= position_of(holder, alone(each)));
    if (!holder.is(ir::Sort::Record) || !each.is(ir::Sort::String)) give_up(syntax);
    Terms ways;
    for (const std::string& name : holder.shape.fields) {
      ways.push_back(
          same(each.scalar, text_constant(name, each.shape.units)) &&
          where(*holder.field(name), [](const Case& field) { return truth(field.shape.wire != ir::Wire::Absent); }));
    }
    return boolean(any_of(ways));
  });
}

Symbolic Lowering::get(const Case& collection, const Symbolic& key) const {
  if (collection.shape.name == "Set") return invalid();
  const Term at = position_of(collection, key);
  const Symbolic value = by_case(entries_of(collection)->at(at), [](const Case& pair) { return pair.fields[1]; });
  return pick(at < integer(0), undefined(), value);
}

Symbolic Lowering::math(const Syntax& syntax) const {
  static const std::map<std::string_view, std::pair<Op, Op>> roundings = {
      {"Math.floor", {Op::Floor, Op::FloorDivide}},
      {"Math.ceil", {Op::Ceiling, Op::FloorDivide}},
      {"Math.trunc", {Op::Truncate, Op::TruncateDivide}}};
  const std::string& name = syntax.name;
  if (syntax.operands.empty()) give_up(syntax);
  const Syntax& first = syntax.operands[0];
  if (roundings.contains(name) && first.form == Form::Binary && first.op == Syntax::Operator::Divide) {
    return of_known((*this)(first.operands[0]), (*this)(first.operands[1]), [&](const Case& a, const Case& b) {
      if (!a.is(ir::Sort::Int) || !b.is(ir::Sort::Int) || a.shape.wire == ir::Wire::BigInt || b.scalar == integer(0)) {
        return by_case(arithmetic(first, a, b), [&](const Case& each) {
          return each.scalar.exists() ? rounded(roundings.at(name).first, each) : invalid();
        });
      }
      const Term sign = integer(name == "Math.ceil" ? -1 : 1);
      return pick(same(b.scalar, integer(0)), invalid(),
                  integer_value(sign * integer_operation(roundings.at(name).second, sign * a.scalar, b.scalar)));
    });
  }
  Symbolic result = (*this)(first);
  if (name == "Math.min" || name == "Math.max") {
    for (size_t at = 1; at < syntax.operands.size(); ++at) {
      result = of_known(result, (*this)(syntax.operands[at]), [&](const Case& a, const Case& b) {
        if (!a.shape.is_number() || !b.shape.is_number()) return invalid();
        const Term takes_second = !is_equal(b, b) || (name == "Math.min" ? is_less(b, a, false) : is_less(a, b, false));
        return pick(takes_second, alone(b), alone(a));
      });
    }
    return result;
  }
  return of_known(result, [&](const Case& x) {
    if (!x.shape.is_number()) return invalid();
    if (roundings.contains(name)) return rounded(roundings.at(name).first, x);
    if (name == "Math.round") return x.is(ir::Sort::Int) ? alone(x) : of_float(x.shape, round_half_up(x.scalar));
    if (name != "Math.abs") give_up(syntax);
    return x.is(ir::Sort::Int) ? integer_value(greatest(x.scalar, -x.scalar))
                               : scalar(x.shape, real_operation(Op::Abs, x.scalar));
  });
}

// Exact for short lists. Of longer ones, it is known to be symmetric, to hold of equal lists, and to keep the length.
Symbolic Lowering::permutation(const Syntax& syntax, const Case& a, const Case& b) const {
  if (!a.list || !b.list) give_up(syntax);
  const Term are_as_long = same(a.list->length, b.list->length);
  if (is_few(*a.list) && is_few(*b.list)) {
    const auto count = [&](const Sequence& list, const Symbolic& item) {
      Term total = integer(0);
      for (int64_t at = 0; at < list.length->range.high; ++at) {
        total = total + pick(integer(at) < list.length && are_equal(theory(), list.at(integer(at)), item, true),
                             integer(1), integer(0));
      }
      return total;
    };
    return boolean(are_as_long && theory().each_position(a.list->length, [&](Term at) {
      return same(count(*a.list, a.list->at(at)), count(*b.list, a.list->at(at)));
    }));
  }
  const auto unknown = [](const Case& x, const Case& y) {
    Signature name{"perm"};
    name.add(alone(x)).add(alone(y));
    return input(name.name, Sort::Bool, {}, name.arguments);
  };
  const Term holds = unknown(a, b);
  theory().define(holds, [=, &theory = theory()] {
    return same(holds, unknown(b, a)) && implies(holds, are_as_long) &&
           implies(are_equal(theory, alone(a), alone(b), true), holds);
  });
  return boolean(holds);
}

Symbolic Lowering::call(const Syntax& syntax) const {
  const std::string& name = syntax.name;
  if (name.starts_with("Math.")) return math(syntax);
  if (name == "old" && syntax.operands.size() == 1 && syntax.operands[0].form == Form::Name) {
    const auto found = words_->names.find("old(" + syntax.operands[0].name + ")");
    if (found != words_->names.end()) return found->second;
  }
  Values all;
  for (const Syntax& operand : syntax.operands) all.push_back((*this)(operand));
  if (const auto found = words_->outer ? words_->outer(name, &all) : std::nullopt) return *found;
  if (all.empty() && (name == "new Set" || name == "new Map")) return collection(name.substr(4), sequence({}));
  if (name == "perm" && all.size() == 2)
    return of_known(all[0], all[1], [&](const Case& a, const Case& b) { return permutation(syntax, a, b); });
  if (all.size() != 1) give_up(syntax);
  return of_known(all[0], [&](const Case& x) {
    if (name == "Array.isArray") return boolean(truth(items_of(x) != nullptr));
    if (name == "Boolean") return boolean(is_truthy(alone(x)));
    if (name == "String") return as_text(x);
    if (name == "len") return member(syntax, x, entries_of(x) ? "size" : "length");
    if (name == "BigInt" && x.is(ir::Sort::Int)) return scalar(ir::int_type().written_as(ir::Wire::BigInt), x.scalar);
    if (name != "Number.isInteger" && name != "Number.isFinite") give_up(syntax);
    if (!x.is(ir::Sort::Float)) return boolean(truth(x.is(ir::Sort::Int)));
    return boolean(
        is_finite(x) &&
        (name == "Number.isFinite" ? truth(true) : real_equal(x.scalar, real_operation(Op::Truncate, x.scalar))));
  });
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
  const std::string& name = syntax.name;
  if (syntax.operands.size() == 1 && whole.contains(name))
    return text_value(apply("javascript." + whole.at(name), Sort::String, {text.scalar}));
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
    if (name == "indexOf") return integer_value(string_operation(Op::IndexOf, {text.scalar, given.scalar, integer(0)}));
    return boolean(string_operation(tests.at(name), {text.scalar, given.scalar}));
  });
}

Symbolic Lowering::list_method(const Syntax& syntax, const Case& receiver) const {
  const std::string& name = syntax.name;
  const SequencePtr list = receiver.list;
  if (syntax.operands.size() != 2) give_up(syntax);
  const Syntax& argument = syntax.operands[1];
  const auto each = [self = *this, &argument](const Symbolic& item, Term at) {
    return self.applied(argument, {item, self.integer_value(at)});
  };
  const Test passes = [each](const Symbolic& item, Term at) { return is_truthy(each(item, at)); };
  if (name == "map") return of_list(sequence(list->length, [=](Term at) { return each(list->at(at), at); }));
  if (name == "every")
    return boolean(theory().each_position(list->length, [=](Term at) { return passes(list->at(at), at); }));
  if (name == "some")
    return boolean(!theory().each_position(list->length, [=](Term at) { return !passes(list->at(at), at); }));
  if (name == "find" || name == "findIndex") {
    const Term at = first_position(list, passes);
    return name == "find" ? pick(at < integer(0), undefined(), list->at(at)) : integer_value(at);
  }
  if (name == "filter") {
    if (!is_few(*list)) give_up(syntax);
    Symbolic kept = of_list(sequence({}));
    for (int64_t at = 0; at < list->length->range.high; ++at) {
      const Symbolic item = list->at(integer(at));
      kept = pick(integer(at) < list->length && passes(item, integer(at)),
                  of_list(concatenated(kept.cases[0].list, sequence({item}))), kept);
    }
    return kept;
  }
  const Symbolic given = (*this)(argument);
  if (name == "includes") return boolean(integer(0) <= position_of(receiver, given));
  if (name == "indexOf") return integer_value(position_of(receiver, given));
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
  const std::string& name = syntax.name;
  if (syntax.operands.size() != 2) give_up(syntax);
  const Symbolic key = (*this)(syntax.operands[1]);
  if (name == "has") return has(syntax, holder, key);
  if (name == "get" && entries_of(holder)) return get(holder, key);
  if (name != "add" || holder.shape.name != "Set") give_up(syntax);
  return pick(position_of(holder, key) < integer(0),
              collection("Set", concatenated(entries_of(holder), sequence({key}))), alone(holder));
}

Symbolic Lowering::method(const Syntax& syntax, const Case& receiver) const {
  if (receiver.is(ir::Sort::Null)) return syntax.optional ? undefined() : invalid();
  if (syntax.name == "slice" && (receiver.list || receiver.is(ir::Sort::String))) return slice(syntax, receiver);
  if (receiver.is(ir::Sort::String)) return string_method(syntax, receiver);
  if (receiver.list) return list_method(syntax, receiver);
  return receiver.is(ir::Sort::Record) ? collection_method(syntax, receiver) : anything();
}

}  // namespace understudy::contracts
