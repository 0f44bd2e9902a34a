// The fixed point, and the effects of a function's own operations.
#include "sources/effects/inference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

// Past it, the places in a function's facts are cut at their roots.
constexpr size_t kMostFacts = 150;
constexpr int kLongestLineage = 12;
constexpr int kMostEffort = 1000, kDeepestSite = 4;
constexpr int64_t kMostWork = 6000;

bool is_plain(std::string_view name) {
  return !name.empty() && name.find_first_of("*<=(") == std::string_view::npos && (name[0] < '0' || name[0] > '9');
}

bool is_nameable(const Place* place) { return !place->parent || (is_plain(place->name) && is_nameable(place->parent)); }

std::string key_of(const Fact& fact) {
  if (fact.kind > Fact::Kind::Pending) return fact.kind == Fact::Kind::Unknown ? "?" : "!";
  return fmt::format("{}{}{}{}{} {}", static_cast<int>(fact.kind), static_cast<int>(fact.throws), fmt::ptr(fact.place),
                     fmt::ptr(fact.hook), fact.kind == Fact::Kind::Effect ? fact.effect.name : "",
                     joined(fact.effect.scopes, "\n"));
}

bool absorb(Invocation& into, const Invocation& more) {
  bool grew = merge(into.receiver, more.receiver);
  into.arguments.resize(std::max(into.arguments.size(), more.arguments.size()));
  for (size_t i = 0; i < more.arguments.size(); ++i) grew = merge(into.arguments[i], more.arguments[i]) || grew;
  return grew;
}

}  // namespace

std::string place_text(const Place* place) {
  if (!place->parent) return std::string(place->root->name);
  return is_nameable(place) ? place_text(place->parent) + "." + std::string(place->name) : place_text(place->parent);
}

std::string callee_text(const Op& op) {
  if (op.kind == Op::Kind::Call) return callee_text(*op.in[0]);
  if (op.kind == Op::Kind::Member || op.kind == Op::Kind::Store) {
    const std::string base = callee_text(*op.in[0]) + (op.in[0]->kind == Op::Kind::Call ? "()" : "");
    return is_plain(op.name) && !op.in.back() ? base + "." + std::string(op.name) : base + "[…]";
  }
  return op.kind == Op::Kind::Read || op.constant == Is::Builtin ? std::string(op.name) : "(…)";
}

Inference::Inference(Flow& flow, const std::vector<const Function*>& functions, size_t wanted,
                     std::set<std::string, std::less<>> cut)
    : flow_(flow), cut_(std::move(cut)), states_(functions.size()) {
  for (const Hook::Method& method : hook_for(Use::Listed, "<iterate>").methods) {
    if (method.name != kTrap)
      iterables_.insert(flow.definitions().at(method.name).begin(), flow.definitions().at(method.name).end());
  }
  required_.assign(functions.rend() - static_cast<ptrdiff_t>(wanted), functions.rend());
  while (visit_required() || !queue_.empty() || raise_suspicions()) {
    if (queue_.empty()) continue;
    const Op& op = *queue_.front();
    queue_.pop_front();
    Progress& progress = progress_[&op];
    taken_until_ = progress.anew ? 0 : progress.visited_at;
    progress = {clock_};
    visit(op);
  }
}

void Inference::require(const Function* function) {
  if (function && !states_[function->index].started) required_.push_back(function);
}

bool Inference::visit_required() {
  const bool any = !required_.empty();
  taken_until_ = 0;
  while (!required_.empty()) {
    const Function& function = *required_.back();
    required_.pop_back();
    if (!states_[function.index].started) visit(function);
  }
  return any;
}

bool Inference::is_spent(const Site& site) {
  const bool spent = site.depth > kDeepestSite || ++effort_ > kMostEffort || is_exhausted();
  if (spent && (effort_ <= kMostEffort + 1 || !state_of(site).has_unknown)) add_unknown(callee_text(*site.op), site);
  return spent;
}

void Inference::enqueue(const Op* op, bool anew) {
  Progress& progress = progress_[op];
  progress.anew |= anew;
  if (!std::exchange(progress.queued, true)) queue_.push_back(op);
}

void Inference::depend_on(const Function& function, const Site& site, bool indirectly) {
  require(&function);
  State& state = states_[function.index];
  if (state.known_callers.emplace(site.op, indirectly).second) state.callers.emplace_back(site.op, indirectly);
}

void Inference::visit(const Function& function) {
  states_[function.index].started = true;
  const int effort = effort_;
  const int64_t work_left = work_limit_ - flow_.work();
  ++nesting_;
  for (const Op* op : function.ops) visit(*op);
  if (function.bound && !function.ops.empty()) declared_effects(function);
  --nesting_;
  effort_ = effort;
  work_limit_ = flow_.work() + work_left;
}

void Inference::visit(const Op& op) {
  flow_.refuel();
  effort_ = 0;
  work_limit_ = flow_.work() + kMostWork - op.work;
  find_facts(op);
  op.work = flow_.work() + kMostWork - work_limit_;
}

