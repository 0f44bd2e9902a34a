#include "prove/f4/mappings.hpp"

#include <cmath>
#include <map>

#include "bundles/expression/syntax.hpp"
#include "bundles/number.hpp"
#include "sources/ir/idioms.hpp"

namespace understudy::f4 {
namespace {

using namespace ir;
using Form = Syntax::Form;
using Operator = Syntax::Operator;

Expr real(const Expr& number) { return make(Op::ToFloat, float_type(), {number}); }

Expr without_null(const Expr& value) {
  std::vector<Type> shapes = shapes_of(value.type());
  std::erase_if(shapes, [](const Type& shape) { return shape.is(Sort::Null); });
  return make(Op::Narrow, one_of(shapes), {value});
}

Expr is_null(const Expr& value) {
  return has_shape(value, one_of({null_type(), null_type(Wire::Undefined), null_type(Wire::Absent)}));
}

Expr plain(const Expr& value) {
  if (value.type().wire == Wire::Character || value.type().wire == Wire::BigInt)
    unsupported({}, "a mapping of this type");
  return value;
}

class Lowering {
 public:
  Lowering(const understudy::Expression& expression, std::map<std::string, Expr> names)
      : expression_(expression), names_(std::move(names)) {
    for (const auto& entry : names_) find_units(entry.second.type());
  }

  Expr value(const Syntax& node) {
    std::vector<Expr> all;
    if (node.form == Form::Record) return record(node);
    if (node.form == Form::Index && node.operands[1].form == Form::Literal && !node.optional) {
      const Value& key = node.operands[1].value;
      if (key.is(Kind::String) || key.is(Kind::Int))
        return member(node, key.is(Kind::Int) ? exact_text(key) : key.string());
    }
    if (node.form == Form::Member && !node.optional) return member(node, node.name);
    for (const Syntax& operand : node.operands) all.push_back(plain(value(operand)));
    if (node.form == Form::Literal) return literal(node);
    if (node.form == Form::Name && names_.contains(node.name)) return names_.at(node.name);
    if (node.form == Form::Array) return make(Op::MakeList, all);
    if (node.form == Form::Conditional) return pick(all[0], all[1], all[2]);
    if (node.form == Form::Unary && node.op == Operator::Not) return !all[0];
    if (node.form == Form::Unary && node.op == Operator::Negate) return -all[0];
    if (node.form == Form::Binary) return binary(node, all[0], all[1]);
    return node.form == Form::Call || node.form == Form::Method ? call(node, all) : refuse(node);
  }

 private:
  [[noreturn]] Expr refuse(const Syntax& node) const {
    unsupported({}, "`" + expression_.text().substr(node.begin, node.end - node.begin) + "` in a mapping");
  }

  void find_units(const Type& type) {
    if (type.is(Sort::String)) text_ = string_type(type.units);
    for (const Type& part : type.parts) find_units(part);
  }

  Expr literal(const Syntax& node) const {
    const Value& given = node.value;
    if (given.is(Kind::Null) || given.is(Tag::Undefined))
      return constant(null_type(given.is(Kind::Null) ? Wire::Plain : Wire::Undefined));
    if (given.is(Kind::Int) || given.is(Tag::Int)) return constant(int_type(), given);
    if (given.is(Kind::Tagged)) refuse(node);
    return constant(given.is(Kind::Bool) ? bool_type() : given.is(Kind::Float) ? float_type() : text_, given);
  }

  Expr record(const Syntax& node) {
    Expr made = make(Op::MakeRecord, record_type({}, {}), {});
    for (const Syntax& each : node.operands) {
      if (each.form != Form::Property || !each.operands[0].value.is(Kind::String)) refuse(each);
      made = with_field(made, each.operands[0].value.string(), value(each.operands[1]));
    }
    return made;
  }

  Expr member(const Syntax& node, const std::string& key) {
    const Expr whole = value(node.operands[0]);
    const bool counts_alike = whole.is(Sort::List) || (whole.is(Sort::String) && whole.type().units == Units::Utf16);
    if (key == "length" && counts_alike) return length(whole);
    return whole.type().field(key) ? field(whole, key) : refuse(node);
  }

