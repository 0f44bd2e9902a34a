// Lowering literals, names, members and operators.
#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/number.hpp"
#include "prove/contracts/lowering.hpp"
#include "prove/smt/floats.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Form = Syntax::Form;
using Operator = Syntax::Operator;

namespace {

bool names(const Syntax& syntax, std::string_view name) {
  return (syntax.form == Form::Name && syntax.name == name) ||
         std::ranges::any_of(syntax.operands, [&](const Syntax& operand) { return names(operand, name); });
}

bool is_invalid(const Case& value) { return value.shape.name == "invalid"; }
Term is_nullish(const Symbolic& value) {
  return where(value, [](const Case& each) {
    return each.is(ir::Sort::Opaque) ? fresh_truth() : truth(each.is(ir::Sort::Null) && !is_invalid(each));
  });
}

Term lies_within(Theory& theory, const SequencePtr& part, const SequencePtr& whole, bool strictly) {
  return theory.each_position(part->length, [=, &theory](Term at) {
    return !theory.each_position(whole->length, [=, &theory](Term other) {
      return !are_equal(theory, part->at(at), whole->at(other), strictly);
    });
  });
}

// A shim writes a dictionary whose keys are strings as a record.
SequencePtr entries_like(const Case& value, const Case& other) {
  if (entries_of(value))
    return value.shape.name == other.shape.name || !entries_of(other) ? entries_of(value) : nullptr;
  if (!is_among(other.shape.name, {"Record", "dict"}) || value.shape.wire != ir::Wire::Plain) return nullptr;
  const ir::Units units = other.shape.name == "dict" ? ir::Units::CodePoints : ir::Units::Utf16;
  std::vector<Symbolic> pairs;
  for (const std::string& name : value.shape.fields) {
    const Symbolic& field = *value.field(name);
    if (std::ranges::any_of(field.cases, [](const Case& each) { return each.shape.wire == ir::Wire::Absent; }))
      return nullptr;
    pairs.push_back(of_fields(ir::tuple_type({{}, {}}), {constant_of(ir::string_type(units), name), field}));
  }
  return sequence(std::move(pairs));
}

Term cases_are_equal(Theory& theory, const Case& a, const Case& b, bool strictly) {
  if (a.is(ir::Sort::Opaque) || b.is(ir::Sort::Opaque)) return fresh_truth();
  if (is_invalid(a) || is_invalid(b)) return truth(false);
  if (a.is(ir::Sort::Null) && b.is(ir::Sort::Null)) {
    return truth(!strictly || (a.shape.wire == ir::Wire::Plain) == (b.shape.wire == ir::Wire::Plain));
  }
  if (a.is(ir::Sort::String) && b.is(ir::Sort::String)) return same(a.scalar, b.scalar);
  if (const SequencePtr x = items_of(a), y = items_of(b); x || y) {
    if (!x || !y) return truth(false);
    const Term are_as_long = same(x->length, y->length);
    if (x == y || are_as_long.is_false()) return are_as_long;
    return are_as_long && theory.each_position(x->length, [=, &theory](Term at) {
      return are_equal(theory, x->at(at), y->at(at), strictly);
    });
  }
  if (!a.is(ir::Sort::Record) || !b.is(ir::Sort::Record)) return is_equal(a, b);
  if (entries_of(a) || entries_of(b)) {
    const SequencePtr x = entries_like(a, b), y = entries_like(b, a);
    return x && y ? lies_within(theory, x, y, strictly) && lies_within(theory, y, x, strictly) : fresh_truth();
  }
  theory.lists_fields = true;
  Terms all;
  for (const Case* side : {&a, &b}) {
    for (const std::string& name : side->shape.fields) {
      all.push_back(are_equal(theory, a.field(name) ? *a.field(name) : undefined(),
                              b.field(name) ? *b.field(name) : undefined(), strictly));
    }
  }
  return all_of(all);
}

}  // namespace

void malformed(const ir::Place& place, std::string_view cause) { fail("{}:{}: {}", place.text(), place.column, cause); }

Clause::Clause(std::string rule, std::string text, ir::Place place)
    : rule(std::move(rule)), text(std::move(text)), place(std::move(place)) {
  try {
    syntax = parse_syntax(this->text);
  } catch (const Error& error) {
    malformed(this->place, "in " + quoted() + ", " + error.what());
  }
}

