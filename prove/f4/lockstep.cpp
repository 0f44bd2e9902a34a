#include "prove/f4/lockstep.hpp"

#include <algorithm>

namespace understudy::f4 {

using namespace symbolic;
using smt::integer;
using smt::Op;
using smt::truth;

namespace {

using Target = std::function<Leaves(Terms positions)>;

void bind_leaves(smt::Substitution& substitution, const Leaves& head, const Target& target) {
  for (size_t at = 0; at < head.size(); ++at) {
    if (!head[at].term.is(Op::Input)) continue;
    substitution.bind(head[at].term->name, [=](const Terms& positions) { return target(positions)[at].term; });
    if (!head[at].items) continue;
    bind_leaves(substitution, head[at].items(integer(0)), [=](Terms positions) {
      const Term last = positions.back();
      positions.pop_back();
      return target(positions)[at].items(last);
    });
  }
}

Leaves mapped(Leaves leaves, const Leaves& others, const std::function<Term(Term, Term)>& change) {
  for (size_t at = 0; at < leaves.size(); ++at) {
    Leaf& leaf = leaves[at];
    leaf.term = change(leaf.term, others[at].term);
    if (leaf.items)
      leaf.items = [=, own = leaf.items, other = others[at].items](Term position) {
        return mapped(own(position), other(position), change);
      };
  }
  return leaves;
}

Leaves either(Term condition, const Leaves& a, const Leaves& b) {
  return mapped(a, b, [condition](Term first, Term second) { return pick(condition, first, second); });
}

Leaves stepped(const Loop& loop) { return either(loop.continues, loop.next, loop.head); }

void bind_all(smt::Substitution& substitution, const Leaves& head, const Leaves& state) {
  bind_leaves(substitution, head, [state](const Terms&) { return state; });
}

// The leaves, with `state` in place of `head`.
Leaves in_state(const Leaves& leaves, const Leaves& head, const Leaves& state) {
  const auto substitution = std::make_shared<smt::Substitution>();
  bind_all(*substitution, head, state);
  return mapped(leaves, leaves, [substitution](Term term, Term) { return (*substitution)(term); });
}

// Items count whether or not a list reaches their position.
Term are_same(const Leaves& a, const Leaves& b, int depth = 0) {
  Terms all;
  for (size_t at = 0; at < a.size(); ++at) {
    all.push_back(same(a[at].term, b[at].term));
    const Term position = any_position(depth);
    if (a[at].items) all.push_back(are_same(a[at].items(position), b[at].items(position), depth + 1));
  }
  return all_of(all);
}

Leaves operator+(Leaves a, const Leaves& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

}  // namespace

smt::Substitution Lockstep::at_start() const {
  smt::Substitution start;
  for (const Loop* loop : loops) {
    if (loop) bind_all(start, loop->head, loop->entry);
  }
  return start;
}

smt::Substitution Lockstep::after_step() const {
  const bool all_continue = keeps_pace().is_true() || std::ranges::count(candidates, keeps_pace()) > 0;
  smt::Substitution step;
  for (const Loop* loop : loops) {
    if (loop) bind_all(step, loop->head, all_continue ? loop->next : stepped(*loop));
  }
  return step;
}

Term Lockstep::continues() const {
  return (loops[kLegacy] ? loops[kLegacy]->continues : truth(false)) ||
         (loops[kReplacement] ? loops[kReplacement]->continues : truth(false));
}

Term Lockstep::keeps_pace() const {
  const auto& [legacy, replacement] = loops;
  return legacy && replacement ? same(legacy->continues, replacement->continues) : truth(true);
}

Term after(const std::vector<Lockstep>& all) {
  Terms facts;
  for (const Lockstep& each : all)
    facts.insert(facts.end(), {all_of(each.candidates), !each.continues(), after(each.inner)});
  return all_of(facts);
}

Loop advanced(const Loop& loop) {
  Loop made = loop;
  made.entry = in_state(stepped(loop), loop.head, loop.entry);
  return made;
}

Loop doubled(const Loop& loop) {
  Loop made = loop;
  made.next = in_state(stepped(loop), loop.head, loop.next);
  return made;
}

std::optional<Loop> fused(const Loop& first, const Loop& second, Term assumed, smt::Deadline deadline) {
  smt::Substitution entered;
  entered.replace(second.entered, truth(true));
  const Term may_pass = second.continues || (first.entered && entered(second.continues));
  const Term is_excluded = may_pass && entered(stopped(second.steps, Stop::Kind::Excluded));
  const Leaves now = second.next + Leaves{{may_pass}, {is_excluded}}, later = in_state(now, first.head, first.next);
  const Term starts_alike = are_same(second.entry, in_state(second.entry, first.head, first.next));
  const Term matters = !starts_alike || (may_pass && !are_same(now, later));
  const auto is_impossible = [&](Term a, Term b) {
    return smt::solve({{assumed, a, b}}, deadline).is(smt::Answer::Kind::Unsatisfiable);
  };
  if (!is_impossible(first.continues, matters)) return std::nullopt;
  // If `second` is never entered, its state is of no account, so long as it is one that its leaves can hold.
  Term passes = may_pass;
  for (size_t at = 0; at < second.head.size(); ++at) {
    if (!second.head[at].items) passes = passes && is_really_in(second.next[at].term, second.head[at].term->range);
  }
  const auto after_first = [&](const Leaves& leaves) { return in_state(leaves, first.head, stepped(first)); };
  Loop made{.place = first.place,
            .entered = first.entered || in_state({{second.entered}}, first.head, first.entry)[0].term,
            .continues = first.continues || second.continues,
            .entry = first.entry + in_state(second.entry, first.head, first.entry),
            .head = first.head + second.head,
            .next = stepped(first) + after_first(either(passes, second.next, second.head)),
            .steps = first.steps};
  // An early pass that is sure to be made later excludes the input just as well.
  if (!is_excluded.is_false() && is_impossible(first.entered && !first.continues, !second.entered))
    made.steps.emplace_back(Stop{Stop::Kind::Excluded, first.entered && after_first({{is_excluded}})[0].term});
  return made;
}

}  // namespace understudy::f4
