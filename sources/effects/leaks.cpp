#include "sources/effects/leaks.hpp"

#include <algorithm>

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

bool is_promise(const Op& op) {
  return op.kind == Op::Kind::Call && std::ranges::any_of(op.cell.values, [](const Atom& atom) {
           return atom.kind == Is::Object && atom.name == "Promise" && !atom.place;
         });
}

bool handles_rejection(const Op& call) {
  if (call.name == "finally") return call.in[1] && handles_rejection(*call.in[1]);
  return call.kind == Op::Kind::Call && (call.name == "catch" || (call.name == "then" && call.keywords.size() > 1));
}

// `items.forEach(async ...)` drops a promise for each item.
bool drops_promises(const Op& call) {
  const auto is_dropper = [](const Atom& callee) {
    return callee.kind == Is::Builtin && (callee.name.ends_with("#forEach") || callee.name.ends_with("#map"));
  };
  const auto returns_one = [](const Op* op) {
    return op->kind == Op::Kind::Return && is_promise(*op->in[0]) && !handles_rejection(*op->in[0]);
  };
  return call.in.size() > 2 && std::ranges::any_of(call.in[0]->cell.values, is_dropper) &&
         std::ranges::any_of(call.in[2]->cell.values, [&](const Atom& given) {
           return given.kind == Is::Function &&
                  (given.site->target->is_async || std::ranges::any_of(given.site->target->ops, returns_one));
         });
}

bool is_loop(Node node) {
  return node.is_any({"for_statement", "for_in_statement", "while_statement", "for", "while", "until"});
}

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

// Follows one resource through the statements of the function that acquired it.
class Paths {
 public:
  // `opened` is `acquired`, or the call whose result its callee returns.
  Paths(const Op& acquired, const Op& opened, const Builtin& row, const Summary& summary)
      : acquired_(acquired), opened_(opened), row_(row) {
    for (const Op* op : acquired.function->ops) {
      if (ends_it(*op)) ends_.push_back(op->node);
      if (op->kind == Op::Kind::Return || (summary.throwing.contains(op) && op != &acquired))
        exits_.push_back(op->node);
      if (op->kind == Op::Kind::Write && holds(op->in[0])) names_.push_back(op->name);
    }
    // A closure that uses it may release it at any time.
    for (const Op& op : acquired.function->module->ops) {
      if (op.function != acquired.function && op.function->is_within(acquired.function) && ends_it(op)) given_ = true;
    }
  }

  std::optional<Leak> leak() {
    if (given_) return std::nullopt;
    const Function& function = *acquired_.function;
    const bool open = walk(function.node, false, false);
    return exit_ || open ? std::optional(Leak{&acquired_, false, exit_}) : std::nullopt;
  }

