#include "prove/temporal/reachability.hpp"

#include <algorithm>
#include <numeric>

#include "bundles/json.hpp"
#include "prove/smt/horn.hpp"

namespace understudy::temporal {

using namespace smt;

namespace {

using Time = std::chrono::steady_clock;

constexpr size_t kFewStates = 2000, kManyStates = 300'000, kMostPaired = 10;
constexpr int64_t kHuge = int64_t{1} << 50;

Deadline after(double seconds) {
  return Time::now() + std::chrono::duration_cast<Time::duration>(std::chrono::duration<double>(seconds));
}

List values_of(const Terms& terms, Evaluator& evaluate) {
  List values;
  for (const Term term : terms) values.push_back(evaluate(term));
  return values;
}

bool is_small(const Value& value) { return value.is(Kind::Int) && value.integer() / kHuge == 0; }

// The bounds and the stride that each integer variable, and each sum or difference of two, has in the states `seen`.
std::vector<Condition> guesses_about(const Terms& state, const std::vector<const List*>& seen) {
  std::vector<Condition> guesses;
  const auto add = [&](size_t a, size_t b, int64_t sign) {
    int64_t least = INT64_MAX, most = INT64_MIN, stride = 0;
    for (const List* values : seen) {
      if (!is_small((*values)[a]) || !is_small((*values)[b])) continue;
      const int64_t number = (*values)[a].integer() + sign * (*values)[b].integer();
      if (least <= most) stride = std::gcd(stride, number - least);
      least = std::min(least, number);
      most = std::max(most, number);
    }
    const auto form = [=](const Terms& terms) { return terms[a] + integer(sign) * terms[b]; };
    guesses.emplace_back([=](const Terms& terms) { return integer(least) <= form(terms); });
    guesses.emplace_back([=](const Terms& terms) { return form(terms) <= integer(most); });
    if (stride < 2) return;
    guesses.emplace_back([=](const Terms& terms) {
      return same(integer_operation(Op::FloorModulo, form(terms) - integer(least), integer(stride)), integer(0));
    });
  };
  for (size_t a = 0; a < state.size() && !seen.empty(); ++a) {
    for (size_t b = a; b < state.size() && (b == a || state.size() <= kMostPaired); ++b) {
      if (!is_small((*seen[0])[a]) || !is_small((*seen[0])[b])) continue;
      for (const int sign : a == b ? std::vector{0} : std::vector{-1, 1}) add(a, b, sign);
    }
  }
  return guesses;
}

Term choice(size_t step) { return input("action " + std::to_string(step), Sort::Int); }

}  // namespace

Explorer::Explorer(const System& system)
    : system_(system), state_(system.any_state("")), is_initial_(system.is_initial(state_)), known_(truth(true)) {
  for (const Action& action : system.actions) moves_.push_back(system.move(action, state_));
  List values;
  for (const Variable& each : system.variables) {
    const Term start = each.start ? system.value_in(*each.start, each.sort, state_).first : state_[0];
    if (start.is(Op::Constant)) values.push_back(start->value);
  }
  if (values.size() == state_.size()) {
    keys_.insert(to_json(values));
    states_.push_back({{nullptr, values}, 0, 0});
  } else if (!solve({{is_initial_}}, after(10)).is(smt::Answer::Kind::Satisfiable)) {
    throw contracts::Obstacle{system.properties.at(0).clause.place, "no state was found that satisfies every `init`"};
  }
}

Evaluator Explorer::evaluator(const List& values) const {
  Assignment assignment;
  for (size_t at = 0; at < values.size(); ++at) assignment[state_[at]->name] = values[at];
  return Evaluator(std::move(assignment));
}

void Explorer::explore(size_t most, Deadline deadline) try {
  for (; expanded_ < states_.size() && states_.size() < most && Time::now() < deadline; ++expanded_) {
    Evaluator evaluate = evaluator(states_[expanded_].visit.values);
    for (size_t at = 0; at < moves_.size(); ++at) {
      if (!evaluate.holds(moves_[at].is_enabled)) continue;
      List next = values_of(moves_[at].next, evaluate);
      if (keys_.insert(to_json(next)).second)
        states_.push_back({{&system_.actions[at], std::move(next)}, expanded_, states_[expanded_].depth + 1});
    }
  }
} catch (const TooLarge&) {
  return;
}

Reachability Explorer::among_seen(Term is_sought, size_t& searched) const {
  Reachability found;
  for (; searched < states_.size(); ++searched) {
    if (!evaluator(states_[searched].visit.values).holds(is_sought)) continue;
    for (size_t at = searched; found.trace.empty() || found.trace.back().action; at = states_[at].from)
      found.trace.push_back(states_[at].visit);
    std::ranges::reverse(found.trace);
    return found;
  }
  if (is_exhausted()) found.proof = "every state";
  if (expanded_ < states_.size()) found.depth = states_[expanded_].depth;
  return found;
}

bool Explorer::is_inductive(const Condition& is_sought, Deadline deadline) const {
  Terms entries;
  for (const Move& move : moves_) entries.push_back(move.is_enabled && is_sought(move.next));
  const Term now = is_sought(state_);
  return solve({{(is_initial_ && now) || (known_ && !now && any_of(entries))}}, deadline)
      .is(smt::Answer::Kind::Unsatisfiable);
}

// Keeps the guesses that every action keeps. They hold at the start, which is among the states that suggested them.
void Explorer::learn(Deadline deadline) {
  std::vector<const List*> seen;
  for (size_t at = 0; at < std::min(states_.size(), kFewStates); ++at) seen.push_back(&states_[at].visit.values);
  std::vector<Condition> guesses = guesses_about(state_, seen);
  const auto all_in = [&](const Terms& state) {
    Terms all;
    for (const Condition& guess : guesses) all.push_back(guess(state));
    return all_of(all);
  };
  while (!guesses.empty()) {
    Terms escapes;
    for (const Move& move : moves_) escapes.push_back(move.is_enabled && !all_in(move.next));
    const smt::Answer answer = solve({{known_, all_in(state_), any_of(escapes)}}, deadline);
    if (answer.is(smt::Answer::Kind::Unsatisfiable)) known_ = known_ && all_in(state_);
    if (!answer.is(smt::Answer::Kind::Satisfiable)) return;
    Evaluator evaluate(answer.model);
    const auto is_broken = [&](const Condition& guess) {
      return std::ranges::any_of(
          moves_, [&](const Move& move) { return evaluate.holds(move.is_enabled && !guess(move.next)); });
    };
    if (std::erase_if(guesses, is_broken) == 0) return;
  }
}

// Takes the actions that a model chose, so that a trace never rests on the solver.
Reachability Explorer::replayed(const Assignment& model, size_t steps, Term is_sought) const {
  Evaluator chosen(model);
  Reachability found{{{nullptr, values_of(system_.any_state("@0"), chosen)}}};
  bool is_real = evaluator(found.trace[0].values).holds(is_initial_);
  for (size_t step = 1; step <= steps && is_real; ++step) {
    const size_t at = chosen(choice(step)).integer();
    Evaluator evaluate = evaluator(found.trace.back().values);
    is_real = at < moves_.size() && evaluate.holds(moves_[at].is_enabled);
    if (is_real) found.trace.push_back({&system_.actions[at], values_of(moves_[at].next, evaluate)});
  }
  return is_real && evaluator(found.trace.back().values).holds(is_sought) ? found : Reachability();
}

// No trace of fewer than `depth` steps reaches one.
Reachability Explorer::unroll(const Condition& is_sought, size_t depth, Deadline deadline) const {
  Terms state = system_.any_state("@0"), facts = {system_.is_initial(state)};
  for (size_t steps = 0;; ++steps) {
    if (steps >= depth) {
      const smt::Answer answer = solve({{all_of(facts), is_sought(state)}}, deadline);
      if (answer.is(smt::Answer::Kind::Satisfiable)) return replayed(answer.model, steps, is_sought(state_));
      if (!answer.is(smt::Answer::Kind::Unsatisfiable)) return {.depth = std::max<size_t>(steps, 1) - 1};
    }
    if (Time::now() > deadline) return {.depth = std::max(steps, depth)};
    const Terms next = system_.any_state("@" + std::to_string(steps + 1));
    Terms ways;
    for (const Action& action : system_.actions) {
      const Move move = system_.move(action, state);
      Terms all = {move.is_enabled, same(choice(steps + 1), integer(std::ssize(ways)))};
      for (size_t at = 0; at < next.size(); ++at) all.push_back(same(next[at], move.next[at]));
      ways.push_back(all_of(all));
    }
    facts.push_back(any_of(ways));
    state = next;
  }
}

Reachability Explorer::reach(const Condition& is_sought, double seconds) {
  const Deadline deadline = after(seconds);
  const Term now = is_sought(state_);
  const auto is_settled = [](const Reachability& each) { return !each.trace.empty() || !each.proof.empty(); };
  size_t searched = 0;
  explore(kFewStates, deadline);
  Reachability found = among_seen(now, searched);
  if (!is_settled(found) && is_inductive(is_sought, after(seconds / 10))) found.proof = "induction";
  if (!is_settled(found) && !std::exchange(has_learned_, true)) {
    learn(after(seconds / 10));
    if (is_inductive(is_sought, after(seconds / 10))) found.proof = "an inferred invariant";
  }
  if (!is_settled(found)) {
    Transitions transitions{state_, is_initial_};
    for (const Move& move : moves_) transitions.steps.emplace_back(known_ && move.is_enabled, move.next);
    if (has_invariant_without(transitions, now, after(seconds / 4))) found.proof = "an inferred invariant";
  }
  const Deadline of_search = after(seconds / 3);
  for (size_t most = kFewStates * 4; !is_settled(found) && most < kManyStates * 4; most *= 4) {
    explore(std::min(most, kManyStates), of_search);
    found = among_seen(now, searched);
  }
  if (!is_settled(found)) found = unroll(is_sought, found.depth, deadline);
  if (!found.proof.empty()) known_ = known_ && !now;
  return found;
}

}  // namespace understudy::temporal
