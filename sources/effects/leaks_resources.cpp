// Follows each resource from the call that opens it to those that release it, or that may fail first.
#include <algorithm>
#include <map>

#include "bundles/text.hpp"
#include "sources/effects/leaks.hpp"
#include "sources/effects/paths.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

bool is_release(const Atom& callee, const Builtin& row) {
  return std::ranges::count(row.release, callee.name.substr(callee.name.find_last_of(".#") + 1)) > 0;
}

// Whether it does more with its arguments than hand them to built-in functions that leave them open.
bool may_keep(const Function& function, const Builtin& row) {
  const auto is_given = [](const Op* op) { return op && std::ranges::any_of(op->cell.values, &Atom::place); };
  const auto is_plain = [&](const Atom& callee) {
    const bool uses_it = callee.name.find('#') == std::string_view::npos || callee.name.starts_with(row.returns + "#");
    return callee.kind == Is::Builtin && uses_it && !is_release(callee, row);
  };
  return !function.has_body || function.is_class || std::ranges::any_of(function.ops, [&](const Op* op) {
    if (op->kind == Op::Kind::Call) return !std::ranges::all_of(op->in[0]->cell.values, is_plain);
    if (op->kind == Op::Kind::Write) return !op->variable || op->variable->owner != &function;
    return op->kind == Op::Kind::Function || op->kind == Op::Kind::Store ||
           (op->kind == Op::Kind::Return && is_given(op->in[0]));
  });
}

// Whether an operation can end in an error, as an explicit throw, input or output, or a rejection does.
class Failures {
 public:
  explicit Failures(const Analysis& analysis) : analysis_(analysis) {}

  Fit of(const Op& op) {
    if (op.kind == Op::Kind::Throw) return Fit::Yes;
    if (op.kind == Op::Kind::Await || (op.kind == Op::Kind::Return && is_promise(*op.in[0]))) {
      if (op.kind == Op::Kind::Return && !is_inside_) return Fit::No;
      return op.in[0]->kind == Op::Kind::Call ? of_call(*op.in[0]) : Fit::Unsure;
    }
    return op.kind == Op::Kind::Call && !is_promise(op) ? of_call(op) : Fit::No;
  }

  // Of an error that no handler of its function takes.
  Fit uncaught(const Op& op) {
    if (analysis_.of(*op.function).throwing.contains(&op)) return Fit::Yes;
    for (const Guard* guard = op.guard; guard; guard = guard->outer) {
      if (guard->catches_all) return Fit::No;
    }
    return !is_guarded(op) ? of(op) : op.kind == Op::Kind::Throw ? Fit::No : std::min(of(op), Fit::Unsure);
  }

 private:
  static bool is_promise(const Op& op) { return std::ranges::count(op.cell.values, "Promise", &Atom::name) > 0; }

  Fit of_call(const Op& call) {
    if (call.name == "catch") return Fit::No;
    Fit worst = call.in[0]->cell.values.empty() ? Fit::Unsure : Fit::No;
    for (const Atom& callee : call.in[0]->cell.values) {
      if (callee.kind == Is::Nothing) continue;
      worst = std::max(worst, callee.kind == Is::Builtin    ? of_builtin(callee.name, call)
                              : callee.kind == Is::Function ? of_function(*callee.site->target)
                                                            : Fit::Unsure);
    }
    return worst;
  }

  Fit of_builtin(std::string_view name, const Op& call) {
    const Builtin* row = analysis_.table().find(name);
    if (!row) return Fit::Unsure;
    const auto is_transfer = [](const Allowance& effect) {
      return is_among(effect.name, {"FsRead", "FsWrite", "Open", "Net", "Run"});
    };
    if (analysis_.table().exactly("<fails>." + std::string(name)) ||
        (std::ranges::any_of(row->call, is_transfer) && name.find("exist") == std::string_view::npos))
      return Fit::Yes;
    // It passes on the rejection of another promise.
    const bool relays = name.starts_with("Promise") && !is_among(name, {"Promise", "Promise.allSettled"}) &&
                        (name != "Promise.resolve" || (call.in.size() > 2 && is_promise(*call.in[2])));
    Fit worst = relays ? Fit::Unsure : Fit::No;
    for (size_t i = 2; i < call.in.size() && !row->callback.empty() && row->callback != "later"; ++i) {
      for (const Atom& given : call.in[i]->cell.values) {
        if (given.kind != Is::Function) continue;
        const Function& callback = *given.site->target;
        const bool may_reject = row->callback == "executor" && callback.parameters.size() > 1;
        worst = std::max({worst, of_function(callback), may_reject ? Fit::Unsure : Fit::No});
      }
    }
    return worst;
  }

  Fit of_function(const Function& function) {
    if (!function.has_body) return Fit::Unsure;
    const auto [entry, fresh] = known_.try_emplace(&function, Fit::No);
    if (!fresh) return entry->second;
    const bool outer = std::exchange(is_inside_, true);
    Fit worst = Fit::No;
    for (size_t i = 0; i < function.ops.size() && worst != Fit::Yes; ++i)
      worst = std::max(worst, uncaught(*function.ops[i]));
    is_inside_ = outer;
    return entry->second = worst;
  }

  const Analysis& analysis_;
  std::map<const Function*, Fit> known_;
  bool is_inside_ = false;  // a callee, whose promise is the one that it returns
};

class Resource {
 public:
  // `opened` is `acquired`, or the call whose result its callee returns.
  Resource(const Op& acquired, const Op& opened, const Builtin& row)
      : acquired_(acquired), opened_(opened), row_(row) {}