bool Clause::names_result() const { return names(syntax, "result"); }

Term are_equal(Theory& theory, const Symbolic& a, const Symbolic& b, bool strictly) {
  return where(a, [&](const Case& left) {
    return where(b, [&](const Case& right) { return cases_are_equal(theory, left, right, strictly); });
  });
}

Term is_truthy(const Symbolic& value) {
  return where(value, [](const Case& each) {
    switch (each.shape.sort) {
      case ir::Sort::Null: return truth(false);
      case ir::Sort::Bool: return each.scalar;
      case ir::Sort::Int: return !same(each.scalar, integer(0));
      case ir::Sort::Float:
        return !real_equal(each.scalar, zero_of(each.scalar->sort)) && !real_operation(Op::IsNan, each.scalar);
      case ir::Sort::String: return integer(0) < string_operation(Op::Length, {each.scalar});
      case ir::Sort::Opaque: return fresh_truth();
      default: return truth(true);
    }
  });
}

Symbolic of_known(const Symbolic& value, const std::function<Symbolic(const Case&)>& with) {
  return by_case(value, [&](const Case& each) { return each.is(ir::Sort::Opaque) ? anything() : with(each); });
}

Symbolic of_known(const Symbolic& a, const Symbolic& b, const std::function<Symbolic(const Case&, const Case&)>& with) {
  return of_known(a,
                  [&](const Case& left) { return of_known(b, [&](const Case& right) { return with(left, right); }); });
}

SequencePtr items_of(const Case& value) {
  const bool is_tuple = value.shape.wire == ir::Wire::Tuple || value.shape.wire == ir::Wire::Sequence;
  return value.is(ir::Sort::Record) && is_tuple ? sequence(value.fields) : value.list;
}

void Lowering::give_up(const Syntax& syntax) const {
  throw Obstacle{clause_->place, "`" + clause_->text.substr(syntax.begin, syntax.end - syntax.begin) +
                                     "` cannot be translated for a proof"};
}

Symbolic Lowering::integer_value(Term number) const {
  return scalar(words_->text.units == ir::Units::Utf16 ? kWhole : ir::int_type(), number);
}

Symbolic Lowering::literal(const Syntax& syntax) const {
  const Value& value = syntax.value;
  if (value.is(Tag::BigInt)) return constant_of(ir::int_type().written_as(ir::Wire::BigInt), value);
  if (value.is(Kind::Float)) return constant_of(kDouble, value);
  if (is_number(value)) return integer_value(constant(Sort::Int, value));
  if (value.is(Kind::String)) return constant_of(words_->text, value);
  if (value.is(Kind::Bool)) return boolean(truth(value.boolean()));
  return value.is(Kind::Null) ? scalar(ir::null_type()) : undefined();
}

Symbolic Lowering::name(const Syntax& syntax) const {
  const std::string& name = syntax.name;
  const bool is_result = clause_->text[syntax.begin] == '\\' && words_->names.contains("\\result");
  if (const auto found = words_->names.find(is_result ? "\\result" : name); found != words_->names.end())
    return found->second;
  if (name == "None" || name == "nil" || name == "NULL") return scalar(ir::null_type());
  if (name == "True" || name == "False") return boolean(truth(name == "True"));
  if (name == "Number.MAX_SAFE_INTEGER") return integer_value(integer(kMaxSafeInteger));
  if (name == "Number.MIN_SAFE_INTEGER") return integer_value(integer(-kMaxSafeInteger));
  if (name.find('.') != std::string::npos || name == "this") give_up(syntax);
  // LemmaScript numbers the counters of loops whose variables have one name.
  if (const auto found = words_->names.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
      found != words_->names.end() && found->first.ends_with("_idx"))
    return found->second;
  if (const auto found = words_->outer ? words_->outer(name, nullptr) : std::nullopt) return *found;
  std::vector<std::string> known;
  for (const auto& entry : words_->names) known.push_back(entry.first);
  malformed(clause_->place,
            fmt::format("in {}, \"{}\" names nothing{}", clause_->quoted(), name, suggestion(name, known)));
}

