#include "prove/contracts/proof.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "sources/lexicon.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

using Time = std::chrono::steady_clock;

constexpr double kDefaultBudget = 20;
constexpr size_t kMostObstacles = 3;
constexpr int kShallow = 2;

bool is_impossible(const Answer& answer) { return answer.is(Answer::Kind::Unsatisfiable); }
bool has_model(const Answer& answer) {
  return answer.is(Answer::Kind::Satisfiable) || answer.is(Answer::Kind::Doubtful);
}

std::vector<Value> literals_in(const Routine& routine) {
  std::vector<Value> found;
  for (const understudy::Node node : routine.function->node.descendants()) {
    const std::optional<Value> number = node.children().empty() ? number_of(node) : std::nullopt;
    if (number && number->is(Kind::Int) && std::abs(number->integer()) <= 1000) found.push_back(*number);
    if (const auto text = node.kind().starts_with("string") ? text_of(node) : std::nullopt) found.emplace_back(*text);
  }
  return found;
}

class Proof {
 public:
  Proof(Library& library, const ir::Definition& definition, Stand& stand, const CheckOptions& options, Outcome& outcome)
      : library_(library),
        definition_(definition),
        routine_(library.translated(definition)),
        stand_(stand),
        options_(options),
        outcome_(outcome),
        attempt_(library, Mode::Prove),
        inputs_(parameters(attempt_, kLengths.high)) {}

  void run() {
    std::vector<Values> inputs = samples(inputs_, literals_in(routine_), options_.seed);
    const Term is_allowed = Walker(attempt_, routine_, inputs_, truth(true)).precondition();
    if (!is_allowed.is_true()) {
      const Answer answer = attempt_.theory.decide({is_allowed}, within(0.1), 3);
      const std::vector<Clause>& clauses = routine_.contract->preconditions;
      if (is_impossible(answer))
        malformed(clauses.empty() ? place() : clauses[0].place,
                  "no input satisfies the `requires` of " + definition_.name);
      add_input(inputs, answer, inputs_, inputs.size() / 2);
    }
    const Trials trials = try_inputs(inputs, Time::now());
    if (outcome_.violation) return;
    outcome_.runs = trials.agreed;
    try {
      discharge(is_allowed);
    } catch (const TooLarge& problem) {
      outcome_.obstacles.push_back({place(), problem.what()});
    } catch (const Obstacle& obstacle) {
      outcome_.obstacles.push_back(obstacle);
    }
    if (!outcome_.obstacles.empty()) refute(inputs);
    if (outcome_.holds() && trials.agreed == 0) {
      if (!trials.left_code) throw Obstacle{place(), "no run could be compared with the translation"};
      outcome_.assumptions.insert("The translation of `" + definition_.name +
                                  "` was not checked by running it, as each run met something that is trusted.");
    }
  }

 private:
  ir::Place place() const { return routine_.function->place; }

  // A share of the budget, from now.
  Deadline within(double share) const {
    return Time::now() + std::chrono::duration_cast<Time::duration>(
                             std::chrono::duration<double>(options_.budget.value_or(kDefaultBudget) * share));
  }

  Values parameters(Attempt& attempt, long double longest) const {
    Values made;
    for (const ir::Type& type : routine_.declared)
      made.push_back(
          unknown(attempt.theory, type, fresh_signature("argument"), {.is_finite = true, .longest = longest}));
    return made;
  }

  static void add_input(std::vector<Values>& inputs, const Answer& answer, const Values& parameters,
                        size_t position) try {
    if (!has_model(answer)) return;
    Evaluator evaluate(answer.model);
    Values made;
    for (const Symbolic& each : parameters) made.push_back(settled(each, evaluate));
    inputs.insert(inputs.begin() + static_cast<int64_t>(position), std::move(made));
  } catch (const TooLarge&) {
    return;
  }

  Trials try_inputs(const std::vector<Values>& inputs, Deadline deadline) {
    Trials trials = try_out(library_, routine_, definition_, stand_, inputs, deadline);
    outcome_.violation = trials.violation;
    if (trials.mismatch && !trials.violation) throw Obstacle{place(), *trials.mismatch};
    return trials;
  }

  Answer ask(Term fact, Deadline deadline, int depth = Theory::kDeepest) {
    return attempt_.theory.decide({fact, invariants_}, deadline, depth);
  }

  // Keeps the guesses that hold together, by dropping those that a model breaks until none is.
  void infer_invariants() {
    std::vector<Guess> kept = std::exchange(attempt_.guesses, {});
    for (const Deadline deadline = within(0.3); !kept.empty();) {
      Terms on, failures;
      for (const Guess& each : kept) {
        on.push_back(each.is_on);
        failures.push_back(each.fails);
      }
      const Answer answer = ask(all_of(on) && any_of(failures), deadline, kShallow);
      if (is_impossible(answer)) invariants_ = all_of(on);
      if (!has_model(answer)) return;
      Evaluator evaluate(answer.model);
      const auto is_broken = [&](const Guess& each) {
        try {
          return evaluate.holds(each.fails);
        } catch (const TooLarge&) {
          return true;
        }
      };
      if (std::erase_if(kept, is_broken) == 0) return;
    }
  }