  Expr binary(const Syntax& node, Expr a, Expr b) const {
    static const std::map<Operator, Op> arithmetic = {{Operator::Add, Op::Add},
                                                      {Operator::Subtract, Op::Subtract},
                                                      {Operator::Multiply, Op::Multiply},
                                                      {Operator::Divide, Op::Divide},
                                                      {Operator::Remainder, Op::Remainder}};
    const auto alike = [&] {
      if (a.is(Sort::Null) || b.is(Sort::Null)) return is_null(a) && is_null(b);
      const auto is_simple = [](const Expr& x) { return x.type().is_number() || x.is(Sort::Bool); };
      return (is_simple(a) && is_simple(b)) || (a.is(Sort::String) && same_shape(a.type(), b.type())) ? equal(a, b)
                                                                                                      : refuse(node);
    };
    switch (node.op) {
      case Operator::And: return a && b;
      case Operator::Or: return a || b;
      case Operator::Implies: return !a || b;
      case Operator::Iff: return (a && b) || (!a && !b);
      case Operator::Coalesce: return pick(is_null(a), b, without_null(a));
      case Operator::Equal: return alike();
      case Operator::NotEqual: return !alike();
      default: break;
    }
    if (node.op == Operator::Add && a.is(Sort::String)) return make(Op::Concat, {a, b});
    if (!a.type().is_number() || !b.type().is_number()) refuse(node);
    if (node.op == Operator::Less || node.op == Operator::GreaterOrEqual)
      return node.op == Operator::Less ? a < b : a >= b;
    if (node.op == Operator::Greater || node.op == Operator::LessOrEqual)
      return node.op == Operator::Greater ? a > b : a <= b;
    const bool by_constant = b->op == Op::Constant && to_double(b->value) != 0;
    if (!arithmetic.contains(node.op) || (node.op == Operator::Remainder && !by_constant)) refuse(node);
    const bool are_whole = a.is(Sort::Int) && b.is(Sort::Int) && (node.op != Operator::Divide || by_constant);
    return make(arithmetic.at(node.op), are_whole ? std::vector{a, b} : std::vector{real(a), real(b)});
  }

  Expr call(const Syntax& node, const std::vector<Expr>& all) const {
    static const std::map<std::string, Op> roundings = {{"Math.floor", Op::Floor},
                                                        {"Math.ceil", Op::Ceiling},
                                                        {"Math.trunc", Op::Truncate},
                                                        {"Math.round", Op::RoundHalfUp}};
    static const std::map<std::string, Op> tests = {{"startsWith", Op::StartsWith}, {"endsWith", Op::EndsWith}};
    if (node.form == Form::Method) return tests.contains(node.name) ? make(tests.at(node.name), all) : refuse(node);
    if (all.size() == 2 && (node.name == "Math.min" || node.name == "Math.max") && all[0].is(Sort::Int) &&
        all[1].is(Sort::Int)) {
      return (node.name == "Math.min" ? lesser : greater)(all[0], all[1]);
    }
    if (all.size() != 1 || !all[0].type().is_number()) refuse(node);
    const Expr& x = all[0];
    if (node.name == "Math.abs") return make(Op::Abs, {x});
    if (node.name == "float") return real(x);
    if (node.name == "Number.isInteger") return x.is(Sort::Int) ? truth(true) : equal(make(Op::Floor, {x}), x);
    if (x.is(Sort::Int) && (node.name == "int" || roundings.contains(node.name))) return x;
    return roundings.contains(node.name) ? make(Op::ToInteger, {make(roundings.at(node.name), {x})}) : refuse(node);
  }

  const understudy::Expression& expression_;
  std::map<std::string, Expr> names_;
  Type text_ = string_type(Units::CodePoints);
};

}  // namespace

Translation lowered(const understudy::Expression& expression, const std::vector<Type>& arguments,
                    const std::optional<Type>& result) {
  Function function;
  const auto parameter = [&](const Type& type) {
    function.variables.push_back({"argument", join(type, {})});
    return Expr({.op = Op::Variable, .type = join(type, {}), .variable = static_cast<Var>(function.parameters++)});
  };
  std::vector<Expr> values;
  values.reserve(arguments.size());
  for (const Type& type : arguments) values.push_back(parameter(type));
  std::map<std::string, Expr> names = {{"args", make(Op::MakeRecord, tuple_type(arguments, Wire::Sequence), values)}};
  if (result) names["result"] = parameter(*result);
  const Expr value = Lowering(expression, std::move(names)).value(expression.syntax());
  function.changes.resize(function.parameters);
  function.result = value.type();
  function.body = {{.kind = Statement::Kind::Return, .values = {value}}};
  return {{std::move(function)}};
}

}  // namespace understudy::f4