Symbolic Lowering::member(const Syntax& syntax, const Case& object, const std::string& key) const {
  if (object.is(ir::Sort::Null)) return syntax.optional ? undefined() : invalid();
  const bool is_length = key == "length" || key == "size";
  if (const SequencePtr items = items_of(object); items && is_length) return integer_value(items->length);
  if (object.is(ir::Sort::String) && is_length) return integer_value(string_operation(Op::Length, {object.scalar}));
  if (const SequencePtr entries = entries_of(object)) {
    if (key == "size") return integer_value(entries->length);
    return is_among(object.shape.name, {"Record", "dict"}) ? get(object, constant_of(words_->text, key)) : undefined();
  }
  if (object.field(key)) return *object.field(key);
  if (key == "abs" && object.is(ir::Sort::Int)) return integer_value(greatest(object.scalar, -object.scalar));
  if (key == "toNat" && object.is(ir::Sort::Int)) return integer_value(greatest(object.scalar, integer(0)));
  // It may be a getter.
  if (syntax.form == Form::Member && syntax.operands[0].name == "this") give_up(syntax);
  // A shim writes a dictionary whose keys are strings as a record. That has a size, and in Ruby other methods.
  if (is_length || words_->language == "ruby") return anything();
  // Anything but a plain record has members that the translation does not list.
  return object.is(ir::Sort::Record) && object.shape.wire == ir::Wire::Plain ? undefined() : anything();
}

Symbolic Lowering::element(const Syntax& syntax, const Case& object, const Case& key) const {
  if (object.is(ir::Sort::Null)) return syntax.optional ? undefined() : invalid();
  if (entries_of(object)) return get(object, alone(key));
  const SequencePtr items = items_of(object);
  if (!items && object.is(ir::Sort::Record) && key.is(ir::Sort::String)) {
    theory().lists_fields = true;
    Symbolic found = undefined();
    for (const std::string& name : object.shape.fields)
      found = pick(same(key.scalar, text_constant(name, key.shape.units)), *object.field(name), found);
    return found;
  }
  if (key.is(ir::Sort::Null)) return invalid();
  if (!key.is(ir::Sort::Int) || (!items && !object.is(ir::Sort::String))) return anything();
  const Term at = key.scalar, length = items ? items->length : string_operation(Op::Length, {object.scalar});
  const Term is_within = integer(0) <= at && at < length;
  if (is_within.is_false()) return undefined();
  return pick(is_within,
              items ? items->at(at) : text_value(string_operation(Op::Slice, {object.scalar, at, at + integer(1)})),
              undefined());
}

Symbolic Lowering::unary(const Syntax& syntax, const Case& operand) const {
  if (syntax.op == Operator::Typeof) {
    const ir::Wire wire = operand.shape.wire;
    const char* type = operand.is(ir::Sort::Null) && wire != ir::Wire::Plain ? "undefined"
                       : wire == ir::Wire::BigInt                            ? "bigint"
                       : operand.shape.is_number()                           ? "number"
                       : operand.is(ir::Sort::Bool)                          ? "boolean"
                       : operand.is(ir::Sort::String)                        ? "string"
                                                                             : "object";
    return constant_of(words_->text, type);
  }
  if (syntax.op == Operator::BitNot) give_up(syntax);
  if (!operand.shape.is_number()) return invalid();
  if (syntax.op == Operator::Plus) return alone(operand);
  if (operand.is(ir::Sort::Float)) return scalar(operand.shape, real_operation(Op::Negate, operand.scalar));
  return scalar(ir::int_type().written_as(operand.shape.wire), -operand.scalar);
}

Symbolic Lowering::as_text(const Case& value) const {
  if (value.is(ir::Sort::Int)) return text_value(decimal_text(theory(), value.scalar));
  if (value.is(ir::Sort::Bool))
    return pick(value.scalar, constant_of(words_->text, "true"), constant_of(words_->text, "false"));
  return value.is(ir::Sort::String) ? alone(value) : anything();
}

