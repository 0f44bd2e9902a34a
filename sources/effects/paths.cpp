#include "sources/effects/paths.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::effects {
namespace {

bool is_loop(Node node) {
  return node.is_any({"for_statement", "for_in_statement", "while_statement", "do_statement", "for", "while", "until"});
}

bool is_junction(Node node) { return is_among(node.field("operator").text(), {"&&", "||", "and", "or"}); }

class Paths {
 public:
  Paths(const Debt& debt, bool wary) : debt_(debt), wary_(wary) {}

  Node first_loss(Node body) {
    const bool open = walk(body, false, false);
    return open && !loss_ ? body : loss_;
  }

 private:
  bool ends_within(Node node) const {
    return std::ranges::any_of(debt_.ends, [&](Node end) { return node.contains(end); });
  }

  bool names_it(Node node) const {
    return node && std::ranges::any_of(node.descendants(),
                                       [&](Node one) { return std::ranges::count(debt_.names, one.text()) > 0; });
  }

  // Under `if (file)`, or under the test that it started under, the other path has nothing to settle.
  bool tests_it(Node condition) const {
    for (Node at = debt_.start; at; at = at.parent()) {
      const Node first = at.field("condition");
      if (first && first != condition && first.text() == condition.text()) return true;
    }
    const bool asks_more = std::ranges::any_of(condition.descendants(), [](Node one) {
      return is_junction(one) || (one.is_any({"number", "integer"}) && one.text() != "0");
    });
    return names_it(condition) && !(wary_ && asks_more) &&
           (debt_.is_listed || condition.text().find('(', 1) == std::string_view::npos);
  }

  bool walk_loop(Node node, bool open, bool safe) {
    const bool outer = std::exchange(broken_, false);
    bool after = open;
    for (const Node child : node.children()) after = walk(child, after, safe);
    const Node body = node.field("body"), source = node.field("right") ? node.field("right") : node.field("condition");
    const bool starts_here = body.contains(debt_.start);
    if (after && starts_here && !open) after = walk(body, true, safe);
    // A loop over the collection that holds it runs at least once.
    const bool covers_it =
        debt_.is_listed && !starts_here && (!wary_ || names_it(source) || source.contains(debt_.start));
    const bool is_endless = is_among(node.field("condition").text(), {"(true)", "True", "true"});
    const bool may_skip = !covers_it && !node.is("do_statement") && !ends_within(source);
    return std::exchange(broken_, outer) || (!is_endless && (after || (open && may_skip)));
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
    const bool is_tested = open && tests_it(condition);
    bool any = false, all = true, complete = false;
    for (const Node branch : node.children()) {
      if (branch == condition) continue;
      const bool lacks_it = is_tested && (!names_it(branch) || branch.contains(debt_.start));
      const bool after = walk(branch, open, safe || lacks_it);
      any = any || after;
      all = all && after;
      complete = complete || node.is("conditional_expression") || branch.is_any({"else", "else_clause"}) ||
                 (branch.role() == "alternative" && !branch.is("elif_clause"));
    }
    return is_tested && ends_within(node) ? all : any || (open && !complete);
  }

  bool walk_try(Node node, bool open, bool safe) {
    const auto is_final = [](Node one) { return one.is_any({"finally_clause", "ensure"}); };
    const std::vector<Node> parts = node.children();
    const bool released = std::ranges::any_of(parts, [&](Node one) { return is_final(one) && ends_within(one); });
    const bool before = open, outer = std::exchange(raised_, false);
    std::optional<bool> entered;  // whether it may be open when a handler starts
    bool handled = false;
    for (const Node part : parts) {
      if (part.is_any({"catch_clause", "except_clause", "rescue"})) {
        if (!entered) entered = std::exchange(raised_, false) || (wary_ && before && open);
        handled = walk(part, *entered, safe || released) || handled;
      } else if (is_final(part)) {
        open = walk(part, std::exchange(handled, false) || open, safe);
      } else {
        open = walk(part, open, safe || released);
      }
    }
    raised_ = raised_ || outer;
    return open || handled;
  }

  // Whether it may be owed after `node`. With `safe`, a `finally` settles it.
  bool walk(Node node, bool open, bool safe) {
    if (!node || (!open && !node.contains(debt_.start))) return open;
    open = walk_within(node, open, safe);
    const bool starts = node == debt_.start;
    if (starts && open && !safe && !loss_ && !debt_.is_listed && !debt_.is_chained) loss_ = node;
    if (std::ranges::count(debt_.ends, node) > 0) return false;
    if (starts) return true;
    if (open && !safe && std::ranges::count(debt_.caught, node) > 0) raised_ = true;
    if (open && !safe && !loss_ && std::ranges::count(debt_.exits, node) > 0) loss_ = node;
    return open && !node.is_any({"return_statement", "return", "throw_statement", "raise_statement"});
  }

  bool walk_within(Node node, bool open, bool safe) {
    if (node.field("condition") && (node.field("consequence") || node.is_any({"if_modifier", "unless_modifier"})))
      return walk_branches(node, node.field("condition"), open, safe);
    if (node.is("conditional_expression")) return walk_branches(node, node.child(1), open, safe);
    if (is_junction(node) && open) return walk_branches(node, node.field("left"), open, safe);
    if (is_loop(node)) return walk_loop(node, open, safe);
    if (node.is("switch_body")) return walk_cases(node, open, safe);
    if (node.is_any({"break_statement", "continue_statement", "break", "next"})) {
      // A `finally` within the loop settles it on the way.
      broken_ = broken_ || (open && !safe);
      return false;
    }
    if (node.is_any({"try_statement", "begin", "body_statement"})) return walk_try(node, open, safe);
    // The statements of a function within this one do not run here.
    const bool is_inner = node.field("parameters") && !node.contains(debt_.start);
    for (const Node child : is_inner ? std::vector<Node>() : node.children()) open = walk(child, open, safe);
    return open;
  }

  const Debt& debt_;
  bool wary_;
  bool broken_ = false;  // it was owed at a `break` or a `continue`
  bool raised_ = false;  // it was owed at an error that a handler takes
  Node loss_;
};

}  // namespace

Node moment_of(const Op& op) {
  const bool assigns = op.kind == Op::Kind::Store || op.kind == Op::Kind::Write;
  for (Node at = op.node; assigns && at && at != op.function->node; at = at.parent()) {
    if (at.role() == "left" && at.parent().kind().find("assignment") != std::string_view::npos) return at.parent();
  }
  return op.node;
}

bool is_guarded(const Op& op) {
  for (const Guard* guard = op.guard; guard; guard = guard->outer) {
    if (guard->catches_all || !guard->classes.empty()) return true;
  }
  return false;
}

Node first_loss(const Debt& debt, Node body, bool wary) { return Paths(debt, wary).first_loss(body); }

}  // namespace understudy::effects
