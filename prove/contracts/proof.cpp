#include "prove/contracts/proof.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

using Time = std::chrono::steady_clock;

constexpr double kDefaultBudget = 20;
constexpr size_t kMostObstacles = 3;
constexpr int kShallow = 2, kSmall = 40;
constexpr size_t kSamples = 80, kSamplesOfSearch = 1200, kStride = 12, kMostSuspects = 10, kEnoughAllowed = 3;
constexpr const char* kTwoReadings =
    "; where this language and expressions differ, a condition must hold both ways: write Math.floor(a / b), "
    "Math.trunc(a / b), (a % b + b) % b or xs.at(-1), and compare a value in place of testing it";

bool is_impossible(const Answer& answer) { return answer.is(Answer::Kind::Unsatisfiable); }
bool has_model(const Answer& answer) {
  return answer.is(Answer::Kind::Satisfiable) || answer.is(Answer::Kind::Doubtful);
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
        attempt_(library, routine_, Mode::Prove),
        inputs_(parameters(attempt_, kLengths.high)) {}

  void run() {
    check_spelling(library_.sources, routine_);
    const Term is_allowed = Walker(attempt_, routine_, inputs_, truth(true)).precondition();
    Trials trials(library_, routine_);
    add_samples(trials);
    if (trials.allowed < kEnoughAllowed && !is_allowed.is_true()) add_allowed(trials, is_allowed);
    // Otherwise the solver goes first, while the program starts.
    if (trials.expects_violation && is_violated(trials, Time::now())) return;
    try {
      discharge(is_allowed);
    } catch (const TooLarge& problem) {
      outcome_.obstacles.push_back({place(), problem.what()});
    } catch (const Obstacle& obstacle) {
      outcome_.obstacles.push_back(obstacle);
    }
    if (is_violated(trials, outcome_.obstacles.empty() ? Time::now() : within(0.1))) return;
    outcome_.runs = trials.agreed;
    if (!outcome_.obstacles.empty()) refute();
    if (outcome_.holds()) try_overflow(is_allowed);
    if (outcome_.holds()) add_assumptions(trials);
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
      made.push_back(unknown(attempt.theory, type, fresh_signature("argument"),
                             {.is_finite = routine_.language->real.wire == ir::Wire::Number, .longest = longest}));
    return made;
  }

  static std::optional<Values> input_in(const Answer& answer, const Values& parameters) try {
    if (!has_model(answer)) return std::nullopt;
    Evaluator evaluate(answer.model);
    Values made;
    for (const Symbolic& each : parameters) made.push_back(settled(each, evaluate));
    return made;
  } catch (const TooLarge&) {
    return std::nullopt;
  }

  void add_samples(Trials& trials) {
    Sampler sampler(routine_, options_.seed);
    for (size_t count = 0; count < kSamples && !trials.is_full(); ++count) {
      if (const std::optional<Values> made = sampler.next(inputs_)) trials.add(*made);
    }
  }

  void add_allowed(Trials& trials, Term is_allowed) {
    const Answer answer = attempt_.theory.decide({is_allowed}, within(0.1));
    const std::vector<Clause>& clauses = routine_.contract->preconditions;
    if (is_impossible(answer))
      malformed(clauses.empty() ? place() : clauses[0].place,
                "no input satisfies the `requires` of " + definition_.name);
    if (const std::optional<Values> found = input_in(answer, inputs_)) trials.add(*found);
    // A model may break a quantifier where it was not looked at, but not in a list that is spelled out.
    for (const long double longest : {4, kSmall}) {
      if (trials.may_be_allowed) return;
      Attempt attempt(library_, routine_, Mode::Search);
      const Values inputs = parameters(attempt, longest);
      const Term holds = Walker(attempt, routine_, inputs, truth(true)).precondition();
      if (const auto found = input_in(attempt.theory.decide({holds}, within(0.1)), inputs)) trials.add(*found);
    }
  }

  bool is_violated(Trials& trials, Deadline deadline) {
    outcome_.violation = trials.run(definition_, stand_, deadline);
    return outcome_.violation.has_value();
  }

  void add_assumptions(const Trials& trials) {
    if (!trials.may_be_allowed)
      throw Obstacle{place(), "no input was found that satisfies the `requires`, so a proof may mean nothing"};
    if (trials.agreed == 0 && !trials.left_code)
      throw Obstacle{place(), "no run could be compared with the translation"};
    if (trials.agreed == 0) {
      outcome_.assumptions.insert("The translation of `" + definition_.name +
                                  "` was not checked by running it, as each run met something that is trusted.");
    }
    if (std::ranges::count(routine_.function->changes, true) > 0)
      outcome_.assumptions.insert("No two arguments of `" + definition_.name + "`, or parts of them, are one object.");
    const Theory& theory = attempt_.theory;
    if (!has_fixed_types(*routine_.language) && theory.has_unknown_objects &&
        (theory.lists_fields || routine_.lists_fields))
      outcome_.assumptions.insert("An object has just the fields that its type declares.");
    if (routine_.leaves_out_null)
      outcome_.assumptions.insert("No argument of `" + definition_.name + "` is null, or holds null.");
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
      const Answer answer = attempt_.theory.decide({all_of(on), any_of(failures)}, deadline, kShallow, failures);
      if (is_impossible(answer)) invariants_ = all_of(on);
      if (!has_model(answer) || !std::ranges::count(answer.held, true)) return;
      std::vector<Guess> left;
      for (size_t at = 0; at < kept.size(); ++at) {
        if (!answer.held[at]) left.push_back(kept[at]);
      }
      kept = std::move(left);
    }
  }

  Term are_small() const {
    Terms all;
    for (const Symbolic& each : inputs_) {
      if (const Term size = size_of(each); size.exists()) all.push_back(lies_in(size, {-kSmall, kSmall}));
    }
    return all_of(all);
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
      Answer answer = ask(each.fails, std::min(deadline, within(0.25)));
      if (is_impossible(answer)) continue;
      if (Answer small = has_model(answer) ? ask(each.fails && are_small(), within(0.03)) : answer; has_model(small))
        answer = std::move(small);
      if (const std::optional<Values> found = input_in(answer, inputs_)) suspects_.push_back(*found);
      std::string why =
          has_model(answer) ? state_text(each, answer) : "; the solver ran out of time, which --budget sets";
      if (attempt_.theory.has_two_readings) why += kTwoReadings;
      outcome_.obstacles.push_back(
          {each.place, each.rule == "untranslated" ? each.failure : "cannot rule out that " + each.failure + why});
    }
    if (outcome_.obstacles.empty()) conclude(walker);
    outcome_.obligations = std::max<size_t>(obligations.size(), 1);
    outcome_.assumptions = attempt_.assumptions;
    outcome_.relied_on = attempt_.relied_on;
  }

  // `P ==> Q` says nothing where `P` cannot hold.
  void warn_of_idle_clauses(const Walker& walker) {
    for (const Clause& clause : routine_.contract->postconditions) {
      if (clause.syntax.form != Syntax::Form::Binary || clause.syntax.op != Syntax::Operator::Implies) continue;
      Clause& premise = premises_.emplace_back(clause);
      premise.syntax = clause.syntax.operands[0];
      if (premise.names_result() != clause.names_result() && std::ranges::count(routine_.function->changes, true))
        continue;
      const Term applies = walker.returns() && walker.postcondition(premise, walker.result(), walker.finals());
      if (is_impossible(ask(applies, within(0.01), kShallow)))
        outcome_.warnings.push_back({clause.place, clause.quoted() + " says nothing, as its left side never holds"});
    }
  }

  // One who bounds every argument does not expect an overflow. So there it is looked for, and not just assumed away.
  void try_overflow(Term is_allowed) {
    if (attempt_.overflows.empty() || routine_.has_loops || routine_.is_recursive() || is_allowed.is_true()) return;
    Terms are_huge;
    for (const Symbolic& each : inputs_) {
      if (ir::is_reference(type_of(each))) return;
      are_huge.push_back(where(each, [](const Case& one) {
        return one.is(ir::Sort::Int) ? !lies_in(one.scalar, {-0x1p52L, 0x1p52L}) : truth(false);
      }));
    }
    if (!is_impossible(ask(is_allowed && any_of(are_huge), within(0.01), kShallow))) return;
    const Answer answer = ask(any_of(attempt_.overflows), within(0.02), kShallow);
    const std::optional<Values> found = input_in(answer, inputs_);
    if (!found || !answer.is(Answer::Kind::Satisfiable)) return;
    suspects_ = {*found};
    if (!try_suspects())
      outcome_.warnings.push_back(
          {place(), "the `requires` lets an integer leave ±2^53, where the proof does not hold"});
  }

  void conclude(const Walker& walker) {
    if (is_impossible(ask(walker.returns(), within(0.02), kShallow))) {
      throw Obstacle{place(), "no call returns, with all that is assumed and with whole numbers within ±2^53"};
    }
    warn_of_idle_clauses(walker);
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

  bool try_suspects() {
    Trials trials(library_, routine_);
    for (const Values& each : std::exchange(suspects_, {})) trials.add(each);
    return is_violated(trials, within(0.1));
  }

  // Follows short runs exactly, for an input that fails. Where rounding decides, chance finds one before the solver.
  bool search(long double longest) try {
    Attempt attempt(library_, routine_, Mode::Search);
    const Values inputs = parameters(attempt, longest);
    Walker walker(attempt, routine_, inputs, Walker(attempt, routine_, inputs, truth(true)).precondition());
    walker.walk();
    walker.conclude();
    Terms failures, gaps;
    for (const Obligation& each : attempt.obligations)
      (each.rule == "untranslated" ? gaps : failures).push_back(each.fails);
    const Term fails = any_of(failures);
    Sampler sampler(routine_, options_.seed + 1);
    const Deadline deadline = within(0.02);
    for (size_t count = 0; count < kSamplesOfSearch && suspects_.size() < kMostSuspects && Time::now() < deadline;
         ++count) {
      if (const std::optional<Values> made = sampler.next(inputs, fails)) suspects_.push_back(*made);
    }
    if (try_suspects()) return true;
    for (const Term each : {fails, any_of(gaps)}) {
      if (const auto found = input_in(attempt.theory.decide({each}, within(0.15), 3), inputs))
        suspects_.push_back(*found);
    }
    return try_suspects();
  } catch (const TooLarge&) {
    return false;
  }

  // The inputs that the proof could not rule out are seldom small, so they do not go first.
  void refute() {
    std::vector<Values> unproved = std::exchange(suspects_, {});
    if (search(2)) return;
    suspects_ = std::move(unproved);
    if (try_suspects() || search(5)) return;
    // Long runs are beyond those searches.
    Sampler sampler(routine_, options_.seed);
    Trials trials(library_, routine_);
    const Deadline deadline = within(0.05);
    for (size_t count = 0; count < kSamplesOfSearch && !trials.is_full() && Time::now() < deadline; ++count) {
      const auto made = sampler.next(inputs_, truth(count > kSamples && count % kStride == 0));
      if (made) trials.add(*made);
    }
    is_violated(trials, within(0.1));
  }

  Library& library_;
  const ir::Definition& definition_;
  const Routine& routine_;
  Stand& stand_;
  const CheckOptions& options_;
  Outcome& outcome_;
  std::deque<Clause> premises_;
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
