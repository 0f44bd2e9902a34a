// Lowering functions.
#include <algorithm>

#include "bundles/number.hpp"
#include "prove/contracts/collections.hpp"
#include "prove/contracts/lowering.hpp"
#include "prove/smt/floats.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Form = Syntax::Form;

Lowering Lowering::with(size_t slot, Symbolic value) const {
  Lowering inner = *this;
  inner.bound_.resize(std::max(bound_.size(), slot + 1));
  inner.bound_[slot] = std::move(value);
  return inner;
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

Symbolic Lowering::has(const Syntax& syntax, const Case& holder, const Symbolic& key) const {
  if (contents_of(holder)) return boolean(integer(0) <= position_of(theory(), holder, key));
  if (holder.is(ir::Sort::Null)) return invalid();
  theory().lists_fields = true;
  return of_known(key, [&](const Case& each) {
    if (holder.is(ir::Sort::Record) && holder.fields.empty()) return boolean(truth(false));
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
  const Term at = position_of(theory(), collection, key);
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
  if (name.ends_with("min") || name.ends_with("max")) return extreme(syntax);
  return of_known((*this)(first), [&](const Case& x) {
    if (!x.shape.is_number()) return invalid();
    if (roundings.contains(name)) return rounded(roundings.at(name).first, x);
    if (name == "Math.round") return x.is(ir::Sort::Int) ? alone(x) : of_float(x.shape, round_half_up(x.scalar));
    if (name == "Math.sign" && x.is(ir::Sort::Int))
      return integer_value(one_if(integer(0) < x.scalar) - one_if(x.scalar < integer(0)));
    if (!name.ends_with("abs")) give_up(syntax);
    return x.is(ir::Sort::Int) ? integer_value(greatest(x.scalar, -x.scalar))
                               : scalar(x.shape, real_operation(Op::Abs, x.scalar));
  });
}

// `old(E)`: with the parameters as they were passed.
Symbolic Lowering::earlier(const Syntax& syntax) const {
  Vocabulary words = *words_;
  for (const auto& [name, value] : words_->names) {
    if (name.starts_with("old(")) words.names[name.substr(4, name.size() - 5)] = value;
  }
  Lowering inner = *this;
  inner.words_ = std::make_shared<const Vocabulary>(std::move(words));
  return inner(syntax.operands[0]);
}

Symbolic Lowering::own_method(const Syntax& syntax) const {
  Values all;
  for (const Syntax& operand : syntax.operands) all.push_back((*this)(operand));
  const std::optional<Symbolic> found = words_->outer("this." + syntax.name, &all);
  if (!found) give_up(syntax);
  return *found;
}

Symbolic Lowering::call(const Syntax& syntax) const {
  const std::string& name = syntax.name;
  if (name.starts_with("Math.")) return math(syntax);
  if (name == "old" && syntax.operands.size() == 1) return earlier(syntax);
  Values all;
  for (const Syntax& operand : syntax.operands) all.push_back((*this)(operand));
  if (const auto found = words_->outer ? words_->outer(name, &all) : std::nullopt) return *found;
  if (all.empty() && (name == "new Set" || name == "new Map")) return collection(name.substr(4), sequence({}));
  if (is_among(name, {"abs", "min", "max"})) return math(syntax);
  if (name == "perm" && all.size() == 2) {
    return of_known(all[0], all[1], [&](const Case& a, const Case& b) {
      return a.list && b.list ? boolean(is_permutation(theory(), a.list, b.list)) : invalid();
    });
  }
  if (name.find_first_of(". ") == std::string::npos &&
      !is_among(name, {"Boolean", "String", "BigInt", "len", "sum", "strlen"}))
    throw Obstacle{clause_->place, "`" + name + "` is no function of this file, and none that a proof knows"};
  if (all.size() != 1) give_up(syntax);
  return of_known(all[0], [&](const Case& x) {
    if (name == "Array.isArray") return boolean(truth(items_of(x) != nullptr));
    if (name == "Boolean") return boolean(is_truthy(alone(x)));
    if (name == "String") return as_text(x);
    if (is_among(name, {"Object.keys", "Object.values"}) && x.shape.name == "Record") {
      const SequencePtr entries = entries_of(x);
      return of_list(sequence(entries->length, [entries, part = name == "Object.values"](Term at) {
        return by_case(entries->at(at), [&](const Case& pair) { return pair.fields[part]; });
      }));
    }
    if (name == "sum" && x.list) return total(syntax, x.list, integer_value(integer(0)));
    if (name == "Number.isSafeInteger" && x.is(ir::Sort::Int))
      return boolean(lies_in(x.scalar, {-kMaxSafeInteger, kMaxSafeInteger}));
    if (name == "Number.isNaN") return boolean(x.is(ir::Sort::Float) ? !is_equal(x, x) : truth(false));
    if (name == "len" && x.is(ir::Sort::Record) && !items_of(x) && !entries_of(x)) return anything();
    if (name == "len" || name == "strlen") return member(syntax, x, entries_of(x) ? "size" : "length");
    if (name == "BigInt" && x.is(ir::Sort::Int)) return scalar(ir::int_type().written_as(ir::Wire::BigInt), x.scalar);
    if (name != "Number.isInteger" && name != "Number.isFinite") give_up(syntax);
    if (!x.is(ir::Sort::Float)) return boolean(truth(x.is(ir::Sort::Int)));
    return boolean(
        is_finite(x) &&
        (name == "Number.isFinite" ? truth(true) : real_equal(x.scalar, real_operation(Op::Truncate, x.scalar))));
  });
}

}  // namespace understudy::contracts
