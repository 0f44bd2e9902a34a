// The Builder's variables, calls and constants. builder_control.cpp has the rest.
#include "sources/ir/builder.hpp"

#include <algorithm>

#include "sources/grammar.hpp"
#include "sources/ir/inference.hpp"

namespace understudy::ir {

namespace {

using Kind = Statement::Kind;

std::string shared_change(const Variable& changed) {
  return "changing `" + changed.name + "`, which another name may refer to";
}

}  // namespace

Builder::Builder(Inference& inference, Specialised& specialised)
    : inference_(inference), specialised_(specialised), function_(specialised.function), block_(&function_.body) {}

void Builder::build(const Definition& definition, const std::vector<Type>& arguments) {
  node_ = definition.node;
  front_end_ = front_end_of(sources().file_of(node_), node_.grammar().name);
  function_.name = definition.name;
  function_.node = node_;
  function_.place = sources().place_of(node_);
  function_.parameters = arguments.size();
  std::vector<Var> parameters;
  for (const Type& type : arguments) {
    const std::string key = std::to_string(parameters.size());
    parameters.push_back(add_variable("argument " + key, specialised_.learned.variables[key], key));
    widen(parameters.back(), type);
  }
  if (node_.has_error()) refuse(node_, "code that does not parse");
  guarded([&] {
    front_end_->translate(*this, definition, parameters);
    unsupported(definition.node, "reaching the end of `" + definition.name + "` without a result");
  });
  check_changes();
  function_.result = specialised_.learned.result;
  function_.changes = specialised_.learned.changes;
  if (refusal_) {
    function_.body.clear();
    add_unsupported(*refusal_);
  }
}

void Builder::check_changes() {
  Learned& learned = specialised_.learned;
  for (size_t at = 0; at < slots_.size(); ++at) {
    const Slot& slot = slots_[at];
    const bool is_parameter = at < function_.parameters;
    if (slot.changed_at && is_parameter && slot.assigned)
      refuse(slot.changed_at, shared_change(function_.variables[at]));
    if (is_parameter && slot.changed_at) learned.changes[at] = true;
    learned.leaks |= is_parameter + slot.returned + slot.storage->shared >= 2;
  }
}

Sources& Builder::sources() { return inference_.sources; }
bool Builder::is_outermost() const { return specialised_.index == 0; }
Expr Builder::text(std::string_view content) const { return constant(front_end_->text, content); }

void Builder::assume(const std::string& assumption) {
  std::vector<std::string>& all = inference_.translation.assumptions;
  if (!std::ranges::count(all, assumption)) all.push_back(assumption);
}

void Builder::refuse(Node node, std::string what) {
  if (!refusal_) refusal_ = Unsupported{node, std::move(what)};
}

Var Builder::add_variable(std::string name, Type type, std::string key) {
  const Var variable = static_cast<Var>(slots_.size());
  function_.variables.push_back({std::move(name), std::move(type)});
  slots_.push_back({std::move(key), std::make_shared<Storage>(Storage{variable})});
  return variable;
}

Var Builder::hidden(std::string_view name, Node where, const std::optional<Type>& type) {
  const std::string key = type ? "" : std::string(name) + "@" + std::to_string(where.begin());
  const Var variable =
      add_variable(std::string(name), type ? join(*type, {}) : specialised_.learned.variables[key], key);
  add(Kind::Assign).variables = {variable};
  return variable;
}

Var Builder::declare(std::string_view name, Node where, const std::optional<Type>& type) {
  const Var variable = hidden(name, where, type);
  bind(name, variable);
  return variable;
}

void Builder::bind(std::string_view name, Var variable) {
  function_.variables[variable].name = name;
  scope_.insert_or_assign(std::string(name), variable);
}

std::optional<Var> Builder::find(std::string_view name) const {
  const auto found = scope_.find(name);
  return found == scope_.end() ? std::nullopt : std::optional(found->second);
}

const Type& Builder::type_of(Var variable) const { return function_.variables[variable].type; }

Expr Builder::value_of(Var variable, std::vector<Identity> identities) const {
  if (!is_reference(type_of(variable))) identities.clear();
  return Expr(
      {.op = Op::Variable, .type = type_of(variable), .variable = variable, .identities = std::move(identities)});
}

Expr Builder::read(Var variable) {
  const Var copy = add_variable("", type_of(variable));
  add(Kind::Assign, {value_of(variable)}).variables = {copy};
  return value_of(copy, {{slots_[variable].storage, slots_[variable].storage->changes}});
}

Expr Builder::is_set(Var variable) {
  const Var copy = add_variable("", bool_type());
  add(Kind::Assign, {Expr({.op = Op::IsSet, .type = bool_type(), .variable = variable})}).variables = {copy};
  return value_of(copy);
}

void Builder::widen(Var variable, const Type& type) {
  Type& own = function_.variables[variable].type;
  if (!slots_[variable].key.empty()) {
    Type& learned = specialised_.learned.variables[slots_[variable].key];
    own = learned = join(learned, type);
  } else if (join(own, type) != own) {
    unsupported({}, "storing " + describe(type) + " where " + describe(own) + " is declared");
  }
}

void Builder::assign(Var variable, const Expr& value) {
  widen(variable, value.type());
  Slot& slot = slots_[variable];
  ++slot.assigned;
  if (std::ranges::any_of(value->identities, [&](const Identity& each) { return each.storage != slot.storage; })) {
    share(value);
    slot.storage->shared = true;
  }
  add(Kind::Assign, {value}).variables = {variable};
}

void Builder::note_change(Var variable) {
  if (slots_[variable].storage->shared) refuse(node_, shared_change(function_.variables[variable]));
  slots_[variable].changed_at = node_;
  ++slots_[variable].storage->changes;
}

void Builder::change(Var variable, const Expr& value) {
  widen(variable, value.type());
  add(Kind::Assign, {value}).variables = {variable};
  note_change(variable);
}

void Builder::return_value(const Expr& value) {
  Learned& learned = specialised_.learned;
  learned.result = join(learned.result, value.type());
  for (const Identity& identity : value->identities) {
    (identity.storage ? slots_[identity.storage->variable].returned : learned.leaks) = true;
  }
  add(Kind::Return, {value});
}

Expr Builder::call(const Definition& definition, const std::vector<Expr>& arguments) {
  std::vector<Type> types;
  std::vector<const Storage*> passed;
  for (const Expr& argument : arguments) {
    if (argument.is(Sort::Never)) return never();
    types.push_back(join(argument.type(), {}));
    for (const Identity& identity : argument->identities) passed.push_back(identity.storage.get());
  }
  const Specialised callee = inference_.specialise(definition, types);
  std::vector<Var> variables = {add_variable("", callee.learned.result)};
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::vector<Identity>& identities = arguments[at]->identities;
    if (callee.learned.leaks) share(arguments[at]);
    variables.push_back(-1);
    if (!callee.learned.changes[at] || identities.empty()) continue;
    const Storage* storage = identities.front().storage.get();
    if (identities.size() > 1 || !storage || std::ranges::count(passed, storage) > 1 || arguments[at]->op == Op::If) {
      unsupported({}, "passing `" + definition.name + "` an object to change that another name may refer to");
    }
    variables.back() = storage->variable;
    widen(storage->variable, callee.learned.variables[std::to_string(at)]);
  }
  Statement& made = add(Kind::Call, arguments);
  made.function = callee.index;
  made.variables = variables;
  for (size_t at = 1; at < variables.size(); ++at) {
    if (variables[at] >= 0) note_change(variables[at]);
  }
  events_ += callee.learned.has_events;
  specialised_.learned.has_events |= callee.learned.has_events;
  return value_of(variables.front(), std::vector<Identity>(callee.learned.leaks));
}

Expr Builder::event(Callee callee, const std::vector<Expr>& arguments, const Type& result) {
  const Var answer = add_variable("", result);
  Statement& made = add(Kind::Event, arguments);
  made.callee = std::move(callee);
  made.variables = {answer};
  ++events_;
  specialised_.learned.has_events = true;
  return make(Op::Narrow, result, {value_of(answer, {Identity()})});
}

Expr Builder::outer_constant(Node definition, const Yield& value) {
  if (std::ranges::count(open_constants_, definition)) unsupported(definition, "a constant that depends on itself");
  const int events = events_;
  open_constants_.push_back(definition);
  Scope outer = std::exchange(scope_, {});
  const Node node = std::exchange(node_, definition);
  Expr found = never();
  guarded([&] { found = value(); });
  node_ = node;
  scope_ = std::move(outer);
  open_constants_.pop_back();
  if (events != events_) refuse(definition, "a constant that an unknown call computes");
  Expression held = *found;
  held.identities.assign(is_reference(held.type), {});
  return Expr(std::move(held));
}

}  // namespace understudy::ir
