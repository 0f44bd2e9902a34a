#include "sources/effects/early_reads.hpp"

#include <algorithm>
#include <cctype>

namespace understudy::effects {
namespace {

using Is = Atom::Kind;
using Suppliers = std::unordered_multimap<const void*, const Op*>;

// With all that they call, but for the modules that they import.
std::vector<const Function*> run_by(std::vector<const Function*> functions, const Analysis& analysis) {
  std::set<const Function*> seen(functions.begin(), functions.end());
  for (size_t i = 0; i < functions.size(); ++i) {
    for (const Function* callee : analysis.of(*functions[i]).callees) {
      if (callee->outer && seen.insert(callee).second) functions.push_back(callee);
    }
  }
  return functions;
}

const Builtin* row_called(const Op& op, const Table& table) {
  if (op.kind != Op::Kind::Call) return nullptr;
  const auto callee = std::ranges::find(op.in[0]->cell.values, Is::Builtin, &Atom::kind);
  return callee == op.in[0]->cell.values.end() ? nullptr : table.find(callee->name);
}

// The name that an operation stores a value under; empty for an element of a list.
std::string_view name_stored(const Op& op) {
  const Op* key = op.kind == Op::Kind::Store ? op.in[2] : op.in.size() > 3 ? op.in[2] : nullptr;
  if (key || op.kind != Op::Kind::Store) return key && key->constant == Is::Text ? key->name : "";
  if (op.name != kAny)
    return op.name == kDelegate || std::isdigit(static_cast<unsigned char>(op.name[0])) ? "" : op.name;
  // Python's and Ruby's literals keep no keys.
  for (Node at = op.in[1]->node; at && at != op.node; at = at.parent()) {
    if (!at.is("pair") || at.parent() != op.node) continue;
    const std::string_view text = at.field("key").text();
    const size_t first = text.find_first_not_of("\"':");
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of("\"'") + 1 - first);
  }
  return "";
}

// The operations that some functions' values come from. A member of an object is among them only if its name is
// mentioned; with `wary`, also if the object is used as a whole.
class Slice {
 public:
  Slice(const Analysis& analysis, const Suppliers& suppliers, const std::vector<const Function*>& functions, bool wary)
      : analysis_(analysis), suppliers_(suppliers), wary_(wary) {
    for (const Function* function : run_by(functions, analysis)) {
      running_.insert(function);
      for (const Op* op : function->ops) add(op);
    }
    for (const Function* function : functions) {
      add_conditions(function->node, *function->outer);
      for (const Op* naming : suppliers_of(&function->returns)) add(naming);
      for (const Op* op : function->ops) {
        if (op->kind == Op::Kind::Return) use_whole(op->in[0]);
      }
    }
    for (size_t done = 0; done < ops_.size();) {
      for (; done < ops_.size(); ++done) visit(*ops_[done]);
      for (const Op* site : std::set(sites_)) add_members(site);
      for (const Op* parameter : parameters_) add_arguments(*parameter->variable);
    }
  }

  bool has(const Op* op) const { return seen_.contains(op); }

 private:
  void add(const Op* op) {
    if (op && seen_.insert(op).second) ops_.push_back(op);
  }

  std::vector<const Op*> suppliers_of(const void* supplied) const {
    std::vector<const Op*> found;
    for (auto [entry, last] = suppliers_.equal_range(supplied); entry != last; ++entry) found.push_back(entry->second);
    return found;
  }

  void add_within(Node node, const Function& function) {
    if (!node || !nodes_.emplace(&function, node.begin(), node.end()).second) return;
    for (const Op* op : function.ops) {
      if (node.contains(op->node)) add(op);
    }
  }

  // The tests that decide whether `node` runs.
  void add_conditions(Node node, const Function& function) {
    for (Node at = node; at && at != function.node; at = at.parent()) {
      const Node parent = at.parent();
      add_within(parent.is("conditional_expression") ? parent.child(1) : parent.field("condition"), function);
      if (parent.is_any({"switch_statement", "case"})) add_within(parent.field("value"), function);
      if (parent.field("operator").text() == "&&") add_within(parent.field("left"), function);
    }
  }

  void use_whole(const Op* op) {
    if (!wary_ || !op) return;
    for (const Atom& atom : op->cell.values) {
      if (atom.kind == Is::Object && atom.site) whole_.insert(atom.site);
    }
  }

  void add_results(const Op& callee) {
    for (const Atom& atom : callee.cell.values) {
      if (atom.kind != Is::Function) continue;
      for (const Op* op : atom.site->target->ops) {
        if (op->kind == Op::Kind::Return) add(op);
      }
    }
  }

  void visit_call(const Op& call) {
    add(call.in[0]);
    add_results(*call.in[0]);
    if (std::ranges::count(call.in[0]->cell.values, Is::Function, &Atom::kind) > 0) return;
    const Builtin* row = row_called(call, analysis_.table());
    const bool picks = row && (row->returns == "first" || (call.in.size() > 2 && call.in[2]->constant == Is::Text));
    for (const Op* input : call.in) {
      add(input);
      if (input) add_results(*input);
      if (!picks) use_whole(input);
    }
  }

