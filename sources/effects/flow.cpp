// The fixed point, and the operations that need neither members nor calls.
#include "sources/effects/flow.hpp"

#include <algorithm>

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

constexpr size_t kMostValues = 24;
constexpr long kMostTexts = 6;
constexpr int kDeepestPlace = 3;

}  // namespace

bool merge(Values& into, const Values& more) {
  const size_t before = into.size();
  for (Atom atom : more) {
    if (std::ranges::find(into, atom) != into.end()) continue;
    if (atom.kind == Is::Text && std::ranges::count(into, Is::Text, &Atom::kind) >= kMostTexts) atom = {Is::Scalar};
    if (into.size() >= kMostValues && atom.kind != Is::Scalar && atom.kind != Is::Nothing) atom = {Is::Lost};
    if (std::ranges::find(into, atom) == into.end()) into.push_back(atom);
  }
  return into.size() > before;
}

Atom placed(Atom atom, const Place* place) {
  if (!place || atom.kind < Is::Object) return atom;
  if (atom.kind == Is::Lost) atom.kind = Is::Opaque;
  atom.place = place;
  return atom;
}

bool is_visible(const Variable& variable, const Function& function) {
  return !variable.owner->outer || function.is_within(variable.owner);
}

size_t Flow::KeyHash::operator()(const Key& key) const {
  const std::hash<const void*> address;
  return (address(key.first) * 31 + address(key.second)) * 31 + std::hash<std::string_view>()(key.name);
}

Flow::Flow(const Table& table, const std::vector<const Function*>& functions) : table_(table), functions_(functions) {
  for (const Function* function : functions) {
    for (const Op* op : function->ops) {
      if (op->kind == Op::Kind::Store && op->in[1]->kind == Op::Kind::Function) methods_.insert(op->name);
    }
  }
  solve();
  closed_ = true;
  solve();
  reader_ = nullptr;
}

void Flow::solve() {
  queue_.assign(functions_.begin(), functions_.end());
  std::ranges::stable_partition(queue_, [](const Function* function) { return !function->outer; });
  queued_.assign(functions_.size(), true);
  while (!queue_.empty()) {
    reader_ = queue_.front();
    queue_.pop_front();
    queued_[reader_->index] = false;
    for (const Op* op : reader_->ops) {
      refuel();
      // One that has given up gains nothing from more values.
      const bool full = op->cell.values.size() > kMostValues && op->kind == Op::Kind::Member &&
                        std::ranges::count(op->cell.values, Atom{Is::Lost}) > 0;
      if (!full) write(op->cell, evaluate(*op));
    }
  }
}

const Values& Flow::read(Cell& cell) {
  if (reader_ && (cell.readers.empty() || cell.readers.back() != reader_)) cell.readers.push_back(reader_);
  return cell.values;
}

const Values& Flow::read(const Op* op) {
  static const Values none;
  return op ? read(op->cell) : none;
}

void Flow::write(Cell& cell, const Values& values) {
  if (!merge(cell.values, values)) return;
  for (const Function* function : cell.readers) {
    if (!queued_[function->index]) queue_.push_back(function);
    queued_[function->index] = true;
  }
  cell.readers.clear();
}

const Place* Flow::place_of(const Variable* root, const Place* parent, std::string_view name) {
  if (parent && parent->name == kDeeper) return parent;
  if (parent && parent->depth == kDeepestPlace) name = kDeeper;
  return &places_.try_emplace({root, parent, name}, Place{root, parent, name, parent ? parent->depth + 1 : 0})
              .first->second;
}

Values Flow::read_variable(const Op& op) {
  if (!op.variable) return builtin(op.name);
  const Variable& variable = *op.variable;
  Values values = read(variable.cell);
  if (closed_ && values.empty()) values = {{Is::Lost}};
  if (variable.owner == op.function) return values;
  for (Atom& atom : values) {
    if (!atom.place || !is_visible(*atom.place->root, *variable.owner)) atom = placed(atom, place_of(&variable));
  }
  return values;
}

Values Flow::instances(const Op& op) {
  Values found;
  for (Atom atom : op.in[0]->cell.values) {
    atom.place = nullptr;
    if (atom.kind == Is::Function) atom.kind = Is::Object;
    if (atom.kind == Is::Opaque) atom.kind = Is::Lost;
    if (atom.kind == Is::Builtin) {
      atom = {Is::Object, atom.name, &op};
      if (op.in[1]) store({atom}, kAny, op.in[1]->cell.values);
    }
    found.push_back(atom);
  }
  return found;
}

Values Flow::evaluate(const Op& op) {
  Values found;
  switch (op.kind) {
    case Op::Kind::Constant: return op.constant == Is::Builtin ? builtin(op.name) : Values{{op.constant, op.name}};
    case Op::Kind::Object: return {{Is::Object, op.name, &op}};
    case Op::Kind::Function: return {{Is::Function, "", &op}};
    case Op::Kind::Parameter:
      if (op.in[0]) found = op.in[0]->cell.values;
      if (op.variable->position == Variable::kSelf) found = read(op.function->self);
      if (found.empty() && (closed_ || (!op.in[0] && op.variable->position != Variable::kSelf))) found = {{Is::Lost}};
      for (Atom& atom : found) atom = placed(atom, place_of(op.variable));
      return found;
    case Op::Kind::Read: return read_variable(op);
    case Op::Kind::Write:
      if (op.variable) write(op.variable->cell, op.in[0]->cell.values);
      return {};
    case Op::Kind::Member: return read_member(op);
    case Op::Kind::Store: store(op.in[0]->cell.values, name_of(op), op.in[1]->cell.values, op.shadows); return {};
    case Op::Kind::Either:
      for (const Op* choice : op.in) merge(found, choice->cell.values);
      return found;
    case Op::Kind::Instance: return instances(op);
    case Op::Kind::Await: return awaited(op.in[0]->cell.values);
    case Op::Kind::Call: return call_result(op);
    case Op::Kind::Return: write(op.function->returns, op.in[0]->cell.values); return {};
    case Op::Kind::Import:
      found = read(op.module->exports);
      for (Atom& atom : found) atom = placed(atom, op.function->outer ? place_of(op.variable) : nullptr);
      return found;
    case Op::Kind::Throw:
    case Op::Kind::Unparsed: break;
  }
  return {};
}

}  // namespace understudy::effects
