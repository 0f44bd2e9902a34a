// Loops: unrolled, or by induction.
#include <algorithm>

#include "prove/contracts/induction.hpp"

namespace understudy::contracts {

using namespace smt;
using ir::Statement;

namespace {

constexpr int kPassesOfSearch = 6, kWidenings = 8;

bool tests_last(const Statement& loop) {
  const Statement* last = loop.body.empty() ? nullptr : &loop.body.back();
  return last && last->kind == Statement::Kind::If && last->body.empty() && last->otherwise.size() == 1 &&
         last->otherwise[0].kind == Statement::Kind::Leave && last->otherwise[0].label == loop.label;
}

}  // namespace

std::vector<const Clause*> Walker::clauses_of(const Statement& loop, std::string_view rule) const {
  std::vector<const Clause*> found;
  const auto steps = routine_->loop_steps.find(&loop);
  if (is_quiet_ || steps == routine_->loop_steps.end()) return found;
  for (const Step* step : steps->second) {
    if (step->clause && step->name.ends_with(rule)) found.push_back(&*step->clause);
  }
  return found;
}

void Walker::require_invariants(const Statement& loop, const std::string& when) {
  for (const Clause* clause : clauses_of(loop, "invariant")) {
    if (!state_.reach.is_false()) require(*clause, vocabulary(loop.scope), when);
  }
}

// Invariants hold before each test. So where that comes last, a pass starts there, and the body runs once beforehand.
size_t Walker::start_of_test(const Statement& loop) const {
  if (!tests_last(loop) || loop.body[0].kind != Statement::Kind::Labelled) return 0;
  return routine_->loop_steps.contains(&loop) ? 1 : 0;
}

void Walker::run_body(const Statement& loop) {
  run(std::span(loop.body).subspan(start_of_test(loop)));
  run(std::span(loop.body).first(start_of_test(loop)));
}

void Walker::run_pass(const Statement& loop) {
  const std::vector<const Clause*> measures = clauses_of(loop, "decreases");
  Values before;
  for (const Clause* measure : measures) before.push_back(value_of(*measure, vocabulary(loop.scope)));
  run_body(loop);
  require_invariants(loop, " after a pass");
  for (size_t at = 0; at < measures.size() && !state_.reach.is_false(); ++at) {
    require(decreases(before[at], value_of(*measures[at], vocabulary(loop.scope))), measures[at]->place, "decreases",
            measures[at]->quoted() + " is negative or does not shrink in a pass");
  }
}

// Whether it runs over a list that can have only a few items.
bool Walker::is_short(const Statement& loop) const {
  const auto test = std::ranges::find(loop.body, Statement::Kind::If, &Statement::kind);
  const Term start = frames_.back().start;
  if (!start.exists() || !start.is(Op::Constant) || test == loop.body.end() || test->values[0]->op != ir::Op::Less)
    return false;
  if (routine_->loop_steps.contains(&loop)) return false;
  const Computed end = compute(theory(), test->values[0]->operands[1], state_.slots, is_exact_);
  return end.is_set.is_true() && size_of(end.value).exists() &&
         (size_of(end.value) - start)->range.high < kPassesOfSearch;
}

void Walker::unroll(const Statement& loop) {
  for (int passes = 0; !state_.reach.is_false() && passes < kPassesOfSearch; passes += !state_.reach.is_true()) {
    if (loop.body.empty()) throw TooLarge("a loop never ends");
    run_pass(loop);
  }
  if (state_.reach.is_false()) return;
  if (attempt_->mode == Mode::Prove) throw TooLarge("a loop takes more passes than its list has items");
  trust(truth(false));
}

void Walker::loop(const Statement& statement) {
  run(std::span(statement.body).first(start_of_test(statement)));
  const ir::Var counter = routine_->counter_of(statement);
  frames_.push_back({&statement, counter < 0 ? Term() : scalar_of(*state_.slots[counter].value, ir::Sort::Int)});
  require_invariants(statement, " when the loop starts");
  if (attempt_->mode != Mode::Prove || is_short(statement)) {
    unroll(statement);
  } else if (!state_.reach.is_false()) {
    *this = Induction(*this, statement).prove();
  }
  state_.reach = truth(false);
  arrive(statement.label);
  for (const Clause* clause : clauses_of(statement, "done_with")) {
    if (!state_.reach.is_false()) require(*clause, vocabulary(statement.scope), " when the loop ends");
  }
  frames_.pop_back();
}

Induction::Induction(const Walker& entry, const Statement& loop)
    : entry_(entry), loop_(&loop), written_(entry.routine_->written_by(loop)), first_term_(fresh_truth()->id) {
  for (const ir::Var variable : written_) {
    const Slot& slot = entry.state_.slots[variable];
    types_[variable] =
        ir::join(slot.value ? type_of(*slot.value) : ir::Type(), entry.attempt_->loop_types[{loop_, variable}]);
  }
}

State Induction::any_state() const {
  State state = entry_.state_;
  const size_t variables = entry_.routine_->function->variables.size();
  for (const auto& [variable, type] : types_) {
    if (type.is(ir::Sort::Never)) continue;
    const Term was_set = state.slots[variable].value ? state.slots[variable].is_set : truth(false);
    const bool is_exact = entry_.is_exact_ || static_cast<size_t>(variable) >= variables;
    state.set(variable, unknown(entry_.theory(), type, fresh_signature("variable"), {.is_exact = is_exact}));
    if (!was_set.is_true()) state.slots[variable].is_set = was_set || fresh_truth();
  }
  return state;
}

// Whether a variable came to have a shape that the pass did not allow for.
bool Induction::widen(const State& after) {
  bool grew = false;
  for (auto& [variable, type] : types_) {
    if (after.reach.is_false() || !after.slots[variable].value) continue;
    const ir::Type wider = ir::join(type, type_of(*after.slots[variable].value));
    if (wider == type) continue;
    entry_.attempt_->loop_types[{loop_, variable}] = type = wider;
    grew = true;
  }
  return grew;
}

Walker Induction::prove() {
  Attempt& attempt = *entry_.attempt_;
  const size_t obligations = attempt.obligations.size(), guesses = attempt.guesses.size(), hopes = attempt.hopes.size();
  for (int round = 0; round < kWidenings; ++round) {
    Walker walker = entry_;
    const Term is_summarised = fresh_truth();
    walker.state_ = before_ = any_state();
    walker.state_.reach = walker.state_.reach && is_summarised;
    for (const Clause* clause : walker.clauses_of(*loop_, "invariant"))
      walker.trust(truth_of(*clause, walker.vocabulary(loop_->scope)));
    for (const auto& [name, variable] : loop_->scope) {
      if (types_.contains(variable) && before_.slots[variable].value && before_.slots[variable].is_set.is_true())
        walker.last_head_[name] = *before_.slots[variable].value;
    }
    walker.run_pass(*loop_);
    after_ = walker.state_;
    if (!widen(after_)) {
      if (!attempt.is_typing)
        attempt.theory.define(is_summarised, implies(is_summarised, summary(walker.frames_.back().test)));
      return walker;
    }
    attempt.obligations.resize(obligations);
    attempt.guesses.resize(guesses);
    attempt.hopes.resize(hopes);
  }
  throw TooLarge("the type of a variable keeps growing");
}

}  // namespace understudy::contracts
