// The states of loops that run side by side.
#include "prove/f4/candidates.hpp"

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

Leaves stepped(const Loop& loop) {
  return mapped(loop.next, loop.head,
                [continues = loop.continues](Term next, Term head) { return pick(continues, next, head); });
}

}  // namespace

smt::Substitution Lockstep::at_start() const {
  smt::Substitution start;
  for (const Role role : kRoles) {
    if (!loops[role]) continue;
    Leaves first = loops[role]->entry;
    if (leader == role) {
      const auto entering = std::make_shared<smt::Substitution>();
      bind_leaves(*entering, loops[role]->head, [first](const Terms&) { return first; });
      first = mapped(stepped(*loops[role]), first, [entering](Term term, Term) { return (*entering)(term); });
    }
    bind_leaves(start, loops[role]->head, [first](const Terms&) { return first; });
  }
  return start;
}

smt::Substitution Lockstep::after_step() const {
  smt::Substitution step;
  for (const Loop* loop : loops) {
    if (loop) bind_leaves(step, loop->head, [next = stepped(*loop)](const Terms&) { return next; });
  }
  return step;
}

Term Lockstep::continues() const {
  return (loops[kLegacy] ? loops[kLegacy]->continues : truth(false)) ||
         (loops[kReplacement] ? loops[kReplacement]->continues : truth(false));
}

}  // namespace understudy::f4
