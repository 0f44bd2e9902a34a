#include "sources/braces/location.hpp"

#include <span>

#include "sources/ir/idioms.hpp"

namespace understudy::braces {
namespace {

Expr part_of(const Expr& whole, const Step& step) {
  return step.position ? make(Op::At, {present(whole), step.position}) : field(present(whole), step.field);
}

Expr replaced(const Expr& whole, std::span<const Step> path, const Expr& value) {
  const Step& step = path.front();
  const Expr part = path.size() == 1 ? value : replaced(part_of(whole, step), path.subspan(1), value);
  return step.position ? make(Op::Store, {present(whole), step.position, part})
                       : with_field(present(whole), step.field, part);
}

}  // namespace

Location Location::then(Step step) const {
  Location inner = *this;
  inner.path.push_back(std::move(step));
  return inner;
}

Type nullable(const Type& type) { return one_of({type, null_type()}); }

Type present(const Type& type) {
  if (!type.is(Sort::Union)) return type;
  std::vector<Type> members = type.parts;
  std::erase_if(members, [](const Type& member) { return member.is(Sort::Null); });
  return one_of(members);
}

Expr present(const Expr& value) { return typed(value, present(value.type())); }
Expr null() { return constant(null_type()); }

Expr is_null(const Expr& value) {
  return value.is(Sort::Union) ? has_shape(value, null_type()) : truth(value.is(Sort::Null));
}

Expr typed(const Expr& value, const Type& type) {
  return value.type() == join(type, {}) ? value : make(Op::Narrow, type, {value});
}

Expr list_of(const std::vector<Expr>& items, const Expr& specimen) {
  return items.empty() ? make(Op::Repeat, {specimen, integer(0)}) : make(Op::MakeList, items);
}

Type type_at(Builder& builder, const Location& location) {
  Type type = builder.type_of(location.variable);
  for (const Step& step : location.path) {
    const Type whole = present(type);
    const std::optional<size_t> at = step.position ? std::optional<size_t>(0) : whole.field(step.field);
    if (!at || !whole.is(step.position ? Sort::List : Sort::Record)) unsupported({}, "this part of " + describe(type));
    type = whole.parts[*at];
  }
  return type;
}

Expr load(Builder& builder, const Location& location) {
  Expr value = builder.read(location.variable);
  for (const Step& step : location.path) value = part_of(value, step);
  return value;
}

void store(Builder& builder, const Location& location, const Expr& value) {
  if (location.path.empty()) return builder.assign(location.variable, value);
  builder.change(location.variable, replaced(builder.read(location.variable), location.path, value));
}

}  // namespace understudy::braces
