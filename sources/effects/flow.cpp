// The fixed point, and the operations that need neither members nor calls.
#include "sources/effects/flow.hpp"

#include <algorithm>

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

constexpr size_t kMostValues = 24;
constexpr long kMostTexts = 6;
constexpr int kDeepestPlace = 3;
constexpr int kMostPasses = 12;

}  // namespace

bool merge(Values& into, const Values& more) {
  const size_t before = into.size();
  for (const Atom& atom : more) include(into, atom);
  return into.size() > before;
}

void include(Values& into, Atom atom) {
  const bool is_full =
      into.size() >= kMostValues && (atom.place || atom.kind != Is::Scalar) && atom.kind != Is::Nothing;
  // What stands for the rest is near the end, so a full list answers at once.
  if (is_full && std::find(into.begin() + kMostValues, into.end(), Atom{Is::Lost}) != into.end()) return;
  if (std::ranges::find(into, atom) != into.end()) return;
  const bool is_wordy = atom.kind == Is::Text && std::ranges::count(into, Is::Text, &Atom::kind) >= kMostTexts;
  if (is_wordy || is_full)
    atom = is_full && (atom.place || !is_wordy) ? Atom{Is::Lost} : Atom{Is::Scalar, "", nullptr, atom.place};
  if (!(is_wordy || is_full) || std::ranges::find(into, atom) == into.end()) into.push_back(atom);
}

bool is_visible(const Variable& variable, const Function& function) {
  return !variable.owner->outer || function.is_within(variable.owner);
}

size_t Flow::KeyHash::operator()(const Key& key) const {
  const std::hash<const void*> address;
  return (address(key.first) * 31 + address(key.second)) * 31 + std::hash<std::string_view>()(key.name);
}

size_t Flow::KeyHash::operator()(const Origin& origin) const {
  const std::hash<const void*> address;
  return (address(origin.callee) * 31 + address(origin.call)) * 31 + address(origin.outer);
}

Flow::Flow(const Table& table, const std::vector<const Function*>& functions)
    : table_(table), has_mutable_text_(table.exactly("<mutable>") != nullptr) {
  size_t ops = 0;
  for (const Function* function : functions) ops += function->ops.size();
  heap_.reserve(ops);
  places_.reserve(ops / 2);
  for (const Function* function : functions) {
    for (const Op* op : function->ops) {
      if (op->kind == Op::Kind::Store && op->in[1]->kind == Op::Kind::Function) methods_.insert(op->name);
      if (op->kind == Op::Kind::Store && !op->declares) assigned_.insert(op->name);
    }
  }
  queue_.assign(functions.begin(), functions.end());
  std::ranges::stable_partition(queue_, [](const Function* function) { return !function->outer; });
  queued_.assign(functions.size(), true);
  solve();
  closed_ = true;
  for (const Op* op : waiting_) wake(op);
  solve();
  reader_ = nullptr;
}

void Flow::solve() {
  while (!queue_.empty()) {
    const Function& function = *queue_.front();
    queue_.pop_front();
    queued_[function.index] = false;
    // An operation follows its inputs, so one pass carries a change through a function.
    for (const Op* op : function.ops) {
      const auto has_grown = [op](const Op* input) { return input && input->cell.grown_at > op->evaluated_at; };
      if (op->stale || std::ranges::any_of(op->in, has_grown)) refresh(*op);
    }
  }
}

void Flow::refresh(const Op& op) {
  reader_ = &op;
  op.stale = false;
  op.evaluated_at = clock_;
  for (const Op* input : op.in) {
    if (input && input->function != op.function) read(input);
  }
  // One that keeps changing gives up, which keeps the work on tangled code in step with its size.
  const bool gives_up = ++op.passes > kMostPasses || op.cell.values.size() > kMostValues;
  if (gives_up && (op.kind == Op::Kind::Member || op.kind == Op::Kind::Call)) {
    write(op.cell, {{Is::Lost}});
    const auto is_builtin = [](const Atom& atom) { return atom.kind == Is::Builtin; };
    if (op.kind == Op::Kind::Member || std::ranges::none_of(op.in[0]->cell.values, is_builtin)) return;
  }
  refuel();
  write(op.cell, evaluate(op));
}

void Flow::wake(const Op* op) {
  op->stale = true;
  if (!queued_[op->function->index]) queue_.push_back(op->function);
  queued_[op->function->index] = true;
}

bool Flow::is_closed() {
  if (!closed_) waiting_.push_back(reader_);
  return closed_;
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
  cell.grown_at = ++clock_;
  for (const Op* op : cell.readers) wake(op);
  cell.readers.clear();
}

const Place* Flow::place_of(const Variable* root, const Place* parent, std::string_view name) {
  if (parent && parent->name == kDeeper) return parent;
  if (parent && parent->depth == kDeepestPlace) name = kDeeper;
  return &places_.try_emplace({root, parent, name}, Place{root, parent, name, parent ? parent->depth + 1 : 0})
              .first->second;
}

Atom Flow::held(Atom atom, const Place* place) const {
  const bool is_string = atom.kind == Is::Text || (atom.kind == Is::Scalar && atom.name.empty());
  if (has_mutable_text_ && is_string && place) atom.place = place;
  return placed(atom, place);
}

Values Flow::read_variable(const Op& op) {
  if (!op.variable) return builtin(op.name);
  const Variable& variable = *op.variable;
  Values values = read(variable.cell);
  if (values.empty() && is_closed()) values = {{Is::Lost}};
  if (variable.owner == op.function && !op.declares) return values;
  for (Atom& atom : values) {
    if (!atom.place || !is_visible(*atom.place->root, *variable.owner)) atom = held(atom, place_of(&variable));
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
      const Builtin* row = table_.exactly(atom.name);
      if (row && is_among(row->returns, {"Array", "Dict", "Set"})) atom.name = row->returns;
      atom = {Is::Object, row && row->returns == "list" ? "Array" : atom.name, &op};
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
      if (found.empty() && ((!op.in[0] && op.variable->position != Variable::kSelf) || is_closed()))
        found = {{Is::Lost}};
      for (Atom& atom : found) atom = placed(atom, place_of(op.variable));
      return found;
    case Op::Kind::Read: return read_variable(op);
    case Op::Kind::Write:
      if (op.variable) write(op.variable->cell, op.in[0]->cell.values);
      return {};
    case Op::Kind::Member: return read_member(op);
    case Op::Kind::Store:
      store(op.in[0]->cell.values, op.called ? kept("@" + std::string(op.name)) : name_of(op), op.in[1]->cell.values,
            op.shadows);
      return {};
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
    case Op::Kind::Implicit:
    case Op::Kind::Throw:
    case Op::Kind::Unparsed: break;
  }
  return {};
}

}  // namespace understudy::effects