Symbolic Lowering::arithmetic(const Syntax& syntax, const Case& a, const Case& b) const {
  const Operator op = syntax.op;
  const bool are_numbers = a.shape.is_number() && b.shape.is_number();
  if (op >= Operator::Less && op <= Operator::GreaterOrEqual) {
    if (!are_numbers && !(a.is(ir::Sort::String) && b.is(ir::Sort::String))) return boolean(truth(false));
    const bool or_equal = op == Operator::LessOrEqual || op == Operator::GreaterOrEqual;
    return boolean(op <= Operator::LessOrEqual ? is_less(a, b, or_equal) : is_less(b, a, or_equal));
  }
  if (op == Operator::Add && (a.is(ir::Sort::String) || b.is(ir::Sort::String))) {
    return of_known(as_text(a), as_text(b), [&](const Case& x, const Case& y) {
      return text_value(string_operation(Op::Concat, {x.scalar, y.scalar}));
    });
  }
  if (op == Operator::Add && a.list && b.list) return of_list(concatenated(a.list, b.list));
  if (!are_numbers) return invalid();
  const bool are_integers = a.is(ir::Sort::Int) && b.is(ir::Sort::Int);
  const bool is_big = a.shape.wire == ir::Wire::BigInt || b.shape.wire == ir::Wire::BigInt;
  const auto whole = [&](Term number) {
    return is_big ? scalar(ir::int_type().written_as(ir::Wire::BigInt), number) : integer_value(number);
  };
  if (op == Operator::Power && are_integers)
    return pick(b.scalar < integer(0), anything(), whole(power(a.scalar, greatest(b.scalar, integer(0)))));
  if (op > Operator::Power) return bitwise(syntax, a, b);
  if (op == Operator::Power) return anything();
  const char sign = spelling(op)[0];
  if (!are_integers || (sign == '/' && !is_big)) {
    const Symbolic result = of_float(kDouble, float_arithmetic(sign, as_float(a), as_float(b)));
    return sign == '/' ? pick(is_equal(b, integer_value(integer(0)).cases[0]), invalid(), result) : result;
  }
  if (sign != '/' && sign != '%') return whole(integer_arithmetic(sign, a.scalar, b.scalar));
  if (b.scalar == integer(0)) return invalid();
  return pick(same(b.scalar, integer(0)), invalid(),
              whole(integer_operation(sign == '/' ? Op::TruncateDivide : Op::Remainder, a.scalar, b.scalar)));
}

Symbolic Lowering::binary(const Syntax& syntax) const {
  const Symbolic left = (*this)(syntax.operands[0]);
  const auto right = [&] { return (*this)(syntax.operands[1]); };
  const auto choose = [&](Term keeps_left, const Symbolic& kept) {
    return keeps_left.is_true() ? kept : pick(keeps_left, kept, right());
  };
  switch (syntax.op) {
    case Operator::Iff: return boolean(same(is_true(left), is_true(right())));
    case Operator::Implies: return boolean(is_true(choose(!is_true(left), boolean(truth(true)))));
    case Operator::Coalesce: return choose(!is_nullish(left), left);
    case Operator::Or: return choose(is_true(left), left);
    case Operator::And: return choose(!is_true(left), left);
    case Operator::In: return of_known(right(), [&](const Case& holder) { return has(syntax, holder, left); });
    case Operator::Equal:
    case Operator::NotEqual: {
      const std::string between =
          clause_->text.substr(syntax.operands[0].end, syntax.operands[1].begin - syntax.operands[0].end);
      const bool strictly =
          between.find(spelling(syntax.op)) != std::string::npos && words_->text.units == ir::Units::Utf16;
      const Symbolic other = right();
      const Term equal = are_equal(theory(), comparable(left, other), comparable(other, left), strictly);
      const auto is_valid = [](const Symbolic& side) {
        return !where(side, [](const Case& each) { return truth(is_invalid(each)); });
      };
      return boolean(syntax.op == Operator::Equal ? equal : !equal && is_valid(left) && is_valid(other));
    }
    default: break;
  }
  const Symbolic other = right();
  const bool divides = syntax.op == Operator::Divide || syntax.op == Operator::Remainder;
  const bool may_join = syntax.op == Operator::Add && words_->language == "java";
  return of_known(
      may_join ? left : comparable(left, other), may_join ? other : comparable(other, left),
      [&](const Case& a, const Case& b) { return divides ? division(syntax, a, b) : arithmetic(syntax, a, b); });
}

