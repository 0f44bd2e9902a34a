// Lowering expressions: variables, conditions, records and unions. Numbers and sequences have files of their own.
#include <algorithm>

#include "prove/smt/floats.hpp"
#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {

using ir::Op;
using ir::Sort;

namespace {

bool is_unset(const ir::Type& shape) { return shape.is(Sort::Never); }

}  // namespace

std::vector<Datum> Executor::values(const std::vector<ir::Expr>& expressions) {
  std::vector<Datum> found;
  known_.clear();
  try {
    for (const ir::Expr& expression : expressions) found.push_back(value(expression));
  } catch (const smt::TooLarge& problem) {
    ambient_ = smt::truth(true);
    stop(Stop::Kind::Unsupported, ambient_, problem.what());
    found.resize(expressions.size());
  }
  return found;
}

Datum Executor::value(const ir::Expr& expression) {
  if (const auto found = known_.find(&*expression); found != known_.end()) return found->second;
  return known_[&*expression] = compute(expression);
}

// An operand has no piece only where it is not used, so any will do there.
Piece Executor::piece(const ir::Expr& expression) {
  const Datum datum = value(expression);
  const ir::Type& type = expression.type();
  const Shape shape = conventions_.shape_of(type);
  for (const Piece& piece : datum.pieces()) {
    if (!same_shape(*piece.shape, *shape))
      throw smt::TooLarge("a value that is " + ir::describe(*piece.shape) + ", against its type");
  }
  if (!datum.pieces().empty()) return datum.pieces()[0];
  return {smt::truth(true), shape, zero_of(conventions_.sort_of(type)), std::vector<Datum>(type.fields.size()),
          [](Term) { return Datum(); }};
}

Datum Executor::conditional(const ir::Expr& expression) {
  const Term condition = path_.guard.decide(term(expression->operands[0]));
  if (condition.is(smt::Op::Constant)) return value(expression->operands[condition.is_true() ? 1 : 2]);
  note_branch(condition, &*expression);
  const auto side = [&](size_t at, Term holds) {
    const auto known = known_;
    const Term ambient = std::exchange(ambient_, ambient_ && holds);
    Datum found = value(expression->operands[at]);
    ambient_ = ambient;
    known_ = known;
    return found;
  };
  const Datum first = side(1, condition);
  return choose(condition, first, side(2, !condition));
}

Term Executor::logical(const ir::Expr& expression) {
  const std::vector<ir::Expr>& operands = expression->operands;
  if (expression->op == Op::Equal) {
    const Datum first = value(operands[0]);
    return equal(first, value(operands[1]));
  }
  const Term a = term(operands[0]), b = term(operands.back());
  const bool are_strings = operands[0].is(Sort::String);
  switch (expression->op) {
    case Op::Not: return !a;
    case Op::And: return a && b;
    case Op::Or: return a || b;
    case Op::Less: return are_strings ? ordered_strings(operands[0], operands[1]) : real_less(a, b);
    case Op::LessEqual: return are_strings ? !ordered_strings(operands[1], operands[0]) : real_less_equal(a, b);
    default: return smt::integer(0) < a;
  }
}

Datum Executor::compute(const ir::Expr& expression) {
  const Op op = expression->op;
  const ir::Type& type = expression.type();
  const std::vector<ir::Expr>& operands = expression->operands;
  const auto is_among = [&](const std::vector<ir::Type>& types) {
    return [&](const ir::Type& shape) {
      return std::ranges::any_of(types,
                                 [&](const ir::Type& each) { return same_shape(*conventions_.shape_of(each), shape); });
    };
  };
  switch (op) {
    case Op::Constant: return literal(conventions_, type, expression->value);
    case Op::IsSet: return boolean(!has(variable(expression->variable), is_unset));
    case Op::Variable: {
      const Datum datum = variable(expression->variable);
      const std::string& name = frame_.function->variables[expression->variable].name;
      stop(Stop::Kind::Unsupported, has(datum, is_unset), "reading `" + name + "` before it is set");
      return only(datum, std::not_fn(is_unset));
    }
    case Op::If: return conditional(expression);
    case Op::Is: return boolean(has(value(operands[0]), is_among(shapes_of(expression->tested))));
    case Op::Narrow: return only(value(operands[0]), is_among(shapes_of(type)));
    case Op::Field: return piece(operands[0]).field(expression->name);
    case Op::MakeRecord: {
      std::vector<Datum> fields;
      for (const ir::Expr& operand : operands) fields.push_back(value(operand));
      return record(conventions_.shape_of(type), std::move(fields));
    }
    default: break;
  }
  if (op >= Op::Position) return of_collections(expression);
  if (op <= Op::LessEqual || op == Op::Truthy) return boolean(logical(expression));
  if (op != Op::Apply && (type.is(Sort::List) || operands[0].is(Sort::List))) return of_lists(expression);
  const bool is_real = op != Op::Apply && (type.is(Sort::Float) || operands[0].is(Sort::Float));
  const Term result = op == Op::Apply    ? applied(expression)
                      : op >= Op::Length ? of_strings(expression)
                      : is_real          ? of_reals(expression)
                                         : of_integers(expression);
  return scalar(conventions_.shape_of(type), result);
}

}  // namespace understudy::symbolic
