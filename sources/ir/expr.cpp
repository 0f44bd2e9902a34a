#include "sources/ir/expr.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::ir {
namespace {

using Operands = std::vector<Expr>;

bool are(const Operands& operands, std::initializer_list<Sort> sorts) {
  return std::ranges::equal(operands, sorts, [](const Expr& operand, Sort sort) { return operand.is(sort); });
}

std::optional<Type> provided(bool suits, Type type) { return suits ? std::optional(std::move(type)) : std::nullopt; }

std::optional<Type> logical_type(Op op, const Operands& all) {
  using enum Sort;
  switch (op) {
    case Op::Not: return provided(are(all, {Bool}), bool_type());
    case Op::And:
    case Op::Or: return provided(are(all, {Bool, Bool}), bool_type());
    case Op::If: return provided(all.at(0).is(Bool), join(all.at(1).type(), all.at(2).type()));
    case Op::Equal: return provided(all.size() == 2, bool_type());
    case Op::Less:
    case Op::LessEqual:
      return provided(are(all, {String, String}) || (all.at(0).type().is_number() && all.at(1).type().is_number()),
                      bool_type());
    case Op::Truthy: return provided(are(all, {Opaque}), bool_type());
    default: return std::nullopt;
  }
}

std::optional<Type> numeric_type(Op op, const Operands& all) {
  using enum Sort;
  const Type first = join(all.at(0).type(), {});
  const Type whole = int_type().written_as(first.wire == Wire::BigInt ? Wire::BigInt : Wire::Plain);
  const bool integers = are(all, {Int, Int});
  const bool floats = are(all, {Float, Float}) && first.bits == all[1].type().bits;
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Remainder: return provided(integers || floats, integers ? whole : first);
    case Op::Negate:
    case Op::Abs: return provided(first.is_number(), first.is(Int) ? whole : first);
    case Op::Divide: return provided(integers || floats, integers ? float_type() : first);
    case Op::ToInteger: return provided(are(all, {Float}), int_type());
    default: break;
  }
  if (op >= Op::FloorDivide && op <= Op::Power) return provided(integers, whole);
  if (op >= Op::Sqrt && op <= Op::RoundAway) return provided(are(all, {Float}), first);
  return provided(op >= Op::IsNan && op <= Op::IsNegative && are(all, {Float}), bool_type());
}

std::optional<Type> sequence_type(Op op, const Operands& all) {
  using enum Sort;
  if (op == Op::MakeList) {
    Type item;
    for (const Expr& operand : all) item = join(item, operand.type());
    return list_type(item);
  }
  const Type first = join(all.at(0).type(), {});
  const Sort sort = first.is(List) ? List : String;
  const bool is_collection = first.wire == Wire::Collection;
  switch (op) {
    case Op::Length: return provided(are(all, {sort}), int_type());
    case Op::Concat: return provided(first.is(sort) && same_shape(first, all.at(1).type()), join(first, all[1].type()));
    case Op::Slice: return provided(are(all, {sort, Int, Int}), first);
    case Op::At: return provided(are(all, {sort, Int}), first.is(List) ? first.item() : int_type());
    case Op::StartsWith:
    case Op::EndsWith:
    case Op::Contains: return provided(are(all, {String, String}), bool_type());
    case Op::IndexOf: return provided(are(all, {String, String, Int}), int_type());
    case Op::Repeat: return provided(all.at(1).is(Int), list_type(first));
    case Op::Store:
      if (!first.is(List) || !all.at(1).is(Int)) return std::nullopt;
      return join(first, list_type(all.at(2).type()).written_as(first.wire, first.name));
    case Op::Position: return provided(first.is(List) || is_collection, int_type());
    case Op::WithEntry: return provided(is_collection, join(first, collection_type(first.name, all.at(1).type())));
    case Op::WithoutEntry: return provided(is_collection, first);
    case Op::Distinct: return first.is(List) ? std::optional(collection_type("Set", first.item())) : std::nullopt;
    case Op::Reversed: return provided(are(all, {List}), first);
    case Op::SortedBy: return provided(are(all, {List, List}), first);
    default: return std::nullopt;
  }
}

[[noreturn]] void unsuitable(const Operands& operands) {
  std::vector<std::string> types;
  for (const Expr& operand : operands) types.push_back(describe(operand.type()));
  unsupported({}, "this operation on " + joined(types, " and "));
}

