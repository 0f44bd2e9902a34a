// Houdini: all candidates are assumed, and those that a start or a step can break are dropped until none can.
#include "prove/f4/invariants.hpp"

#include <algorithm>
#include <set>

#include "prove/f4/candidates.hpp"
#include "prove/f4/clauses.hpp"
#include "prove/f4/lemmas.hpp"
#include "prove/symbolic/simulation.hpp"

namespace understudy::f4 {

using namespace symbolic;
using namespace std::chrono_literals;
using Kind = smt::Answer::Kind;

namespace {

constexpr size_t kRuns = 160, kStepProbes = 30, kMaxPositions = 12;

// How the two sides' loops are brought into step.
struct Plan {
  enum class Pace : uint8_t { Even, Ahead, Double };

  Effort effort;
  bool fuses = false;
  bool aligns_last = false;  // where one side has more loops
  Pace pace = Pace::Even;
  Role faster = kLegacy;
};

using Runs = std::vector<std::array<Prediction, 2>>;
using Loops = std::vector<const Loop*>;

std::vector<Plan> plans() {
  std::vector<Plan> all;
  for (const Effort effort : {Effort::Linear, Effort::Cases, Effort::Full}) {
    all.insert(all.end(), {{effort, true}, {effort}, {effort, false, true}});
  }
  for (const auto& [effort, pace] : {std::pair(Effort::Linear, Plan::Pace::Ahead),
                                     {Effort::Full, Plan::Pace::Double},
                                     {Effort::Full, Plan::Pace::Ahead}}) {
    for (const Role role : kRoles) all.push_back({effort, false, false, pace, role});
  }
  return all;
}

class Prover {
 public:
  Prover(const Product& product, const Claim& claim, Sampler& sampler, Term allowed, smt::Deadline deadline)
      : claim_(claim),
        admitted_(product.admitted),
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
    std::array<Loops, 2> loops;
    for (const Role role : kRoles) loops[role] = loops_in(claim_.sides[role].steps);
    if (plan.fuses && !fused_) fused_ = {fuse(loops[kLegacy]), fuse(loops[kReplacement])};
    const bool is_idle = plan.fuses ? fused_ == loops : plan.aligns_last && loops[0].size() == loops[1].size();
    if (is_idle) return false;
    if (plan.fuses) loops = fused_.value_or(loops);
    std::vector<Lockstep> all = paired(loops, plan);
    Term assumed = assumed_;
    for (const Loops& own : plan.fuses ? loops : std::array<Loops, 2>()) {
      for (const Loop* loop : own) assumed = assumed && !stopped(loop->steps, Stop::Kind::Excluded);
    }
    if (!tried_.insert(signature(all)).second || !settle(all, {assumed})) return false;
    result.query = completed({assumed, after(all), claim_.differs || claim_.unsupported});
    // With something watched, a doubtful model ends the query.
    const smt::Answer answer = smt::solve({result.query, claim_.observed, probes, {claim_.differs}}, within(2s));
    result.encoding = answer.encoding;
    if (answer.is(Kind::Satisfiable)) result.hints.push_back(answer.model);
    if (answer.is(Kind::Doubtful) || answer.is(Kind::Unknown)) doubted_ = result.query;
    if (!first_) first_ = std::move(all);
    return answer.is(Kind::Unsatisfiable);
  }

  // Gives the rest of the time to an attempt that only an exact encoding could finish.
  bool ask_again(const std::vector<Assignment>& probes, Induction& result) const {
    if (doubted_.empty()) return false;
    const smt::Answer answer = smt::solve({result.query = doubted_, claim_.observed, probes}, deadline_);
    result.encoding = answer.encoding;
    if (answer.is(Kind::Satisfiable)) result.hints.push_back(answer.model);
    return answer.is(Kind::Unsatisfiable);
  }

  // Spacer goes on from the invariants of the first attempt.
  bool ask_spacer(const std::vector<Assignment>& probes, Induction& result) const {
    if (!first_) return false;
    const auto complete = [this](const Terms& facts) { return completed(facts); };
    const std::vector<smt::Clause> clauses = clauses_of(claim_, *first_, assumed_, complete);
    smt::Query validation{{}, claim_.observed, probes};
    for (const smt::Clause& clause : clauses) {
      validation.observed.push_back(clause.condition);
      for (const Term argument : clause.conclusion ? clause.conclusion->arguments : Terms())
        validation.observed.push_back(pick(clause.condition, argument, zero_of(argument->sort)));
    }
    result.query = {clauses.back().condition};
    result.encoding = "Horn clauses";
    return has_solution(clauses, validation, deadline_);
  }

 private:
  smt::Deadline within(Clock::duration time) const { return std::min(deadline_, Clock::now() + time); }

