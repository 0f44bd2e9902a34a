// Conditions in languages other than JavaScript. Where such a language reads an operator otherwise than expressions do,
// its author may have meant either. So a proof must hold both ways, and a violation must be one both ways.
#include <algorithm>

#include "prove/contracts/lowering.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Operator = Syntax::Operator;

namespace {

bool is_python(std::string_view language) { return language.starts_with("python"); }
bool is_script(std::string_view language) { return is_python(language) || language == "ruby"; }
bool is_compiled(std::string_view language) { return is_among(language, {"c", "java"}); }

}  // namespace

Symbolic Lowering::either(const Symbolic& as_expression, const Symbolic& native) const {
  theory().has_two_readings = true;
  return pick(input("is read natively", Sort::Bool), native, as_expression);
}

Term Lowering::is_true(const Symbolic& value) const {
  return where(value, [&](const Case& each) {
    const Term plainly = is_truthy(alone(each));
    const SequencePtr items = contents_of(each);
    Term native = plainly;
    if (is_python(words_->language) && items) native = integer(0) < items->length;
    if (words_->language == "ruby" && (each.shape.is_number() || each.is(ir::Sort::String))) native = truth(true);
    return native == plainly ? plainly : scalar_of(either(boolean(plainly), boolean(native)), ir::Sort::Bool);
  });
}

Symbolic Lowering::division(const Syntax& syntax, const Case& a, const Case& b) const {
  const std::string_view language = words_->language;
  Symbolic plainly = arithmetic(syntax, a, b);
  const bool divides = syntax.op == Operator::Divide;
  const bool differs = divides ? is_compiled(language) || is_among(language, {"ruby", "python2"}) : is_script(language);
  if (!differs || !a.is(ir::Sort::Int) || !b.is(ir::Sort::Int) || b.scalar == integer(0)) return plainly;
  const Op op = !divides ? Op::FloorModulo : is_script(language) ? Op::FloorDivide : Op::TruncateDivide;
  return either(plainly,
                pick(same(b.scalar, integer(0)), invalid(), integer_value(integer_operation(op, a.scalar, b.scalar))));
}

Symbolic Lowering::bitwise(const Syntax& syntax, const Case& a, const Case& b) const {
  static const std::map<Operator, Op> ops = {
      {Operator::BitOr, Op::BitOr},           {Operator::BitXor, Op::BitXor},
      {Operator::BitAnd, Op::BitAnd},         {Operator::ShiftLeft, Op::ShiftLeft},
      {Operator::ShiftRight, Op::ShiftRight}, {Operator::ShiftRightUnsigned, Op::ShiftRight}};
  if (!a.is(ir::Sort::Int) || !b.is(ir::Sort::Int) || a.shape.wire == ir::Wire::BigInt) return anything();
  const Op op = ops.at(syntax.op);
  const bool shifts = syntax.op >= Operator::ShiftLeft;
  const Range word = range_of_bits(32, syntax.op != Operator::ShiftRightUnsigned);
  const Term narrow =
      wrap(integer_operation(op, wrap(a.scalar, word), wrap(b.scalar, shifts ? Range{0, 31} : word)), word);
  if (!is_script(words_->language) && !is_compiled(words_->language)) return integer_value(narrow);
  const Term wide = integer_operation(op, a.scalar, shifts ? wrap(b.scalar, {0, 63}) : b.scalar);
  const bool is_unsigned = syntax.op == Operator::ShiftRightUnsigned;
  const Term is_settled =
      (shifts ? lies_in(b.scalar, {0, 63}) : truth(true)) && (truth(!is_unsigned) || integer(0) <= a.scalar);
  return pick(is_settled, either(integer_value(narrow), integer_value(wide)), anything());
}

Symbolic Lowering::indexed(const Syntax& syntax, const Case& object, const Case& key) const {
  Symbolic plainly = element(syntax, object, key);
  const bool is_sequence = items_of(object) || object.is(ir::Sort::String);
  if (!is_script(words_->language) || !is_sequence || !key.is(ir::Sort::Int)) return plainly;
  // An index that is written as negative can mean only one thing.
  const Syntax& written = syntax.operands[1];
  if (written.form != Syntax::Form::Unary || written.op != Operator::Negate) return plainly;
  const Term length = scalar_of(member(syntax, object, "length"), ir::Sort::Int);
  return pick(key.scalar < integer(0), element(syntax, object, integer_value(key.scalar + length).cases[0]), plainly);
}

// Beside a number, a character is its code, and in C and Python a truth is 0 or 1.
Symbolic Lowering::comparable(const Symbolic& value, const Symbolic& other) const {
  const std::string_view language = words_->language;
  const auto is_number = [](const Case& each) { return each.shape.is_number(); };
  if (!std::ranges::any_of(other.cases, is_number)) return value;
  return by_case(value, [&](const Case& each) {
    if (each.is(ir::Sort::Bool) && (language == "c" || is_python(language)))
      return integer_value(pick(each.scalar, integer(1), integer(0)));
    if (!each.is(ir::Sort::String) || !is_compiled(language)) return alone(each);
    return pick(same(string_operation(Op::Length, {each.scalar}), integer(1)),
                integer_value(string_unit(each.scalar, integer(0), each.shape.units)), alone(each));
  });
}

// `Integer.MAX_VALUE` and its kin.
std::optional<Symbolic> Lowering::limit(const Syntax& syntax) const {
  static const std::map<std::string_view, int> bits = {{"Byte", 8}, {"Short", 16}, {"Integer", 32}, {"Long", 64}};
  const auto found = bits.find(syntax.operands[0].name);
  if (found == bits.end() || !is_among(syntax.name, {"MIN_VALUE", "MAX_VALUE"})) return std::nullopt;
  const Range range = range_of_bits(found->second, true);
  return integer_value(integer_at(syntax.name == "MIN_VALUE" ? range.low : range.high));
}

std::string Lowering::method_name(const Syntax& syntax) {
  static const std::map<std::string_view, std::string_view> alike = {
      {"startswith", "startsWith"}, {"endswith", "endsWith"}, {"contains", "includes"}, {"containsKey", "has"}};
  const auto found = alike.find(syntax.name);
  return std::string(found == alike.end() ? syntax.name : found->second);
}

// Those of Java that are members or operators in expressions.
std::optional<Symbolic> Lowering::native_method(const Syntax& syntax, const Case& receiver) const {
  const std::string& name = syntax.name;
  if (words_->language != "java") return std::nullopt;
  if (syntax.operands.size() == 1 && is_among(name, {"length", "size"})) return member(syntax, receiver, name);
  if (syntax.operands.size() == 1 && name == "isEmpty")
    return boolean(are_equal(theory(), member(syntax, receiver, "size"), integer_value(integer(0)), true));
  if (syntax.operands.size() != 2 || !is_among(name, {"equals", "get"})) return std::nullopt;
  const Symbolic given = (*this)(syntax.operands[1]);
  if (name == "get" && receiver.list)
    return of_known(given, [&](const Case& at) { return element(syntax, receiver, at); });
  if (name == "equals" && receiver.is(ir::Sort::String))
    return boolean(are_equal(theory(), alone(receiver), given, true));
  return std::nullopt;
}

}  // namespace understudy::contracts
