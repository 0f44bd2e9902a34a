// Calls of the program's own functions, and of unknown ones.
#include <algorithm>
#include <span>

#include "sources/effects/inference.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

constexpr int kDeepestNesting = 100;
constexpr long kMostPending = 24;

bool is_pending(const Atom& atom, const Function& function) {
  return atom.kind == Is::Opaque && is_argument(atom.place, function);
}

bool is_written_call(const Fact& fact) { return fact.kind == Fact::Kind::Pending && !fact.hook; }

}  // namespace

bool is_argument(const Place* place, const Function& function) {
  return place && place->root->is_parameter() && place->name != kDeeper && function.is_within(place->root->owner);
}

void Inference::invoke(const Invocation& invocation, const Site& site) {
  const Function& caller = *site.op->function;
  const Values& callees = invocation.callees;
  if (site.depth > 0 && is_spent(site)) return;
  if (site.depth == 0) run_hook(hook_for(Use::Listed, ""), callees, {}, site);
  bool found = false;
  for (const Atom& callee : callees) {
    const auto stands_for_it = [&](const Atom& other) {
      return other.place == callee.place && is_pending(other, caller);
    };
    if (callee.kind < Is::Builtin || (!callee.is_unknown() && std::ranges::any_of(callees, stands_for_it))) continue;
    if (callee.kind == Is::Object && callee.site && callee.site->is_exports) continue;
    found = true;
    if (callee.kind == Is::Builtin) {
      invoke_builtin(callee, invocation, site);
    } else if (callee.kind == Is::Object) {
      Invocation inner = invocation;
      inner.callees = flow_.member({callee}, kCallable);
      for (Atom& method : inner.callees) method = method.kind == Is::Object ? Atom{Is::Lost} : method;
      inner.receiver = {callee};
      const bool is_signature = callee.site_is_type() && callee.place;
      if (is_signature) inner.callees = {{Is::Opaque, "", nullptr, callee.place}};
      invoke(inner, site.deeper());
    } else if (callee.kind != Is::Function) {
      invoke_unknown(callee, invocation, site);
    } else if (invocation.constructs || callee.site->target->is_class) {
      construct(callee, invocation, site);
    } else {
      invoke_function(callee, invocation, site);
    }
  }
  // A callback that was left out is not called.
  if (!found && site.depth == 0) invoke_unknown({Is::Lost}, invocation, site);
}

void Inference::invoke_unknown(const Atom& callee, const Invocation& invocation, const Site& site) {
  const Function& caller = *site.op->function;
  std::string name = callee.kind == Is::Builtin ? std::string(callee.name) : callee_text(*site.op);
  if (site.depth > 0 && callee.place) name = place_text(callee.place);
  if (is_pending(callee, caller) && std::ranges::count_if(of(caller).facts, is_written_call) < kMostPending) {
    add({.kind = Fact::Kind::Pending, .effect = {name}, .place = callee.place, .invocation = invocation}, site);
  } else {
    add_unknown(name, site);
  }
  if (site.depth == 0) count_callbacks(invocation, site);
}

void Inference::construct(const Atom& type, Invocation invocation, const Site& site) {
  const Atom object{Is::Object, "", type.site};
  invocation.constructs = false;
  invocation.receiver = {object};
  const bool direct = site.op->kind == Op::Kind::Call && site.depth == 0;
  for (const Atom& made : direct ? site.op->cell.values : Values()) {
    if (made.site == type.site) invocation.receiver = {made};
  }
  if (!type.site->target->is_class) return invoke_function(type, invocation, site);
  for (const std::string_view name : {kFields, kConstructor}) {
    invocation.callees = flow_.lookup(object, name, true);
    if (name == kFields) std::erase_if(invocation.callees, [](const Atom& one) { return one.kind != Is::Function; });
    if (!invocation.callees.empty()) invoke(invocation, site);
  }
}

void Inference::invoke_function(const Atom& callee, const Invocation& invocation, const Site& site) {
  const Function& function = *callee.site->target;
  if (!function.has_body && !function.bound) return invoke_unknown({Is::Builtin, function.name}, invocation, site);
  take_facts(function, callee, invocation, site);
  if (site.depth > 0) return;
  count_callbacks(invocation, site, &function);
  lend_cursors(function, invocation, site);
}