Symbolic Lowering::array(const Syntax& syntax) const {
  Symbolic made = of_list(sequence({}));
  for (const Syntax& each : syntax.operands) {
    const Symbolic more = each.form == Form::Spread ? (*this)(each.operands[0]) : of_list(sequence({(*this)(each)}));
    made = of_known(made, more, [](const Case& a, const Case& b) {
      const SequencePtr items = contents_of(b);
      return items ? of_list(concatenated(a.list, items)) : anything();
    });
  }
  return made;
}

Symbolic Lowering::record(const Syntax& syntax) const {
  Case made = of_fields(ir::record_type({}, {}), {}).cases[0];
  const auto set = [&](const std::string& key, const Symbolic& value) {
    const std::optional<size_t> at = made.shape.field(key);
    if (!at) made.shape.fields.push_back(key);
    const Term is_absent = where(value, [](const Case& each) { return truth(each.shape.wire == ir::Wire::Absent); });
    if (at) made.fields[*at] = pick(is_absent, made.fields[*at], value);
    if (!at) made.fields.push_back(value);
  };
  for (const Syntax& each : syntax.operands) {
    const Symbolic value = (*this)(each.operands.back());
    if (each.form == Form::Property && each.operands[0].value.is(Kind::String)) {
      set(each.operands[0].value.string(), value);
      continue;
    }
    if (each.form != Form::Spread || value.cases.size() != 1) give_up(each);
    const Case& source = value.cases[0];
    if (!source.is(ir::Sort::Record) || source.shape.wire != ir::Wire::Plain) give_up(each);
    theory().lists_fields = true;
    for (const std::string& key : source.shape.fields) set(key, *source.field(key));
  }
  return alone(made);
}

Symbolic Lowering::operator()(const Syntax& syntax) const {
  const auto operand = [&](size_t at) { return (*this)(syntax.operands[at]); };
  if (&syntax == granted_) return boolean(truth(true));
  switch (syntax.form) {
    case Form::Literal: return literal(syntax);
    case Form::Name: return name(syntax);
    case Form::Variable: return bound_.at(syntax.slot);
    case Form::Array: return array(syntax);
    case Form::Record: return record(syntax);
    case Form::Member:
      if (const std::optional<Symbolic> found = limit(syntax)) return *found;
      return of_known(operand(0), [&](const Case& object) { return member(syntax, object, syntax.name); });
    case Form::Index:
      return of_known(operand(0), operand(1),
                      [&](const Case& object, const Case& key) { return indexed(syntax, object, key); });
    case Form::Method:
      if (syntax.operands[0].form == Form::Name && syntax.operands[0].name == "this") return own_method(syntax);
      return of_known(operand(0), [&](const Case& receiver) { return method(syntax, receiver); });
    // A later link of a chain that was cut short is invalid, where it should be undefined.
    case Form::OptionalChain:
      return by_case(operand(0), [](const Case& each) { return is_invalid(each) ? undefined() : alone(each); });
    case Form::Call: return call(syntax);
    case Form::Unary:
      if (syntax.op == Operator::Not) return boolean(!is_true(operand(0)));
      return of_known(operand(0), [&](const Case& each) { return unary(syntax, each); });
    case Form::Binary: return binary(syntax);
    case Form::Conditional: {
      const Term first = is_true(operand(0));
      return first.is(Op::Constant) ? operand(first.is_true() ? 1 : 2) : pick(first, operand(1), operand(2));
    }
    case Form::Template: {
      Symbolic text = constant_of(words_->text, "");
      for (const Syntax& piece : syntax.operands) {
        text = of_known(text, of_known((*this)(piece), [&](const Case& each) { return as_text(each); }),
                        [&](const Case& a, const Case& b) {
                          return text_value(string_operation(Op::Concat, {a.scalar, b.scalar}));
                        });
      }
      return text;
    }
    case Form::Forall:
    case Form::Exists: return quantified(syntax);
    default: give_up(syntax);
  }
}

Symbolic value_of(const Clause& clause, Vocabulary vocabulary) {
  return Lowering(clause, std::move(vocabulary))(clause.syntax);
}
Term truth_of(const Clause& clause, Vocabulary vocabulary) {
  return Lowering(clause, std::move(vocabulary)).holds(clause.syntax);
}

}  // namespace understudy::contracts
