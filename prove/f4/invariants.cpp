// Houdini: all candidates are assumed, and those that a start or a step can break are dropped until none can.
#include "prove/f4/invariants.hpp"

#include <algorithm>
#include <set>

#include "prove/f4/candidates.hpp"
#include "prove/f4/lemmas.hpp"
#include "prove/symbolic/simulation.hpp"

namespace understudy::f4 {

using namespace symbolic;
using namespace std::chrono_literals;
using Kind = smt::Answer::Kind;

namespace {

constexpr size_t kRuns = 160, kStepProbes = 30, kMaxPositions = 12;

struct Plan {
  Effort effort;
  bool aligns_last = false;  // where one side has more loops
  std::optional<Role> leader;
};

using Runs = std::vector<std::array<Prediction, 2>>;

std::vector<Assignment> states_of(const Lockstep& lockstep, const Runs& runs) {
  std::vector<Assignment> states;
  for (const auto& run : runs) {
    for (size_t pass = 0; pass + 1 < kPassesKept; ++pass) {
      Assignment state;
      bool is_new = false;
      for (const Role role : kRoles) {
        const auto found = run[role].passes.find(lockstep.loops[role]);
        const size_t own = pass + (lockstep.leader == role);
        const bool ran = found != run[role].passes.end();
        is_new |= ran && (pass == 0 || own < found->second.size());
        const Assignment& part = ran ? found->second[std::min(own, found->second.size() - 1)] : run[role].state;
        state.insert(part.begin(), part.end());
      }
      state[any_position(0)->name] = states.size() % 3;
      if (is_new) states.push_back(std::move(state));
    }
  }
  return states;
}

class Prover {
 public:
  Prover(const Product& product, const Claim& claim, Sampler& sampler, Term allowed, smt::Deadline deadline)
      : claim_(claim),
        assumed_(claim.assumed && allowed),
        deadline_(deadline),
        lemmas_(claim, product.admitted, deadline) {
    for (size_t tries = 0; tries < kRuns * 3 && runs_.size() < kRuns; ++tries) {
      const Assignment inputs = sampler.next(tries % 4 != 0);
      std::array<Prediction, 2> run;
      for (const Role role : kRoles)
        run[role] = simulate(claim.sides[role], product.arguments[role], inputs, kTracingFuel);
      smt::Evaluator evaluate(inputs);
      const auto is_usable = [](const Prediction& each) {
        return each.fate == Prediction::Fate::Ends || (each.fate == Prediction::Fate::Long && each.passes.size() == 1);
      };
      if (holds_for_sure(evaluate, product.admitted) && std::ranges::all_of(run, is_usable))
        runs_.push_back(std::move(run));
    }
  }

  bool attempt(const Plan& plan, const std::vector<Assignment>& probes, Induction& result) {
    std::vector<Lockstep> all =
        paired({loops_in(claim_.sides[kLegacy].steps), loops_in(claim_.sides[kReplacement].steps)}, plan);
    if (!tried_.insert(signature(all)).second || !settle(all, {assumed_})) return false;
    result.query = completed({assumed_, after(all), claim_.differs || claim_.unsupported});
    const smt::Answer answer = smt::solve({result.query, claim_.observed, probes}, within(3s));
    result.encoding = answer.encoding;
    if (answer.is(Kind::Satisfiable)) result.hints.push_back(answer.model);
    return answer.is(Kind::Unsatisfiable);
  }

 private:
  smt::Deadline within(Clock::duration time) const { return std::min(deadline_, Clock::now() + time); }

  static std::vector<uint32_t> signature(const std::vector<Lockstep>& all) {
    std::vector<uint32_t> ids;
    for (const Lockstep& each : all) {
      ids.insert(ids.end(), {all_of(each.candidates)->id, each.continues()->id, each.leader ? 1U + *each.leader : 0U});
      std::ranges::copy(signature(each.inner), std::back_inserter(ids));
    }
    return ids;
  }

  // In an order that is the order of each side.
  std::vector<Lockstep> paired(const std::array<std::vector<const Loop*>, 2>& loops, const Plan& plan) {
    std::vector<Lockstep> all(std::max(loops[kLegacy].size(), loops[kReplacement].size()));
    for (const Role role : kRoles) {
      const size_t first = plan.aligns_last ? all.size() - loops[role].size() : 0;
      for (size_t at = 0; at < loops[role].size(); ++at) all[first + at].loops[role] = loops[role][at];
    }
    for (Lockstep& each : all) {
      std::array<std::vector<const Loop*>, 2> inner;
      for (const Role role : kRoles) inner[role] = each.loops[role] ? loops_in(each.loops[role]->steps) : inner[role];
      each.inner = paired(inner, plan);
      if (each.inner.empty() && each.loops[kLegacy] && each.loops[kReplacement]) each.leader = plan.leader;
      each.states = states_of(each, runs_);
      each.candidates = candidates_for(each, claim_, plan.effort);
    }
    return all;
  }