  std::optional<Leak> leak(const Analysis& analysis) const {
    const Function& function = *acquired_.function;
    // A closure that uses it may release it at any time, and so may a helper that kept it.
    for (const Op& op : function.module->ops) {
      if (op.function != &function && op.function->is_within(&function) && op.function != opened_.function &&
          ends_it(op))
        return std::nullopt;
    }
    const Resource first(opened_, opened_, row_);
    const auto keeps_it = [&](const Op* op) {
      return op->kind != Op::Kind::Return && first.ends_it(*op) && std::ranges::count(row_.release, op->name) == 0;
    };
    if (&opened_ != &acquired_ && std::ranges::any_of(opened_.function->ops, keeps_it)) return std::nullopt;
    Failures failures(analysis);
    for (const bool wary : {false, true}) {
      if (const Node loss = first_loss(debt(failures, wary ? Fit::Unsure : Fit::Yes), function.node, wary))
        return Leak{&acquired_, loss == function.node ? Node() : loss, !wary};
    }
    return std::nullopt;
  }

 private:
  Debt debt(Failures& failures, Fit least) const {
    Debt made{.start = acquired_.node};
    for (const Op* op : acquired_.function->ops) {
      if (ends_it(*op)) made.ends.push_back(moment_of(*op));
      if (op->kind == Op::Kind::Write && holds(op->in[0])) made.names.push_back(op->name);
      // If opening fails, there is nothing to release.
      if (op->kind == Op::Kind::Await && op->in[0] == &acquired_) continue;
      if (op->kind == Op::Kind::Return || failures.uncaught(*op) >= least) made.exits.push_back(op->node);
      if (is_guarded(*op) && failures.of(*op) >= least) made.caught.push_back(op->node);
    }
    return made;
  }

  // Two calls of one helper open two resources.
  bool is_from_another_call(const Atom& atom) const {
    for (const Origin* origin = atom.origin; origin; origin = origin->outer) {
      if (origin->call->function == acquired_.function) return origin->call != &acquired_ && &opened_ != &acquired_;
    }
    return false;
  }

  bool holds(const Op* op) const {
    return op && std::ranges::any_of(op->cell.values, [&](const Atom& atom) {
             return atom.kind == Is::Object && !is_from_another_call(atom) &&
                    (atom.site == &acquired_ || atom.site == acquired_.in[0] || atom.site == &opened_);
           });
  }

  // It releases the resource, or hands it to code that may.
  bool ends_it(const Op& op) const {
    if (op.kind == Op::Kind::Store) return holds(op.in[1]);
    if (op.kind == Op::Kind::Return) return holds(op.in[0]);
    if (op.kind == Op::Kind::Write) return holds(op.in[0]) && (!op.variable || op.variable->owner != op.function);
    if (op.kind != Op::Kind::Call) return false;
    const bool passed = std::any_of(op.in.begin() + 2, op.in.end(), [&](const Op* one) { return holds(one); });
    const auto keeps_it = [&](const Atom& callee) {
      if (is_release(callee, row_)) return passed || holds(op.in[1]);
      if (callee.kind == Is::Function) return passed && may_keep(*callee.site->target, row_);
      return passed && (callee.kind != Is::Builtin || callee.name.find('#') != std::string_view::npos || op.managed);
    };
    return std::ranges::any_of(op.in[0]->cell.values, keeps_it);
  }

  const Op &acquired_, &opened_;
  const Builtin& row_;
};

// The row of a built-in call whose result must be released.
const Builtin* opener_of(const Op& call, const Table& table) {
  if (call.kind != Op::Kind::Call || call.managed) return nullptr;
  for (const Atom& callee : call.in[0]->cell.values) {
    const Builtin* row = callee.kind == Is::Builtin ? table.find(callee.name) : nullptr;
    if (row && !row->release.empty()) return row;
  }
  return nullptr;
}

// The call in a helper that opened what `call` gives, which is `result` once it is awaited. Otherwise `call`.
const Op& opening_of(const Op& call, const Op& result, const Table& table) {
  if (std::ranges::count(call.in[0]->cell.values, Is::Function, &Atom::kind) == 0) return call;
  for (const Atom& atom : result.cell.values) {
    const auto is_given = [&](const Op* given) {
      return given && std::ranges::count(given->cell.values, atom.site, &Atom::site) > 0;
    };
    if (atom.kind != Is::Object || !atom.site || atom.place || !opener_of(*atom.site, table)) continue;
    // A constructor's resource belongs to its object.
    if (atom.site->function != call.function && !atom.site->function->is_constructor && atom.site->function->outer &&
        std::ranges::none_of(call.in, is_given))
      return *atom.site;
  }
  return call;
}

}  // namespace

std::vector<Leak> unreleased_resources(const Function& function, const Analysis& analysis) {
  std::vector<Leak> leaks;
  // What the top level holds lasts as long as the program.
  for (size_t i = 0; function.outer && i < function.ops.size(); ++i) {
    const Op &op = *function.ops[i], &next = *function.ops[std::min(i + 1, function.ops.size() - 1)];
    if (op.kind != Op::Kind::Call || op.managed) continue;
    const bool is_awaited = next.kind == Op::Kind::Await && next.in[0] == &op;
    const Op& opened = opening_of(op, is_awaited ? next : op, analysis.table());
    const Builtin* row = opener_of(opened, analysis.table());
    if (const std::optional<Leak> leak = row ? Resource(op, opened, *row).leak(analysis) : std::nullopt)
      leaks.push_back(*leak);
  }
  return leaks;
}

}  // namespace understudy::effects