Expr finished(Expression made) {
  const Op op = made.op;
  for (size_t at = 0; at < made.operands.size(); ++at) {
    const Expr& operand = made.operands[at];
    require_current(operand);
    if (op == Op::If || op == Op::Narrow) {
      made.identities.insert(made.identities.end(), operand->identities.begin(), operand->identities.end());
    }
    const bool is_stored = (op == Op::Store && at == 2) || (op == Op::WithEntry && at == 1);
    if (op == Op::MakeList || op == Op::MakeRecord || op == Op::Repeat || is_stored) share(operand);
  }
  if (op == Op::At || op == Op::Field) made.identities = {Identity()};
  if (!is_reference(made.type)) made.identities.clear();
  return Expr(std::move(made));
}

}  // namespace

void unsupported(Node node, std::string what) { throw Unsupported{node, std::move(what)}; }

void unsupported(Node node) {
  unsupported(node, "`" + abridged(node.text().substr(0, node.text().find_first_of("\r\n")), 60) + "`");
}

Expr::Expr(Expression expression) : node_(std::make_shared<const Expression>(std::move(expression))) {}
const Type& Expr::type() const { return node_->type; }

Expr make(Op op, std::vector<Expr> operands) {
  const std::optional<Type> type = op <= Op::LessEqual || op == Op::Truthy ? logical_type(op, operands)
                                   : op <= Op::ToInteger                   ? numeric_type(op, operands)
                                                                           : sequence_type(op, operands);
  if (!type) unsuitable(operands);
  return finished({.op = op, .type = *type, .operands = std::move(operands)});
}

Expr make(Op op, Type type, std::vector<Expr> operands) {
  const bool from_integer = are(operands, {Sort::Int});
  const bool suits = op == Op::Narrow || (op == Op::Wrap && from_integer && type.is(Sort::Int)) ||
                     (op == Op::ToFloat && operands.at(0).type().is_number() && type.is(Sort::Float)) ||
                     ((op == Op::FromUnit || op == Op::Decimal) && from_integer && type.is(Sort::String)) ||
                     (op == Op::MakeRecord && type.is(Sort::Record) && type.fields.size() == operands.size());
  if (!suits) unsuitable(operands);
  if (op == Op::MakeRecord) {
    type.parts.clear();
    for (const Expr& operand : operands) type.parts.push_back(operand.type());
  }
  return finished({.op = op, .type = join(type, {}), .operands = std::move(operands)});
}

Expr constant(Type type, Value value) {
  type.among.clear();
  return Expr({.op = Op::Constant, .type = std::move(type), .value = std::move(value)});
}

Expr truth(bool value) { return constant(bool_type(), value); }
Expr integer(int64_t value) { return constant(int_type(), value); }
Expr never() { return constant({}); }

Expr field(const Expr& record, std::string_view name) {
  const std::optional<size_t> at = record.type().field(name);
  if (!at) unsupported({}, "the field `" + std::string(name) + "` of " + describe(record.type()));
  return finished({.op = Op::Field, .type = record.type().parts[*at], .operands = {record}, .name = std::string(name)});
}

Expr has_shape(const Expr& value, Type shape) {
  return finished({.op = Op::Is, .type = bool_type(), .operands = {value}, .tested = std::move(shape)});
}

Expr apply(std::string name, Type result, std::vector<Expr> operands) {
  for (const Expr& operand : operands) {
    const bool is_built_in = operand.is(Sort::Opaque) && !operand.type().name.empty();
    if (!operand.type().is_number() && !operand.is(Sort::String) && !is_built_in) unsuitable(operands);
  }
  return finished(
      {.op = Op::Apply, .type = std::move(result), .operands = std::move(operands), .name = std::move(name)});
}

Expr copied(const Expr& value) {
  require_current(value);
  Expression copy = *value;
  copy.identities.clear();
  return Expr(std::move(copy));
}

void require_current(const Expr& value) {
  for (const Identity& identity : value->identities) {
    if (identity.storage && identity.storage->changes != identity.changes) {
      unsupported({}, "changing a list or record while it is in use");
    }
  }
}

void share(const Expr& value) {
  for (const Identity& identity : value->identities) {
    if (identity.storage) identity.storage->shared = true;
  }
}

}  // namespace understudy::ir