  // What holds once these loops have ended.
  static Term after(const std::vector<Lockstep>& all) {
    Terms facts;
    for (const Lockstep& each : all)
      facts.insert(facts.end(), {all_of(each.candidates), !each.continues(), after(each.inner)});
    return all_of(facts);
  }

  // The last of `facts` is the goal. The others hold at every position of a list, and so at each that is read.
  Terms completed(Terms facts) const {
    const Term position = any_position(0), known = smt::all_of({facts.begin(), facts.end() - 1});
    Terms positions;
    for (const Term term : std::ranges::count(smt::subterms({known}), position) ? smt::subterms(facts) : Terms()) {
      const bool is_item = term.is(smt::Op::Input) && term->name.starts_with("state") && term->operands.size() == 1;
      if (is_item && term[0] != position && !std::ranges::count(positions, term[0]) && positions.size() < kMaxPositions)
        positions.push_back(term[0]);
    }
    for (const Term each : positions) {
      smt::Substitution at_each;
      at_each.bind(position, each);
      facts.push_back(implies(is_really_in(each, position->range), at_each(known)));
    }
    facts.push_back(all_of(lemmas_.about(facts)));
    return facts;
  }

  // Drops the candidates that may not hold in the state that `moved` gives. False if there were none.
  bool weed(Terms& candidates, smt::Substitution& moved, Terms facts, const Lockstep& lockstep, Clock::duration time) {
    smt::Query query;
    std::ranges::transform(candidates, std::back_inserter(query.watched), std::ref(moved));
    facts.push_back(!all_of(query.watched));
    query.facts = completed(facts);
    for (const Loop* loop : lockstep.loops) {
      for (const Leaf& leaf : loop ? loop->next : Leaves())
        query.observed.push_back(pick(loop->continues, leaf.term, zero_of(leaf.term->sort)));
    }
    for (size_t at = 0; at < lockstep.states.size(); at += lockstep.states.size() / kStepProbes + 1)
      query.probes.push_back(lockstep.states[at]);
    const smt::Answer answer = smt::solve(query, within(time));
    if (answer.is(Kind::Unsatisfiable)) return false;
    const size_t before = candidates.size();
    for (size_t at = answer.held.size(); at-- > 0;) {
      if (!answer.held[at]) candidates.erase(candidates.begin() + at);
    }
    if (candidates.size() < before) return true;
    // The solver could not tell, so ask of each half.
    facts.pop_back();
    std::array<Terms, 2> halves = {Terms(candidates.begin(), candidates.begin() + before / 2),
                                   Terms(candidates.begin() + before / 2, candidates.end())};
    candidates.clear();
    for (Terms& half : halves) {
      while (before > 1 && Clock::now() < deadline_ && weed(half, moved, facts, lockstep, 250ms)) continue;
      if (before > 1 && Clock::now() < deadline_) candidates.insert(candidates.end(), half.begin(), half.end());
    }
    return candidates.size() < before;
  }

  // False if time ran out.
  bool settle(std::vector<Lockstep>& all, Terms context) {
    for (Lockstep& each : all) {
      smt::Substitution start = each.at_start(), step = each.after_step();
      while (Clock::now() < deadline_ && weed(each.candidates, start, context, each, 1s)) continue;
      for (bool dropped = true; dropped;) {
        Terms facts = context;
        facts.push_back(all_of(each.candidates));
        if (!settle(each.inner, facts) || Clock::now() >= deadline_) return false;
        facts.insert(facts.end(), {after(each.inner), each.continues()});
        dropped = weed(each.candidates, step, facts, each, 1s);
      }
      context.push_back(after({each}));
    }
    return Clock::now() < deadline_;
  }

  const Claim& claim_;
  Term assumed_;
  smt::Deadline deadline_;
  Lemmas lemmas_;
  Runs runs_;
  std::set<std::vector<uint32_t>> tried_;
};

}  // namespace

Induction induct(const Product& product, const Claim& claim, Sampler sampler, const std::vector<Assignment>& probes,
                 Term allowed, smt::Deadline deadline) {
  Prover prover(product, claim, sampler, allowed, deadline);
  Induction result;
  for (const Plan& plan : {Plan{Effort::Linear}, Plan{Effort::Linear, true}, Plan{Effort::Full},
                           Plan{Effort::Linear, false, kLegacy}, Plan{Effort::Linear, false, kReplacement}}) {
    if (Clock::now() >= deadline || (result.holds = prover.attempt(plan, probes, result))) break;
  }
  return result;
}

}  // namespace understudy::f4