  static std::vector<uint32_t> signature(const std::vector<Lockstep>& all) {
    std::vector<uint32_t> ids;
    for (const Lockstep& each : all) {
      const Term known = all_of(each.candidates);
      ids.insert(ids.end(), {each.at_start()(known)->id, each.after_step()(known)->id, each.continues()->id});
      std::ranges::copy(signature(each.inner), std::back_inserter(ids));
    }
    return ids;
  }

  Loops fuse(const Loops& loops) {
    Loops fewer;
    const auto is_flat = [](const Loop* loop) { return loops_in(loop->steps).empty(); };
    for (const Loop* loop : loops) {
      const bool may_fuse = !fewer.empty() && is_flat(fewer.back()) && is_flat(loop);
      std::optional<Loop> both = may_fuse ? fused(*fewer.back(), *loop, admitted_, within(1s)) : std::nullopt;
      (both ? fewer.back() : fewer.emplace_back()) = both ? &made_.emplace_back(std::move(*both)) : loop;
    }
    return fewer;
  }

  std::vector<Assignment> passes_of(const Loop* loop, const Prediction& run) const {
    if (std::ranges::any_of(made_, [&](const Loop& each) { return &each == loop; }))
      return first_passes(*loop, run.state);
    return run.passes.contains(loop) ? run.passes.at(loop) : std::vector<Assignment>();
  }

  std::vector<Assignment> states_of(const Lockstep& lockstep) const {
    std::vector<Assignment> states;
    for (const auto& run : runs_) {
      const std::array passes = {passes_of(lockstep.loops[kLegacy], run[kLegacy]),
                                 passes_of(lockstep.loops[kReplacement], run[kReplacement])};
      for (size_t pass = 0; pass < std::max(passes[kLegacy].size(), passes[kReplacement].size()); ++pass) {
        Assignment& state = states.emplace_back();
        for (const Role role : kRoles) {
          const std::vector<Assignment>& own = passes[role];
          const Assignment& part = own.empty() ? run[role].state : own[std::min(pass, own.size() - 1)];
          state.insert(part.begin(), part.end());
        }
        state[any_position(0)->name] = states.size() % 3;
      }
    }
    return states;
  }

  // In an order that is the order of each side.
  std::vector<Lockstep> paired(const std::array<Loops, 2>& loops, const Plan& plan) {
    std::vector<Lockstep> all(std::max(loops[kLegacy].size(), loops[kReplacement].size()));
    for (const Role role : kRoles) {
      const size_t first = plan.aligns_last ? all.size() - loops[role].size() : 0;
      for (size_t at = 0; at < loops[role].size(); ++at) all[first + at].loops[role] = loops[role][at];
    }
    for (Lockstep& each : all) {
      std::array<Loops, 2> inner;
      for (const Role role : kRoles) inner[role] = each.loops[role] ? loops_in(each.loops[role]->steps) : inner[role];
      each.inner = paired(inner, plan);
      if (plan.pace != Plan::Pace::Even && each.inner.empty() && each.loops[kLegacy] && each.loops[kReplacement]) {
        const Loop*& faster = each.loops[plan.faster];
        faster = &made_.emplace_back((plan.pace == Plan::Pace::Ahead ? advanced : doubled)(*faster));
      }
      each.states = states_of(each);
      each.candidates = candidates_for(each, claim_, plan.effort);
    }
    return all;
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
      smt::Substitution start = each.at_start();
      while (Clock::now() < deadline_ && weed(each.candidates, start, context, each, 1s)) continue;
      for (bool dropped = true; dropped;) {
        Terms facts = context;
        facts.push_back(all_of(each.candidates));
        if (!settle(each.inner, facts) || Clock::now() >= deadline_) return false;
        facts.insert(facts.end(), {after(each.inner), each.continues()});
        smt::Substitution step = each.after_step();
        dropped = weed(each.candidates, step, facts, each, 1s);
      }
      context.push_back(after({each}));
    }
    return Clock::now() < deadline_;
  }

  const Claim& claim_;
  Term admitted_, assumed_;
  smt::Deadline deadline_;
  Lemmas lemmas_;
  Runs runs_;
  std::deque<Loop> made_;  // those that neither side has
  std::optional<std::array<Loops, 2>> fused_;
  std::optional<std::vector<Lockstep>> first_;
  Terms doubted_;
  std::set<std::vector<uint32_t>> tried_;
};

}  // namespace

Induction induct(const Product& product, const Claim& claim, Sampler sampler, const std::vector<Assignment>& probes,
                 Term allowed, smt::Deadline deadline) {
  Prover prover(product, claim, sampler, allowed, deadline);
  Induction result;
  // The last part of the time is for the last resorts.
  const smt::Deadline last_start = deadline - (deadline - Clock::now()) / 4;
  for (const Plan& plan : plans()) {
    if (Clock::now() >= last_start || (result.holds = prover.attempt(plan, probes, result))) break;
  }
  result.holds = result.holds || prover.ask_again(probes, result) || prover.ask_spacer(probes, result);
  return result;
}

}  // namespace understudy::f4
