#include "prove/contracts/computation.hpp"

#include <algorithm>

#include "prove/contracts/collections.hpp"
#include "prove/contracts/numbers.hpp"
#include "prove/smt/floats.hpp"
#include "prove/symbolic/counterpart.hpp"

namespace understudy::contracts {
namespace {

using namespace smt;
using Code = ir::Op;
using Values = std::vector<Symbolic>;

const std::map<Code, char> kArithmetic = {
    {Code::Add, '+'}, {Code::Subtract, '-'}, {Code::Multiply, '*'}, {Code::Divide, '/'}, {Code::Remainder, '%'}};

bool has_shape(const Case& value, const ir::Type& type) {
  const ir::Type& own = ir::same_shape(value.shape, kWhole) ? kDouble : value.shape;
  if (!type.is(ir::Sort::Union)) return ir::same_shape(own, type);
  return std::ranges::any_of(type.parts, [&](const ir::Type& member) { return ir::same_shape(own, member); });
}

Sort sort_of(const ir::Type& type) {
  if (type.is(ir::Sort::Float)) return type.bits == 32 ? Sort::Float32 : Sort::Float64;
  return type.is(ir::Sort::Bool) ? Sort::Bool : type.is(ir::Sort::Int) ? Sort::Int : Sort::String;
}

Term integer_of(const Symbolic& value) { return scalar_of(value, ir::Sort::Int); }
Term truth_of(const Symbolic& value) { return scalar_of(value, ir::Sort::Bool); }

Term are_equal(const Case& a, const Case& b) {
  return a.is(ir::Sort::Opaque) || b.is(ir::Sort::Opaque) ? fresh_truth() : is_equal(a, b);
}

// Those that are safe integers are exact.
Symbolic power_of_two(const Symbolic& base, const Symbolic& exponent, const Symbolic& otherwise) {
  if (!type_of(base).is(ir::Sort::Int) || !type_of(exponent).is(ir::Sort::Int) || integer_of(base) != integer(2))
    return otherwise;
  constexpr int kMost = 52;
  Term result = integer(1);
  for (int at = 1; at <= kMost; ++at)
    result = pick(integer_of(exponent) < integer(at), result, integer(int64_t{1} << at));
  return pick(lies_in(integer_of(exponent), {0, kMost}), scalar(kWhole, result), otherwise);
}

// As keys, to tell apart or to put in order.
const SequencePtr& comparable(const SequencePtr& list) {
  for (const Case& each : list->any_item().cases) {
    if (each.is(ir::Sort::Opaque) || ir::is_reference(each.shape) ||
        (each.is(ir::Sort::Float) && each.scalar->range.nan))
      ir::unsupported({}, "comparing objects, or numbers that may be NaN");
  }
  return list;
}

class Computation {
 public:
  Computation(Theory& theory, const std::vector<Slot>& slots, bool is_exact)
      : theory_(theory), slots_(slots), is_exact_(is_exact) {}

  const Computed& operator()(const ir::Expr& expression) {
    if (const auto found = known_.find(&*expression); found != known_.end()) return found->second;
    Computed made = expression->op == Code::If ? choice(*expression) : strict(*expression);
    return known_[&*expression] = std::move(made);
  }

 private:
  Computed choice(const ir::Expression& e) {
    const Computed& test = (*this)(e.operands[0]);
    const Term first = truth_of(test.value);
    const Computed& a = (*this)(e.operands[first.is_false() ? 2 : 1]);
    const Computed& b = (*this)(e.operands[first.is_true() ? 1 : 2]);
    return {pick(first, a.value, b.value), test.in_range && pick(first, a.in_range, b.in_range),
            test.is_set && pick(first, a.is_set, b.is_set)};
  }

  Computed strict(const ir::Expression& e) {
    Computed made{{}, truth(true), truth(true)};
    if (e.op == Code::Variable || e.op == Code::IsSet) {
      const Slot& slot = slots_[e.variable];
      const Term is_set = slot.value ? slot.is_set : truth(false);
      if (e.op == Code::IsSet) return {boolean(is_set), made.in_range, made.is_set};
      return {slot.value ? *slot.value : Symbolic(), made.in_range, is_set};
    }
    Values values;
    for (const ir::Expr& operand : e.operands) {
      const Computed& each = (*this)(operand);
      values.push_back(each.value);
      made.in_range = made.in_range && each.in_range;
      made.is_set = made.is_set && each.is_set;
      // The second operand may need what the first one tests.
      const bool is_logical = e.op == Code::And || e.op == Code::Or;
      if (is_logical && truth_of(each.value) == truth(e.op == Code::Or))
        return {each.value, made.in_range, made.is_set};
    }
    const auto is_missing = [](const Symbolic& each) { return each.cases.empty(); };
    if (e.op != Code::And && e.op != Code::Or && std::ranges::any_of(values, is_missing)) return made;
    in_range_ = made.in_range;
    made.value = operation(e, values);
    made.in_range = in_range_;
    return made;
  }

