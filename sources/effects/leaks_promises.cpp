// Follows each promise through the variables and collections that hold it, to what awaits it or hands it on.
#include <algorithm>
#include <cctype>
#include <map>

#include "bundles/text.hpp"
#include "sources/effects/leaks.hpp"
#include "sources/effects/paths.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;
// The members that lead from a value to the promise in it, outermost last.
using Keys = std::vector<std::string_view>;

constexpr size_t kDeepestKeys = 3;

bool is_promise(const Op& op) {
  return op.kind == Op::Kind::Call && std::ranges::any_of(op.cell.values, [](const Atom& atom) {
           return atom.kind == Is::Object && atom.name == "Promise" && !atom.place;
         });
}

bool handles_rejection(const Op& call) {
  if (call.name == "finally") return call.in[1] && handles_rejection(*call.in[1]);
  return call.kind == Op::Kind::Call && (call.name == "catch" || (call.name == "then" && call.keywords.size() > 1));
}

// Whether a built-in that `call` names runs a callback that makes a promise for each item.
bool makes_promises(const Op& call) {
  const auto returns_one = [](const Op* op) {
    return op->kind == Op::Kind::Return && is_promise(*op->in[0]) && !handles_rejection(*op->in[0]);
  };
  return call.in.size() > 2 && is_among(call.name, {"forEach", "map", "flatMap", "from"}) &&
         std::ranges::count(call.in[0]->cell.values, Is::Builtin, &Atom::kind) > 0 &&
         std::ranges::any_of(call.in.back()->cell.values, [&](const Atom& given) {
           return given.kind == Is::Function &&
                  (given.site->target->is_async || std::ranges::any_of(given.site->target->ops, returns_one));
         });
}

// Not one that a collection gives back, nor `Promise.resolve(1)`, which cannot reject.
bool starts_work(const Op& call, const Table& table) {
  return std::ranges::any_of(call.in[0]->cell.values, [&](const Atom& callee) {
    if (callee.kind != Is::Builtin) return callee.kind == Is::Function;
    if (callee.name == "Promise.resolve")
      return call.in.size() > 2 && std::ranges::count(call.in[2]->cell.values, "Promise", &Atom::name) > 0;
    const Builtin* row = table.find(callee.name);
    return row && (row->promise || row->returns == "Promise");
  });
}

// Its callee was not resolved, and is only guessed to be among the functions that an object holds.
bool is_doubtful(const Op& call) {
  const Values& callees = call.in[0]->cell.values;
  return std::ranges::count(callees, Is::Function, &Atom::kind) > 0 &&
         std::ranges::any_of(callees, [](const Atom& one) { return one.kind == Is::Lost || one.kind == Is::Builtin; });
}

// Whether the language takes it with no operation to show for it.
bool is_taken(Node node) {
  const Node parent = node.parent();
  if (parent.is("parenthesized_expression")) return is_taken(parent);
  return parent.is("jsx_expression") || parent.field("operator").text() == "void" ||
         (parent.is("for_in_statement") && parent.has_token("await") && node.role() == "right");
}

std::string_view key_of(const Op& op) {
  const Op* key = op.in.back();
  return !key ? (op.name == kEach ? kAny : op.name) : key->constant == Is::Text ? key->name : kAny;
}

class Trail {
 public:
  Trail(const Op& source, const Table& table, const Uses& uses) : source_(source), table_(table), uses_(uses) {}

  std::optional<Leak> leak(const Keys& keys) {
    follow(&source_, keys);
    if (ends_.empty()) return Leak{&source_};
    const Function& owner = *owner_;
    // What outlives the call, or is left to a closure, may be awaited at any time.
    const bool is_inline = source_.function->outer == &owner && source_.function->node.parent().is("arguments");
    if (&owner != source_.function && !is_inline) return std::nullopt;
    if (std::ranges::any_of(ends_, [&](const End& end) { return end.function != &owner; })) return std::nullopt;
    for (const bool wary : {false, true}) {
      if (const Node loss = first_loss(debt(wary), owner.node, wary))
        return Leak{&source_, loss == owner.node ? Node() : loss, !wary && !is_shared_};
    }
    return std::nullopt;
  }

 private:
  struct End {
    Node node;
    const Function* function;
    bool is_partial;  // it takes one element, which may be another
  };

  Debt debt(bool wary) const {
    Debt made{.start = source_.node, .is_listed = is_listed_, .is_chained = is_chained_};
    for (const End& end : ends_) {
      if (!wary || !end.is_partial) made.ends.push_back(end.node);
    }
    for (const Variable* variable : variables_) made.names.push_back(variable->name);
    for (const Op* op : owner_->ops) {
      const bool overwrites = op->kind == Op::Kind::Write && variables_.contains(op->variable) &&
                              !holders_.contains(op->in[0]) && (wary || variables_.size() == 1);
      const bool returns = op->kind == Op::Kind::Return && op->node.is("return_statement");
      if (op->kind == Op::Kind::Throw) (is_guarded(*op) ? made.caught : made.exits).push_back(op->node);
      if (returns || overwrites) made.exits.push_back(moment_of(*op));
    }
    return made;
  }

  void end(const Op& op) {
    if (&op == &source_) is_chained_ = true;
    if (&op != &source_) ends_.push_back({moment_of(op), op.function, is_partial_});
  }

  void hand_on(const Op& op, const Keys& keys) {
    is_shared_ |= !keys.empty() && op.node.end() <= source_.node.begin();
    end(op);
  }

  void follow(const Op* op, const Keys& keys) {
    if (!holders_[op].insert(keys).second) return;
    is_listed_ |= !keys.empty();
    if (keys.size() > kDeepestKeys || is_taken(op->node)) ends_.push_back({op->node, op->function, false});
    if (keys.size() > kDeepestKeys) return;
    for (auto [use, last] = uses_.equal_range(op); use != last; ++use) take(*use->second, op, keys);
  }