  static std::string state_text(const Obligation& obligation, const Answer& answer) {
    std::vector<std::string> parts;
    Evaluator evaluate(answer.model);
    for (const auto& [name, value] : obligation.state) {
      try {
        parts.push_back(name + " = " + abridged(to_json(wire_form(settled(value, evaluate))), 60));
      } catch (const TooLarge&) {
        continue;
      }
    }
    return parts.empty() ? "" : "; the invariants are too weak to rule out " + joined(parts, ", ");
  }

  void discharge(Term is_allowed) {
    Walker walker(attempt_, routine_, inputs_, is_allowed);
    walker.walk();
    walker.conclude();
    const std::vector<Obligation> obligations = attempt_.obligations;
    Terms failures;
    for (const Obligation& each : obligations) failures.push_back(each.fails);
    const bool is_done = is_impossible(ask(any_of(failures), within(0.05), kShallow));
    if (!is_done) infer_invariants();
    const Deadline deadline = within(0.5);
    for (size_t at = 0; at < obligations.size() && !is_done && outcome_.obstacles.size() < kMostObstacles; ++at) {
      const Obligation& each = obligations[at];
      const Answer answer = ask(each.fails, std::min(deadline, within(0.25)));
      if (is_impossible(answer)) continue;
      add_input(suspects_, answer, inputs_, suspects_.size());
      const std::string why =
          has_model(answer) ? state_text(each, answer) : "; the solver ran out of time, which --budget sets";
      outcome_.obstacles.push_back(
          {each.place, each.rule == "untranslated" ? each.failure : "cannot rule out that " + each.failure + why});
    }
    if (outcome_.obstacles.empty()) conclude(walker.returns());
    outcome_.obligations = std::max<size_t>(obligations.size(), 1);
    outcome_.assumptions = attempt_.assumptions;
    outcome_.relied_on = attempt_.relied_on;
  }

  void conclude(Term returns) {
    if (is_impossible(ask(returns, within(0.02), kShallow))) {
      throw Obstacle{place(), "no call returns, with all that is assumed and with whole numbers within ±2^53"};
    }
    const auto is_met = [&](const Hope& hope) {
      return std::ranges::any_of(hope.failures,
                                 [&](Term fails) { return is_impossible(ask(fails, within(0.05), kShallow)); });
    };
    for (const Hope& hope : std::vector(attempt_.hopes)) {
      if (is_met(hope)) continue;
      const bool may_help = !attempt_.guesses.empty() && !hope.failures.empty();
      if (may_help) infer_invariants();
      if (!may_help || !is_met(hope)) attempt_.assumptions.insert(hope.assumption);
    }
  }

  // Follows short runs exactly, for an input that fails.
  void search(long double longest) try {
    Attempt attempt(library_, Mode::Search);
    const Values inputs = parameters(attempt, longest);
    Walker walker(attempt, routine_, inputs, Walker(attempt, routine_, inputs, truth(true)).precondition());
    walker.walk();
    walker.conclude();
    Terms failures, gaps;
    for (const Obligation& each : attempt.obligations)
      (each.rule == "untranslated" ? gaps : failures).push_back(each.fails);
    for (const Terms& each : {gaps, failures})
      add_input(suspects_, attempt.theory.decide({any_of(each)}, within(0.15), 3), inputs, 0);
  } catch (const TooLarge&) {
    return;
  }

  void refute(const std::vector<Values>& samples) {
    for (const int longest : {0, 2, 5}) {
      if (longest > 0) search(longest);
      if (longest == 2) suspects_.insert(suspects_.end(), samples.begin(), samples.end());
      try_inputs(std::exchange(suspects_, {}), within(0.1));
      if (outcome_.violation) return;
    }
  }

  Library& library_;
  const ir::Definition& definition_;
  const Routine& routine_;
  Stand& stand_;
  const CheckOptions& options_;
  Outcome& outcome_;
  Attempt attempt_;
  Values inputs_;
  Term invariants_ = truth(true);
  std::vector<Values> suspects_;
};

}  // namespace

Outcome prove(Library& library, const ir::Definition& definition, Stand& stand, const CheckOptions& options) {
  const Pool pool;
  Outcome outcome;
  try {
    if (const std::optional<Obstacle>& obstacle = library.contract(definition.node).obstacle) throw Obstacle(*obstacle);
    Proof(library, definition, stand, options, outcome).run();
  } catch (const Obstacle& obstacle) {
    if (outcome.obstacles.empty() || outcome.obstacles.back().message != obstacle.message)
      outcome.obstacles.push_back(obstacle);
  } catch (const TooLarge& problem) {
    outcome.obstacles.push_back({library.sources.place_of(definition.node), problem.what()});
  }
  if (outcome.violation) outcome.obstacles.clear();
  return outcome;
}

}  // namespace understudy::contracts