  void visit(const Op& op) {
    if (op.kind == Op::Kind::Member || op.constant == Is::Text) names_.insert(op.name);
    for (const Atom& atom : op.cell.values) {
      if (atom.site && op.kind != Op::Kind::Function) sites_.insert(atom.site);
    }
    if (!running_.contains(op.function)) {
      add_conditions(op.node, *op.function);
      // An operator's result does not list its operands.
      if (op.constant == Is::Scalar && op.node.child(0)) add_within(op.node, *op.function);
    }
    if (op.kind == Op::Kind::Call) return visit_call(op);
    for (const Op* input : op.in) add(input);
    if (op.kind == Op::Kind::Import) add(op.module->exports);
    if (op.kind == Op::Kind::Parameter) parameters_.push_back(&op);
    if (op.kind == Op::Kind::Member) add_results(op);
    const bool is_computed = op.kind == Op::Kind::Member && op.in[1] && op.in[1]->constant != Is::Text;
    if (is_computed || (op.kind == Op::Kind::Member && op.name == kEach)) use_whole(op.in[0]);
    if (op.kind != Op::Kind::Read || !op.variable) return;
    for (const Op* write : suppliers_of(op.variable)) add(write);
  }

  void add_members(const Op* site) {
    for (const Op* store : suppliers_of(site)) {
      const std::string_view name = name_stored(*store);
      if (name.empty() || names_.contains(name) || whole_.contains(site)) add(store);
      if (whole_.contains(site) && store->kind == Op::Kind::Store) use_whole(store->in[1]);
    }
  }

  // Of the calls that are in the slice. A closure may come from any call of the function that holds it.
  void add_arguments(const Variable& parameter) {
    const std::vector<const Op*> calls = suppliers_of(parameter.owner);
    const bool is_reached = std::ranges::any_of(calls, [&](const Op* call) { return has(call); });
    const bool takes_all = !is_reached && !running_.contains(parameter.owner) && (wary_ || calls.size() == 1);
    for (const Op* call : calls) {
      for (size_t i = 0; (takes_all || has(call)) && i < call->keywords.size(); ++i) {
        const std::string_view keyword = call->keywords[i];
        const bool is_loose = parameter.rest || keyword == kAny || keyword == kDelegate;
        if (is_loose || (keyword.empty() ? std::cmp_equal(i, parameter.position) : keyword == parameter.name))
          add(call->in[i + 2]);
      }
    }
  }

  const Analysis& analysis_;
  const Suppliers& suppliers_;
  bool wary_;
  std::set<const Function*> running_;
  std::vector<const Op*> ops_, parameters_;
  std::set<const Op*> seen_, sites_, whole_;
  std::set<std::tuple<const Function*, size_t, size_t>> nodes_;
  std::set<std::string_view> names_;
};

void add_supplier(Suppliers& suppliers, const Op& op, const Table& table) {
  if (op.kind == Op::Kind::Write && op.variable) suppliers.emplace(op.variable, &op);
  const Op* named = op.kind == Op::Kind::Store ? op.in[1] : op.kind == Op::Kind::Write ? op.in[0] : nullptr;
  for (const Atom& atom : named && !op.function->outer ? named->cell.values : Values()) {
    if (atom.kind == Is::Function) suppliers.emplace(&atom.site->target->returns, &op);
  }
  const Op* filled = op.kind == Op::Kind::Store ? op.in[0] : nullptr;
  if (const Builtin* row = row_called(op, table); row && !row->stores.empty() && !row->call.empty())
    filled = row->returns == "first" && op.in.size() > 2 ? op.in[2] : op.in[1];
  for (const Atom& atom : filled ? filled->cell.values : Values()) {
    if (atom.site) suppliers.emplace(atom.site, &op);
  }
  if (op.kind != Op::Kind::Call) return;
  for (const Atom& atom : op.in[0]->cell.values) {
    if (atom.kind == Is::Function) suppliers.emplace(atom.site->target, &op);
  }
  for (const Atom& atom : op.cell.values) {
    if (atom.origin && atom.origin->call == &op && atom.origin->callee->is_constructor)
      suppliers.emplace(atom.origin->callee, &op);
  }
}

}  // namespace

EarlyReads::EarlyReads(const Analysis& analysis) : analysis_(analysis) {
  std::vector<const Function*> early;
  for (const Module& module : analysis.modules()) {
    for (const Function& function : module.functions) {
      if (!function.outer || function.is_constructor) early.push_back(&function);
    }
  }
  for (const Function* function : run_by(early, analysis)) {
    for (const auto& [op, index] : analysis.of(*function).sources) {
      Fact& fact = reads_.emplace_back(analysis.of(*function).facts[index]);
      fact.at = op;
      fact.callee = nullptr;
    }
  }
  std::ranges::stable_sort(reads_, {},
                           [](const Fact& fact) { return std::pair(fact.at->function->index, fact.at->node.begin()); });
  for (size_t i = 0; !reads_.empty() && i < analysis.modules().size(); ++i) {
    for (const Op& op : analysis.modules()[i].ops) add_supplier(suppliers_, op, analysis.table());
  }
}

std::vector<EarlyRead> EarlyReads::used_by(const std::vector<const Function*>& functions,
                                           const std::function<bool(const Fact&)>& wanted) const {
  std::vector<EarlyRead> found;
  if (std::ranges::none_of(reads_, wanted)) return found;
  for (const bool wary : {false, true}) {
    const Slice slice(analysis_, suppliers_, functions, wary);
    for (const Fact& fact : reads_) {
      if (slice.has(fact.at) && wanted(fact)) found.push_back({fact, !wary});
    }
  }
  return found;
}

}  // namespace understudy::effects