  // `when` is the condition under which this number is computed at all.
  Symbolic whole_number(Term number, Term when) {
    if (is_exact_) return scalar(kWhole, number);
    in_range_ = in_range_ && implies(when, lies_in(number, kExactInDouble));
    return scalar(kWhole, promise(number, kExactInDouble));
  }

  Symbolic arithmetic(const ir::Expression& e, const Case& a, const Case& b) {
    const char op = kArithmetic.at(e.op);
    const bool are_integers = a.is(ir::Sort::Int) && b.is(ir::Sort::Int), is_number = e.type.wire == ir::Wire::Number;
    if (are_integers && op == '/' && !is_number) return scalar(e.type, rounded_quotient(a.scalar, b.scalar));
    if (are_integers && op != '/' && !(op == '%' && is_number && b.scalar == integer(0))) {
      const Term number = integer_arithmetic(op, a.scalar, b.scalar);
      if (!is_number) return scalar(e.type, number);
      if (is_exact_ || !lies_in(number, kExactInDouble).is_false()) return whole_number(number, a.when && b.when);
    }
    return of_float(e.type, float_arithmetic(op, as_float(a, sort_of(e.type)), as_float(b, sort_of(e.type))));
  }

  Symbolic of_number(const ir::Expression& e, const Case& a) {
    const Term x = a.scalar;
    if (e.op == Code::ToInteger) return scalar(e.type, x.is(Sort::Int) ? x : to_integer(x));
    if (e.op == Code::ToFloat) {
      const bool stays_whole = e.type.wire == ir::Wire::Number && x.is(Sort::Int) && a.shape.wire != ir::Wire::BigInt;
      return stays_whole ? whole_number(x, a.when) : of_float(e.type, as_float(a, sort_of(e.type)));
    }
    if (e.op == Code::RoundHalfUp) return x.is(Sort::Int) ? alone(a) : of_float(e.type, round_half_up(x));
    const Op op = counterpart(e.op);
    if (op >= Op::Floor && op <= Op::RoundAway) return rounded(op, a);
    if (op >= Op::IsNan)
      return boolean(!x.is(Sort::Int) ? real_operation(op, x) : op == Op::IsNegative ? x < integer(0) : truth(false));
    if (op == Op::Sqrt || !x.is(Sort::Int)) return of_float(e.type, real_operation(op, as_float(a, sort_of(e.type))));
    return scalar(e.type.is(ir::Sort::Int) ? e.type : kWhole, op == Op::Negate ? -x : pick(x < integer(0), -x, x));
  }

  Symbolic of_integers(const ir::Expression& e, Term a, Term b) {
    if (e.op == Code::Wrap)
      return scalar(e.type, e.type.bits ? wrap(a, range_of_bits(e.type.bits, e.type.is_signed)) : a);
    if (e.op == Code::Decimal) return scalar(e.type, decimal_text(theory_, a));
    return scalar(e.type, e.op == Code::Power ? power(a, b) : integer_operation(counterpart(e.op), a, b));
  }

  static Symbolic of_a_list(const ir::Expression& e, const SequencePtr& list, const Values& all) {
    switch (e.op) {
      case Code::Length: return scalar(e.type, list->length);
      case Code::Concat: return of_list(concatenated(list, all[1].cases[0].list), e.type);
      case Code::Slice: return of_list(sliced(list, integer_of(all[1]), integer_of(all[2])), e.type);
      case Code::At: return list->at(integer_of(all[1]));
      case Code::Store: return of_list(stored(list, integer_of(all[1]), all[2], Sequence::Made::Stored), e.type);
      default: ir::unsupported({}, "this operation on a list");
    }
  }

  Symbolic of_a_collection(const ir::Expression& e, const Case& holder, const Symbolic& other) {
    const SequencePtr list = holder.list;
    switch (e.op) {
      case Code::Position: return scalar(e.type, position_of(theory_, holder, other));
      case Code::WithEntry: return with_entry(theory_, holder, other);
      case Code::WithoutEntry: return without_entry(theory_, holder, other);
      case Code::Distinct: return set_of(theory_, comparable(list));
      case Code::SortedBy: return of_list(sorted_by(theory_, list, comparable(other.cases[0].list)), e.type);
      default: {
        const auto item = [list](Term at) { return list->at(list->length - at - integer(1)); };
        return of_list(sequence(list->length, item, {Sequence::Made::Reordered, list}), e.type);
      }
    }
  }