// Ruby's `lambda[x]` and `lambda === x`.
void Inference::run_lambdas(const Values& values, const Op* argument, const Site& site) {
  for (const Atom& atom : values) {
    if (atom.kind == Is::Function && !atom.site->target->is_class)
      invoke({{atom}, {}, {argument ? argument->cell.values : Values{{Is::Lost}}}}, site.deeper());
  }
}

void Inference::find_facts(const Op& op) {
  const Site site{&op};
  switch (op.kind) {
    case Op::Kind::Call:
      if (!cut_.empty() && (cut_.contains(op.name) || (op.in[1] && cut_.contains(op.in[1]->name)))) return;
      return invoke(flow_.invocation(op), site);
    case Op::Kind::Member: return visit_member(op);
    case Op::Kind::Store: return visit_store(op);
    case Op::Kind::Write:
      if (!op.variable) return mutate({{Is::Builtin, op.name}}, "", site);
      if (op.variable->owner == op.function) return;
      return mutate({placed({Is::Lost}, flow_.place_of(op.variable, flow_.place_of(op.variable), kRebinding))}, "",
                    site);
    case Op::Kind::Await:
    case Op::Kind::Return:
    case Op::Kind::Implicit: return visit_implicit(op);
    case Op::Kind::Throw: return raise(op.in[0]->cell.values, site);
    case Op::Kind::Import:
      if (cut_.contains(op.module->path.stem().native())) return;
      return take_facts(op.module->functions.front(), {Is::Lost}, {}, site);
    case Op::Kind::Unparsed: return add_unknown("code that could not be parsed", site);
    default: return;
  }
}

void Inference::visit_member(const Op& op) {
  const Site site{&op};
  const std::string_view name = flow_.name_of(op);
  const Values& bases = op.in[0]->cell.values;
  for (const Atom& base : bases) {
    if (const Builtin* row = op.called ? nullptr : flow_.row_of(base, name == kEach ? kAny : name))
      apply(row->read, name, {}, site);
  }
  if (op.in[1]) run_hook(hook_for(Use::Listed, "<key>"), op.in[1]->cell.values, {}, site);
  Hook& hook = op.name == kEach ? hook_for(Use::Listed, "<iterate>")
               : op.indexes     ? hook_for(Use::Listed, "<index>")
                                : hook_for(Use::Read, name);
  run_hook(hook, bases, {}, site);
  if (op.name == kEach) drain(bases, site);
  if (op.indexes) run_lambdas(bases, op.in[1], site);
}

void Inference::visit_store(const Op& op) {
  const Site site{&op};
  const Values& values = op.in[1]->cell.values;
  if (op.name == kDelegate) read_whole(values, site);
  if (op.declares) return;
  if (op.in[2]) run_hook(hook_for(Use::Listed, "<key>"), op.in[2]->cell.values, {}, site);
  const std::string_view name = flow_.name_of(op);
  Hook& hook = op.indexes ? hook_for(Use::Listed, "<store>") : hook_for(Use::Write, name);
  for (const Atom& base : op.in[0]->cell.values) {
    const Builtin* row = flow_.row_of(base, name);
    if (row && !row->write.empty()) {
      apply(row->write, name, {}, site);
      // A handler, as in `button.onclick = ...`.
      if (!row->callback.empty()) run_callbacks(*row, {.arguments = {values}}, site);
      continue;
    }
    const auto is_setter = [&](const Hook::Method& method) {
      return base.is_own_object() && name != kAny && method.name.ends_with('=') &&
             std::ranges::any_of(flow_.lookup(base, method.name),
                                 [](const Atom& one) { return one.kind == Is::Function; });
    };
    if (op.indexes || std::ranges::none_of(hook.methods, is_setter)) mutate({base}, name, site);
  }
  run_hook(hook, op.in[0]->cell.values, {values}, site);
}

// A declaration is the source of a bodiless function's effects, and of those that no built-in has.
void Inference::declared_effects(const Function& function) {
  const Site site{function.ops.front()};
  for (const Allowance& allowance : function.bound.value_or(Bound()).allowances) {
    const auto& facts = of(function).facts;
    const auto is_it = [&](const Fact& fact) { return fact.effect.name == allowance.name; };
    if (function.has_body && (is_built_in(allowance.name) || std::ranges::any_of(facts, is_it))) continue;
    for (Effect& effect : allowance.effects()) {
      const std::string root = effect.scopes.empty() ? "" : split(effect.scopes[0] + ".", '.')[0];
      const auto parameter = std::ranges::find(function.parameters, root, &Variable::name);
      if (effect.name == "Throw" && !root.empty()) effect.bases = lineage({Is::Builtin, root});
      if (effect.name == "Throw" && !root.empty()) effect.bases.emplace_back("Error");
      const bool on_parameter = effect.name == "Mutate" && parameter != function.parameters.end();
      add({Fact::Kind::Effect, std::move(effect), on_parameter ? flow_.place_of(*parameter) : nullptr}, site);
    }
  }
  if (!function.has_body) add({Fact::Kind::Trusted, {"the declaration of " + function.name}}, site);
}