 private:
  bool holds(const Op* op) const {
    return op && std::ranges::any_of(op->cell.values, [&](const Atom& atom) {
             return atom.kind == Is::Object &&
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

  bool ends_within(Node node) const {
    return std::ranges::any_of(ends_, [&](Node end) { return node.contains(end); });
  }

  bool walk_loop(Node node, bool open, bool safe) {
    const bool outer = std::exchange(broken_, false);
    bool after = open;
    for (const Node child : node.children()) after = walk(child, after, safe);
    const bool is_endless = is_among(node.field("condition").text(), {"(true)", "True", "true"});
    return std::exchange(broken_, outer) || (!is_endless && (open || after));
  }

  bool walk_cases(Node node, bool open, bool safe) {
    const bool outer = std::exchange(broken_, false);
    bool after = false, complete = false;
    for (const Node branch : node.children()) {
      after = walk(branch, open || after, safe);
      complete = complete || branch.is("switch_default");
    }
    return std::exchange(broken_, outer) || after || (open && !complete);
  }

  bool walk_branches(Node node, Node condition, bool open, bool safe) {
    open = walk(condition, open, safe);
    // Under `if (file)`, the other path has nothing to release.
    const bool tests_it = std::ranges::any_of(condition.descendants(),
                                              [&](Node one) { return std::ranges::count(names_, one.text()) > 0; }) &&
                          condition.text().find('(', 1) == std::string_view::npos;
    bool any = false, all = true, complete = false;
    for (const Node branch : node.children()) {
      if (branch == condition) continue;
      const bool after = walk(branch, open, safe || tests_it);
      any = any || after;
      all = all && after;
      complete = complete || (branch.role() == "alternative" && !branch.is("elif_clause"));
    }
    return tests_it && ends_within(node) ? all : any || (open && !complete);
  }

  bool walk_try(Node node, bool open, bool safe) {
    const auto is_final = [](Node one) { return one.is_any({"finally_clause", "ensure"}); };
    const std::vector<Node> parts = node.children();
    const bool released = std::ranges::any_of(parts, [&](Node one) { return is_final(one) && ends_within(one); });
    const bool before = open;
    // Then a handler runs only if it was never opened.
    const std::vector<Node> steps = node.field("body").children();
    const bool opens_last =
        !steps.empty() && steps.back().contains(acquired_.node) && steps.back().end() <= acquired_.node.end() + 1;
    bool handled = false;
    for (const Node part : parts) {
      if (part.is_any({"catch_clause", "except_clause", "rescue"})) {
        handled = walk(part, before || (open && !opens_last), safe || released) || handled;
      } else {
        open = walk(part, open || (is_final(part) && std::exchange(handled, false)), safe || released);
      }
    }
    return open || handled;
  }

  // Whether it may be open after `node`. With `safe`, a `finally` releases it.
  bool walk(Node node, bool open, bool safe) {
    if (!node || (!open && !node.contains(acquired_.node))) return open;
    if (node.field("condition") && (node.field("consequence") || node.is_any({"if_modifier", "unless_modifier"})))
      return walk_branches(node, node.field("condition"), open, safe);
    if (is_among(node.field("operator").text(), {"&&", "||", "and", "or"}) && open)
      return walk_branches(node, node.field("left"), open, safe);
    if (is_loop(node)) return walk_loop(node, open, safe);
    if (node.is("switch_body")) return walk_cases(node, open, safe);
    if (node.is_any({"break_statement", "continue_statement", "break", "next"})) {
      // A `finally` within the loop releases it on the way.
      broken_ = broken_ || (open && !safe);
      return false;
    }
    if (node.is_any({"try_statement", "begin", "body_statement"})) return walk_try(node, open, safe);
    for (const Node child : node.children()) open = walk(child, open, safe);
    if (node == acquired_.node) open = true;
    if (std::ranges::count(ends_, node) > 0) return false;
    if (std::ranges::count(exits_, node) == 0) return open;
    if (open && !safe && !exit_) exit_ = node;
    return open && !node.is_any({"return_statement", "return", "throw_statement", "raise_statement"});
  }

  const Op &acquired_, &opened_;
  const Builtin& row_;
  std::vector<Node> ends_, exits_;
  std::vector<std::string_view> names_;
  bool given_ = false;
  bool broken_ = false;  // it was open at a `break` or a `continue`
  Node exit_;
};

// The call whose result the callee of `call` returns at once, or else `call`.
const Op& opening_of(const Op& call) {
  const Values& callees = call.in[0]->cell.values;
  if (callees.size() != 1 || callees[0].kind != Is::Function) return call;
  for (const Op* op : callees[0].site->target->ops) {
    if (op->kind == Op::Kind::Return && op->in[0]->kind == Op::Kind::Call && !op->in[0]->managed) return *op->in[0];
  }
  return call;
}

}  // namespace

std::vector<Leak> leaks_in(const Function& function, const Summary& summary, const Table& table) {
  std::vector<Leak> leaks;
  for (const Op* op : function.ops) {
    const bool unread = op->kind == Op::Kind::Write && op->variable && !op->variable->is_read;
    const Op* dropped = unread ? op->in[0] : op->discarded ? op : nullptr;
    if (dropped && is_promise(*dropped) && !handles_rejection(*dropped)) leaks.push_back({dropped, true});
    // To await an array is not to await what it holds.
    const bool awaits_call = op->kind == Op::Kind::Await && op->in[0]->kind == Op::Kind::Call;
    const Op* mapping = awaits_call && op->node.parent().is("expression_statement") ? op->in[0]
                        : op->discarded                                             ? op
                                                                                    : nullptr;
    if (mapping && drops_promises(*mapping)) leaks.push_back({mapping, true});
    // What the top level holds lasts as long as the program.
    if (op->kind != Op::Kind::Call || op->managed || !function.outer) continue;
    const Op& opened = opening_of(*op);
    for (const Atom& callee : opened.in[0]->cell.values) {
      const Builtin* row = callee.kind == Is::Builtin ? table.find(callee.name) : nullptr;
      if (!row || row->release.empty()) continue;
      if (const std::optional<Leak> leak = Paths(*op, opened, *row, summary).leak()) leaks.push_back(*leak);
    }
  }
  return leaks;
}

}  // namespace understudy::effects
