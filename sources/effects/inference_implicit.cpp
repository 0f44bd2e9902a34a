// Calls that the code does not spell out: accessors, conversions, iterators, operators and traps. On a known value they
// are followed. On any other they matter only if the program has a method of that name with an effect.
#include <algorithm>

#include "bundles/text.hpp"
#include "sources/effects/inference.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

constexpr int kDeepestValue = 3, kMostInside = 200;
constexpr long kMostPending = 24;

bool is_primitive(const Atom& atom) { return atom.kind < Is::Builtin; }

bool has_getter(const std::set<const Function*>& functions) {
  return std::ranges::any_of(functions, [](const Function* one) { return one && one->is_getter; });
}

std::string doubt_about(std::string_view name) {
  return std::string(kImplicit).append(name == kTrap ? "a proxy's trap" : name);
}

}  // namespace

void Inference::list_methods(Hook& hook, std::string_view words, Hook::Method how) {
  const Flow::Definitions& defined = flow_.definitions();
  const auto list = [&](std::string_view name, bool is_getter) {
    const auto found = defined.find(name);
    if (found != defined.end() && (!is_getter || has_getter(found->second)))
      hook.methods.push_back({found->first, is_getter, how.is_fallback, how.is_doubtful});
  };
  for (const std::string& word : split(words, ' ')) {
    const Builtin* row = word.starts_with('<') ? flow_.table().exactly(word) : nullptr;
    how.is_doubtful |= word == "$maybe";
    hook.enters_elements |= word == "$elements";
    hook.enters_members |= word == "$members";
    hook.grows |= word == "$grows";
    if (row) {
      list_methods(hook, row->implicit, {"", false, word == "<missing>", how.is_doubtful});
    } else if (word == "$getters" || word == "$setters") {
      std::set<std::string_view> names;
      for (const auto& entry : defined) names.insert(entry.first);
      for (const std::string_view name : names) {
        if (word == "$getters" || name.ends_with('=')) list(name, word == "$getters");
      }
    } else {
      list(std::string_view(word).substr(word.starts_with('.') ? 1 : 0), word.starts_with('.'));
    }
  }
}

Hook& Inference::hook_for(Use use, std::string_view name) {
  const auto [entry, fresh] = hooks_.at(static_cast<size_t>(use)).try_emplace(name);
  Hook& hook = entry->second;
  if (!fresh) return hook;
  hook.member = name;
  std::string words(name);
  if (use == Use::Call) words += " <missing>";
  if (use == Use::Read) words = name == kAny ? "<computed>" : "." + words + " <read> <missing>";
  if (use == Use::Write) words = (name == kAny ? "$setters" : words + "=") + " <write>";
  list_methods(hook, words + " $maybe " + std::string(kTrap), {});
  if (hook.grows) hook.suspicion = doubt_about("an operator that may change its operand");
  return hook;
}

bool Inference::is_harmless(const Function* function, std::string_view name) const {
  // The write that runs a setter is counted already, and a block is the caller's.
  const bool writes = name.ends_with('=') || is_among(name, {"__setitem__", "__delitem__", "__setattr__"});
  return function && std::ranges::all_of(of(*function).facts, [&](const Fact& fact) {
           const Variable* root = fact.place ? fact.place->root : nullptr;
           return fact.kind == Fact::Kind::Trusted || (root && root->name == "&") ||
                  (root && writes && fact.kind == Fact::Kind::Effect && root->position == Variable::kSelf);
         });
}

bool Inference::raise_suspicions() {
  std::vector<const Op*> woken;
  for (auto& hooks : hooks_) {
    for (auto& [name, hook] : hooks) {
      if (hook.waiting.empty()) continue;
      const auto suspect = std::ranges::find_if(hook.methods, [&](const Hook::Method& method) {
        return std::ranges::any_of(flow_.definitions().at(method.name), [&](const Function* one) {
          return (!method.is_getter || (one && one->is_getter)) && !is_harmless(one, method.name);
        });
      });
      if (suspect == hook.methods.end()) continue;
      hook.suspicion = doubt_about(suspect->name);
      std::ranges::copy(std::exchange(hook.waiting, {}), std::back_inserter(woken));
    }
  }
  for (const Op* op : woken) enqueue(op, true);
  return !woken.empty();
}

bool Inference::run_known(const Hook& hook, const Atom& receiver, const std::vector<Values>& arguments,
                          const Site& site) {
  const bool is_given = receiver.place && receiver.place->root->is_parameter();
  bool is_open = receiver.site_is_type() || receiver.name == "any";
  for (const Hook::Method& method : hook.methods) {
    is_open |= is_given && method.name != kFields && flow_.is_overridden(receiver, method.name);
    if (!receiver.name.empty() && !method.is_getter && method.name != kTrap) continue;
    flow_.refuel();
    if (method.is_fallback && !flow_.lookup(receiver, hook.member).empty()) continue;
    for (const Atom& found : flow_.lookup(receiver, method.name)) {
      is_open |= found.is_unknown() && method.name != kFields;
      const Function* function = found.kind == Is::Function ? found.site->target : nullptr;
      const bool is_it =
          (function || found.kind == Is::Builtin) && method.is_getter == (function && function->is_getter);
      if (!is_it || !flow_.definitions().at(method.name).contains(function)) continue;
      if (!method.is_doubtful) {
        invoke({{found}, {receiver}, arguments}, site.deeper());
        continue;
      }
      if (function) depend_on(*function, site, true);
      if (!is_harmless(function, method.name)) add_unknown(doubt_about(method.name), site);
    }
  }
  return is_open;
}