void Inference::add(Fact fact, const Site& site) {
  const Function& function = *site.op->function;
  State& state = state_of(site);
  const bool is_throw = fact.kind == Fact::Kind::Effect && fact.effect.name == "Throw";
  if (is_throw || fact.kind == Fact::Kind::Pending) {
    if (fact.throws == Throws::Rise) fact.throws = site.throws;
    const bool stopped = fact.throws == Throws::Rise && is_caught(fact.effect, *site.op);
    if (is_throw && fact.throws == Throws::Rise && !stopped) state.summary.throwing.insert(site.op);
    if (stopped || (fact.throws == Throws::Rise && function.rejects)) fact.throws = Throws::Vanish;
    if (is_throw && fact.throws == Throws::Vanish) return;
  }
  fact.at = site.op;
  std::vector<Fact>& facts = state.summary.facts;
  const auto [entry, fresh] = state.known.try_emplace(key_of(fact), facts.size());
  if (fact.kind == Fact::Kind::Effect && !fact.callee && !is_throw && !fact.place)
    state.summary.sources.emplace(site.op, entry->second);
  if (!fresh && !absorb(facts[entry->second].invocation, fact.invocation)) return;
  if (fresh) facts.push_back(std::move(fact));
  facts[entry->second].grown_at = ++clock_;
  state.has_unknown |= facts[entry->second].kind == Fact::Kind::Unknown;
  for (const auto& [caller, indirectly] : state.callers) enqueue(caller, indirectly);
}

void Inference::add_effect(Effect effect, const Site& site) { add({Fact::Kind::Effect, std::move(effect)}, site); }

void Inference::add_unknown(const std::string& what, const Site& site) {
  State& state = state_of(site);
  state.summary.unknown.emplace(site.op, what);
  if (!state.has_unknown) add({Fact::Kind::Unknown, {what}}, site);
}

void Inference::mutate(const Values& targets, std::string_view field, const Site& site, const Fact& source) {
  const Function& function = *site.op->function;
  for (const Atom& target : targets) {
    const Place* place = target.place;
    if (target.kind == Is::Lost || (place && !is_visible(*place->root, function))) {
      add_unknown("a write to a value of unknown origin", site);
      continue;
    }
    if (place ? place->root->owner == &function && !place->root->is_parameter() : target.kind != Is::Builtin) continue;
    const bool crowded = place && place->parent && place->name != kRebinding && of(function).facts.size() > kMostFacts;
    if (crowded) place = flow_.place_of(place->root, flow_.place_of(place->root), kDeeper);
    std::string scope = place ? place_text(place) : std::string(target.name);
    const std::string_view kept = is_plain(field) && (!place || is_nameable(place)) ? field : "";
    if (!kept.empty()) scope.append(scope.empty() ? "" : ".").append(kept);
    add({.kind = Fact::Kind::Effect,
         .effect = {"Mutate", {scope}},
         .place = place,
         .field = kept,
         .callee = source.callee,
         .source = source.source},
        site);
  }
}

std::vector<std::string> Inference::lineage(const Atom& type, int depth) {
  std::vector<std::string> names;
  if (type.site && type.site->kind == Op::Kind::Function) {
    names.push_back(type.site->target->name);
    for (const Atom& base : depth < kLongestLineage ? flow_.lookup({Is::Object, "", type.site}, kDelegate) : Values())
      std::ranges::move(lineage(base, depth + 1), std::back_inserter(names));
    return names;
  }
  if (type.is_unknown() || type.site_is_type()) return {std::string(kComputed)};
  names.emplace_back(type.kind < Is::Builtin || type.name.empty() ? "unknown" : type.name);
  for (const Builtin* row = nullptr; names.size() < kLongestLineage && (row = flow_.table().exactly(names.back()));) {
    if (row->base.empty()) break;
    names.push_back(row->base);
  }
  return names;
}

void Inference::raise(const Values& errors, const Site& site) {
  for (const Atom& error : errors.empty() ? Values{{Is::Lost}} : errors) {
    if (error.kind == Is::Nothing && errors.size() > 1) continue;
    std::vector<std::string> names = lineage(error);
    add_effect({"Throw", {names[0]}, names}, site);
  }
}

bool Inference::is_caught(const Effect& thrown, const Op& op) {
  for (const Guard* guard = op.guard; guard; guard = guard->outer) {
    const Builtin* root = thrown.bases.empty() ? nullptr : flow_.table().exactly(thrown.bases.back());
    const bool slips = root && !guard->ordinary.empty() && std::ranges::count(thrown.bases, guard->ordinary) == 0;
    if (guard->catches_all && !slips) return true;
    for (const Op* handled : guard->classes) {
      for (const Atom& type : handled->cell.values) {
        if (!type.is_unknown() && std::ranges::count(thrown.bases, lineage(type)[0]) > 0) return true;
      }
    }
  }
  return false;
}

}  // namespace understudy::effects