  void take(const Op& user, const Op* given, const Keys& keys) {
    switch (user.kind) {
      case Op::Kind::Either: return follow(&user, keys);
      case Op::Kind::Await: return keys.empty() ? end(user) : follow(&user, keys);
      case Op::Kind::Return:
      case Op::Kind::Throw: return end(user);
      case Op::Kind::Write: return assign(user, keys);
      case Op::Kind::Member: return user.called || user.in[0] != given ? void() : look_into(user, keys);
      case Op::Kind::Store: return user.in[1] == given ? put(user, *user.in[0], key_of(user), keys) : void();
      case Op::Kind::Call: return pass(user, given, keys);
      default: return;
    }
  }

  void assign(const Op& write, const Keys& keys) {
    if (!write.variable) return end(write);
    is_chained_ |= write.node.parent().is("augmented_assignment_expression");
    variables_.insert(write.variable);
    if (owner_->is_within(write.variable->owner)) owner_ = write.variable->owner;
    for (auto [use, last] = uses_.equal_range(write.variable); use != last; ++use) follow(use->second, keys);
  }

  void look_into(const Op& member, Keys keys) {
    const std::string_view key = key_of(member);
    // An asynchronous generator, in a loop.
    if (keys.empty() && key == kAny) ends_.push_back({member.in[0]->node, member.function, false});
    if (keys.empty()) return;
    const std::string_view held = keys.back();
    if (key != held && ((key != kAny && held != kAny) || is_among(key, {"length", "size"}))) return;
    keys.pop_back();
    const bool picks = held == kAny && member.in.back() == nullptr && std::isdigit(static_cast<unsigned char>(key[0]));
    const bool outer = std::exchange(is_partial_, is_partial_ || picks);
    follow(&member, keys);
    is_partial_ = outer;
  }

  void put(const Op& op, const Op& holder, std::string_view key, Keys keys) {
    const auto is_local = [&](const Atom& atom) {
      if (atom.place && atom.place->root->is_parameter()) return false;
      return atom.kind == Is::Object && atom.site && !atom.origin && !atom.site->is_type && !atom.site->is_exports &&
             is_among(atom.name, {"", "Array", "Set", "Map", "Dict", "any"}) && atom.site->kind != Op::Kind::Function &&
             atom.site->kind != Op::Kind::Instance && op.function->is_within(atom.site->function) &&
             atom.site->node != op.function->module->source.root();
    };
    const Values& holders = holder.cell.values;
    if (holders.empty() || !std::ranges::all_of(holders, is_local)) return hand_on(op, keys);
    if (key != kDelegate) keys.push_back(key);
    for (const Atom& atom : holders) follow(atom.site, keys);
  }

  void pass(const Op& call, const Op* given, Keys keys) {
    const bool is_receiver = call.in[1] == given;
    const Values& callees = call.in[0]->cell.values;
    const Builtin* row = callees.size() == 1 && callees[0].kind == Is::Builtin ? table_.find(callees[0].name) : nullptr;
    if (!row) return hand_on(call, keys);
    if (row->promise || (!row->callback.empty() && call.in.size() > (is_receiver ? 2 : 3))) return end(call);
    if (callees[0].name == "Promise.resolve") return end(call);
    const bool is_method = callees[0].name.find('#') != std::string_view::npos;
    if (!is_receiver && is_among(row->stores, {"all", "last", "elements"})) {
      if (row->stores == "elements" && !keys.empty()) keys.pop_back();
      return put(call, is_method && row->returns != "copy" ? *call.in[1] : call, kAny, keys);
    }
    if (is_among(row->returns, {"", "Scalar"})) return;
    if (keys.empty() || !is_among(row->returns, {"element", "copy", "list", "first", "receiver"})) return end(call);
    keys.back() = kAny;
    if (row->returns == "element") keys.pop_back();
    follow(&call, keys);
  }

  const Op& source_;
  const Table& table_;
  const Uses& uses_;
  const Function* owner_ = source_.function;  // of the outermost variable that holds it
  std::map<const Op*, std::set<Keys>> holders_;
  std::set<const Variable*> variables_;
  std::vector<End> ends_;
  bool is_listed_ = false, is_chained_ = false, is_partial_ = false;
  bool is_shared_ = false;  // its collection was handed on before it was put in
};

void fill(Uses& uses, const Module& module) {
  for (const Op& op : module.ops) {
    if (op.kind == Op::Kind::Read && op.variable) uses.emplace(op.variable, &op);
    for (const Op* input : op.in) {
      if (input && input->kind != Op::Kind::Constant) uses.emplace(input, &op);
    }
  }
}

}  // namespace

std::vector<Leak> floating_promises(const Function& function, const Table& table, Uses& uses) {
  std::vector<Leak> leaks;
  for (const Op* op : function.ops) {
    if (op->kind != Op::Kind::Call) continue;
    const bool is_one = is_promise(*op);
    if (is_one ? handles_rejection(*op) || op->node.is("with_item") : !makes_promises(*op)) continue;
    if (op->discarded || (op->name == "forEach" && !is_one && !is_taken(op->node))) {
      leaks.push_back({op});
    } else if (!is_one || (starts_work(*op, table) && !op->node.parent().is_any({"await_expression", "await"}))) {
      if (uses.empty()) fill(uses, *function.module);
      if (const std::optional<Leak> leak = Trail(*op, table, uses).leak(is_one ? Keys() : Keys{kAny}))
        leaks.push_back(*leak);
    }
  }
  for (Leak& leak : leaks) leak.is_certain = leak.is_certain && !is_doubtful(*leak.at);
  return leaks;
}

}  // namespace understudy::effects