  Symbolic of_strings(const ir::Expression& e, const Values& all) {
    Terms terms;
    for (const Symbolic& each : all) terms.push_back(each.cases[0].scalar);
    if (e.op == Code::At) return scalar(e.type, string_unit(terms[0], terms[1], e.operands[0].type().units));
    if (e.op == Code::IndexOf) return scalar(e.type, index_of(theory_, terms[0], terms[1], terms[2]));
    return scalar(e.type, string_operation(counterpart(e.op), terms));
  }

  Symbolic applied(const ir::Expression& e, const Values& all) {
    Terms terms;
    for (size_t at = 0; at < all.size(); ++at) {
      const Sort sort = sort_of(e.operands[at].type());
      Term term;
      for (const Case& each : all[at].cases) {
        Term own = is_float(sort) ? as_float(each, sort) : each.scalar;
        // A whole number has lost the sign of its zero, which these two can tell.
        if (each.is(ir::Sort::Int) && is_float(sort) && (e.name.ends_with(".atan2") || e.name.ends_with(".pow"))) {
          own = pick(same(each.scalar, integer(0)) && fresh_truth(), constant(sort, -0.0), own);
        }
        term = term.exists() ? pick(each.when, own, term) : own;
      }
      terms.push_back(term);
    }
    const Term result = library_call(theory_, e.name, sort_of(e.type), terms);
    Symbolic made = e.type.is(ir::Sort::Float) ? of_float(e.type, result) : scalar(e.type, result);
    return e.name.ends_with(".pow") && e.type.wire == ir::Wire::Number ? power_of_two(all[0], all[1], made) : made;
  }

  Symbolic operation(const ir::Expression& e, const Values& all) {
    switch (e.op) {
      case Code::Constant: return constant_of(e.type, e.value);
      case Code::Not: return boolean(!truth_of(all[0]));
      case Code::And: return boolean(truth_of(all[0]) && truth_of(all[1]));
      case Code::Or: return boolean(truth_of(all[0]) || truth_of(all[1]));
      case Code::Equal: return boolean(are_alike(theory_, all[0], all[1], are_equal));
      case Code::Less:
      case Code::LessEqual:
        return by_case(all[0], all[1],
                       [&](const Case& a, const Case& b) { return boolean(is_less(a, b, e.op == Code::LessEqual)); });
      case Code::MakeList: return of_list(sequence(all), e.type);
      case Code::Repeat: {
        const Term count = greatest(integer_of(all[1]), integer(0));
        return of_list(sequence(count, [item = all[0]](Term) { return item; }), e.type);
      }
      case Code::MakeRecord: return of_fields(e.type, all);
      case Code::Field:
        return by_case(all[0], [&](const Case& each) { return each.field(e.name) ? *each.field(e.name) : Symbolic(); });
      case Code::Is: return boolean(where(all[0], [&](const Case& each) { return truth(has_shape(each, e.tested)); }));
      case Code::Narrow:
        return by_case(all[0], [&](const Case& each) { return has_shape(each, e.type) ? alone(each) : Symbolic(); });
      case Code::Truthy: return boolean(fresh_truth());
      case Code::Apply: return applied(e, all);
      case Code::Decimal: return of_integers(e, integer_of(all[0]), {});
      default: break;
    }
    if (e.op >= Code::Position) return of_a_collection(e, all[0].cases[0], all.back());
    if (kArithmetic.contains(e.op))
      return by_case(all[0], all[1], [&](const Case& a, const Case& b) { return arithmetic(e, a, b); });
    if (e.op >= Code::FloorDivide && e.op <= Code::Wrap)
      return of_integers(e, integer_of(all[0]), integer_of(all.back()));
    if (e.op <= Code::ToInteger) return by_case(all[0], [&](const Case& a) { return of_number(e, a); });
    return all[0].cases[0].list ? of_a_list(e, all[0].cases[0].list, all) : of_strings(e, all);
  }

  Theory& theory_;
  const std::vector<Slot>& slots_;
  bool is_exact_;
  Term in_range_;
  std::map<const ir::Expression*, Computed> known_;
};

}  // namespace

Computed compute(Theory& theory, const ir::Expr& expression, const std::vector<Slot>& slots, bool is_exact) {
  return Computation(theory, slots, is_exact)(expression);
}

}  // namespace understudy::contracts