void Inference::leave_open(Hook& hook, const Atom& receiver, const std::vector<Values>& arguments, const Site& site) {
  const Function& caller = *site.op->function;
  if (hook.suspicion.empty()) {
    for (size_t i = 0; hook.waiting.empty() && i < hook.methods.size(); ++i) {
      for (const Function* one : flow_.definitions().at(hook.methods[i].name)) require(one);
    }
    if (hook.waiting.empty() || hook.waiting.back() != site.op) hook.waiting.push_back(site.op);
  } else if (is_argument(receiver.place, caller) &&
             std::ranges::count_if(of(caller).facts, [](const Fact& fact) { return fact.hook; }) < kMostPending) {
    add({.kind = Fact::Kind::Pending,
         .effect = {hook.suspicion},
         .place = receiver.place,
         .invocation = {.arguments = arguments},
         .hook = &hook},
        site);
  } else {
    add_unknown(hook.suspicion, site);
  }
}

void Inference::run_hook(Hook& hook, const Values& receivers, const std::vector<Values>& arguments, const Site& site,
                         int depth) {
  if (hook.methods.empty() && !hook.grows) return;
  const bool grows = hook.grows && (arguments.empty() || !std::ranges::all_of(arguments[0], is_primitive));
  for (const Atom& receiver : receivers) {
    // Data that a built-in has just made has no methods of the program's.
    if (receiver.kind < Is::Object || (receiver.kind == Is::Opaque && !receiver.place)) continue;
    if (grows && receiver.kind == Is::Object && is_among(receiver.name, {"Array", "Set", "Dict", "Hash"}))
      mutate({receiver}, "", site);
    const bool may_grow = grows && receiver.place && (receiver.kind == Is::Opaque || receiver.name == "any");
    if (hook.methods.empty() && !may_grow) continue;
    if (is_exhausted()) return leave_open(hook, {Is::Lost}, arguments, site);
    if (receiver.is_unknown() || depth > kDeepestValue || (depth > 0 && ++effort_ > kMostInside) ||
        run_known(hook, receiver, arguments, site)) {
      leave_open(hook, receiver, arguments, site);
      if (is_argument(receiver.place, *site.op->function) && !receiver.is_own_object()) continue;
    }
    if (receiver.kind != Is::Object || depth > kDeepestValue || (depth > 0 && effort_ > kMostInside)) continue;
    if (!hook.enters_members && (!hook.enters_elements || receiver.name.empty())) continue;
    flow_.refuel();
    Values inside = receiver.place ? flow_.member({receiver}, kAny) : flow_.lookup(receiver, kAny);
    std::erase_if(inside, [](const Atom& atom) { return atom.kind == Is::Function; });
    run_hook(hook, inside, arguments, site, depth + 1);
  }
}

void Inference::run_builtin_hooks(const Builtin& row, std::string_view name, const Invocation& invocation,
                                  const Site& site) {
  const std::string_view listed = !row.implicit.empty() ? std::string_view(row.implicit)
                                  : row.stores.empty()  ? "<any>"
                                                        : "";
  Hook& hook = hook_for(Use::Listed, listed);
  if (listed.starts_with("<iterate>")) {
    for (const Values& argument : invocation.arguments) drain(argument, site);
  }
  for (const Values& argument : invocation.arguments) run_hook(hook, argument, {}, site);
  run_hook(row.implicit.empty() ? hook_for(Use::Listed, "<receiver>") : hook, invocation.receiver, {}, site);
  // The method that was taken for the built-in one may be the program's.
  Hook& own = hook_for(Use::Call, name);
  for (const Atom& receiver : own.methods.empty() ? Values() : invocation.receiver) {
    const bool is_typed = receiver.kind == Is::Object && !receiver.name.empty();
    if (receiver.is_unknown() || is_typed) run_hook(own, {receiver}, invocation.arguments, site);
  }
  Hook& awaited = hook_for(Use::Listed, "<await>");
  if (row.promise && site.depth == 0 && !awaited.methods.empty())
    run_hook(awaited, flow_.member(site.op->cell.values, kAny), {}, site);
}

void Inference::visit_implicit(const Op& op) {
  const Site site{&op};
  const Values& values = op.in[0]->cell.values;
  if (op.kind == Op::Kind::Return && iterables_.contains(op.function))
    run_hook(hook_for(Use::Listed, "<step>"), values, {}, site);
  if (op.kind == Op::Kind::Await || (op.kind == Op::Kind::Return && op.function->rejects)) {
    Hook& hook = hook_for(Use::Listed, "<await>");
    if (!hook.methods.empty()) run_hook(hook, values, std::vector<Values>(2, {{Is::Builtin, "<body>"}}), site);
  }
  if (op.kind != Op::Kind::Implicit) return;
  if (op.name == "<iterate>" || op.name == "<has>") drain(values, site);
  if (op.name.starts_with("===")) run_lambdas(values, op.in[1], site);
  const Values* argument = op.in[1] ? &op.in[1]->cell.values : nullptr;
  // `"CI" in process.env` reads it.
  for (const Atom& atom : values) {
    const Builtin* row = op.name == "<has>" && atom.kind == Is::Builtin ? flow_.row_of(atom, kAny) : nullptr;
    const bool is_named = argument && argument->size() == 1 && argument->front().kind == Is::Text;
    if (row) apply(row->read, is_named ? argument->front().name : kAny, {}, site);
  }
  Hook& hook = hook_for(Use::Listed, op.name);
  if (hook.methods.empty() && !hook.grows) return;
  run_hook(hook, values, argument ? std::vector<Values>(1, *argument) : std::vector<Values>(), site);
}

}  // namespace understudy::effects