// A callback counts where it is passed. One that the callee is seen to call has been counted, with its arguments.
void Inference::count_callbacks(const Invocation& invocation, const Site& site, const Function* callee) {
  Values called;
  for (const Fact& fact : callee ? std::span(of(*callee).facts) : std::span<const Fact>()) {
    if (is_written_call(fact) && !fact.place->parent && fact.place->root->owner == callee)
      merge(called, invocation.argument(*fact.place->root));
  }
  Site passing = site.deeper();
  passing.passed = true;
  for (const Values& argument : invocation.arguments) {
    read_whole(argument, site);
    for (const Atom& atom : argument) {
      const bool is_code = atom.kind == Is::Function ? !atom.site->target->is_class
                                                     : atom.kind == Is::Builtin && flow_.table().find(atom.name);
      if (is_code && std::ranges::count(called, atom) == 0) invoke({{atom}}, passing);
    }
  }
}

// From the callee's terms to the caller's.
Values Inference::resolve(const Place* place, const Atom& callee, const Invocation& invocation, const Site& site,
                          bool called) {
  const Variable& root = *place->root;
  const Function& caller = *site.op->function;
  if (callee.site && root.owner == callee.site->target && root.is_parameter()) {
    Values given = invocation.argument(root);
    // A method that was taken off its object.
    if (given.empty() && root.position == Variable::kSelf && callee.place && callee.place->parent)
      given = {placed({Is::Lost}, callee.place->parent)};
    if (given.empty() && (site.passed || root.position == Variable::kSelf)) given = {{Is::Lost}};
    return flow_.values_at(given, place, called);
  }
  const bool own = root.owner == &caller && !root.is_parameter();
  if (!own && is_visible(root, caller)) return {placed({Is::Lost}, place)};
  Values found = {{Is::Opaque, "", nullptr, root.is_parameter() ? flow_.place_of(&root) : nullptr}};
  if (place->name != kRebinding) {
    found = root.is_parameter() ? found : root.cell.values;
    found = flow_.values_at(own ? found : flow_.translate(found, callee.origin), place, called);
  }
  // The state of a closure belongs to whoever holds the closure.
  for (Atom& atom : found) atom = own || atom.place ? atom : placed(atom, callee.place);
  return found;
}

void Inference::take_facts(const Function& function, const Atom& callee, const Invocation& invocation,
                           const Site& site) {
  State& state = states_[function.index];
  if (!state.started && nesting_ < kDeepestNesting) visit(function);
  depend_on(function, site, site.depth > 0);
  state.summary.is_called = true;
  state_of(site).summary.callees.insert(&function);
  // Only those that are there now: a function that calls itself is visited again for the rest.
  for (size_t i = 0, count = state.summary.facts.size(); i < count; ++i) {
    if (site.depth == 0 && state.summary.facts[i].grown_at <= taken_until_) continue;
    if (site.depth == 0) flow_.refuel();
    if (state.summary.facts[i].place && (site.depth > 0 || is_exhausted()) && is_spent(site)) continue;
    Fact fact = state.summary.facts[i];
    fact.callee = &function;
    fact.source = i;
    if (!fact.place) {
      add(std::move(fact), site);
    } else if (fact.kind == Fact::Kind::Effect) {
      mutate(resolve(fact.place, callee, invocation, site), fact.field, site, fact);
    } else {
      const auto moved = [&](const Values& values) {
        Values found;
        for (const Atom& atom : values) {
          const bool theirs = atom.place && atom.place->root->owner->outer;
          merge(found, theirs ? resolve(atom.place, callee, invocation, site) : Values{atom});
        }
        return found;
      };
      Invocation inner = fact.invocation;
      inner.callees = resolve(fact.place, callee, invocation, site, !fact.hook);
      inner.receiver = moved(inner.receiver);
      std::ranges::transform(inner.arguments, inner.arguments.begin(), moved);
      if (fact.hook) {
        run_hook(*fact.hook, inner.callees, inner.arguments, site.deeper(fact.throws));
        continue;
      }
      if (std::ranges::count(inner.callees, Atom{Is::Lost}) > 0) {
        add_unknown(fact.effect.name, site);
        std::erase(inner.callees, Atom{Is::Lost});
      }
      invoke(inner, site.deeper(fact.throws));
    }
  }
}

}  // namespace understudy::effects
