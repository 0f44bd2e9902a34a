// Statements, apart from loops and calls.
#include "prove/contracts/walker.hpp"

#include <algorithm>

namespace understudy::contracts {

using namespace smt;
using ir::Statement;

namespace {

constexpr size_t kMaxSteps = 1'000'000, kMaxStepsOfRun = 60'000;

std::string at_place(const ir::Place& place, const std::string& text) { return place.text() + ": " + text; }

Term length_of(Term text) {
  return text.is(Op::Concat) ? length_of(text[0]) + length_of(text[1]) : string_operation(Op::Length, {text});
}

}  // namespace

void State::merge(const State& other) {
  if (other.reach.is_false()) return;
  if (reach.is_false()) {
    *this = other;
    return;
  }
  // What the two paths share says nothing about which was taken.
  Term is_own = reach, either = reach || other.reach;
  for (size_t at = 0; at < 4 && reach.is(Op::And) && other.reach.is(Op::And); ++at) {
    if (reach[at / 2] != other.reach[at % 2]) continue;
    is_own = reach[1 - at / 2];
    either = reach[at / 2] && (is_own || other.reach[1 - at % 2]);
  }
  for (size_t at = 0; at < slots.size(); ++at) {
    Slot& own = slots[at];
    const Slot& theirs = other.slots[at];
    if (own.value == theirs.value && own.is_set == theirs.is_set) continue;
    own.is_set = pick(is_own, own.value ? own.is_set : truth(false), theirs.value ? theirs.is_set : truth(false));
    if (own.value && theirs.value) own.value = std::make_shared<Symbolic>(pick(is_own, *own.value, *theirs.value));
    if (!own.value) own.value = theirs.value;
  }
  reach = either;
}

void State::set(ir::Var variable, Symbolic value) {
  slots[variable] = {std::make_shared<Symbolic>(std::move(value)), truth(true)};
}

Walker::Walker(Attempt& attempt, const Routine& routine, Values arguments, Term reach)
    : attempt_(&attempt), routine_(&routine), arguments_(std::move(arguments)), failed_(truth(false)) {
  // The last slot is the result's.
  state_ = {reach, std::vector<Slot>(routine.function->variables.size() + routine.ghosts.size() + 1)};
  returned_.reach = truth(false);
  for (size_t at = 0; at < arguments_.size(); ++at) state_.set(static_cast<ir::Var>(at), arguments_[at]);
}

Symbolic Walker::result() const { return returns().is_false() ? Symbolic() : *returned_.slots.back().value; }

Values Walker::finals() const {
  Values found = arguments_;
  for (size_t at = 0; at < found.size(); ++at) {
    if (routine_->function->changes[at] && !returns().is_false()) found[at] = *returned_.slots[at].value;
  }
  return found;
}

void Walker::require(Term holds, const ir::Place& place, std::string rule, std::string failure) {
  const Term fails = state_.reach && !holds;
  if (is_quiet_) {
    failed_ = failed_ || fails;
  } else if (!fails.is_false()) {
    attempt_->obligations.push_back({fails, place, std::move(rule), std::move(failure), last_head_});
  }
  if (attempt_->mode != Mode::Run || is_quiet_) state_.reach = state_.reach && holds;
}

void Walker::require(const Clause& clause, const Vocabulary& words, const std::string& when) {
  if (!state_.reach.is_false())
    require(truth_of(clause, words), clause.place, clause.rule, clause.quoted() + " is false" + when);
}

void Walker::give_up(const ir::Place& place, const std::string& what, Term unless) {
  has_gap_ |= !(state_.reach && !unless).is_false();
  require(unless, place, "untranslated", what);
  state_.reach = state_.reach && unless;
}

void Walker::trust(Term holds) {
  attempt_->left_code |= !holds.is_true() && !is_quiet_;
  state_.reach = state_.reach && (attempt_->mode == Mode::Run && !is_quiet_ ? truth(holds.is_true()) : holds);
}

Symbolic Walker::value(const ir::Expr& expression, const ir::Place& place) {
  try {
    Computed computed = compute(theory(), expression, state_.slots, is_exact_);
    // The front end sets its own variables before it reads them.
    const bool is_named =
        expression->op == ir::Op::Variable && !routine_->function->variables[expression->variable].name.empty();
    if (is_named) give_up(place, "reading a variable that is not set cannot be translated", computed.is_set);
    if (!is_quiet_ && !computed.in_range.is_true()) attempt_->overflows.push_back(state_.reach && !computed.in_range);
    trust(computed.in_range);
    if (computed.value.cases.empty()) give_up(place, "a value here cannot be translated");
    return std::move(computed.value);
  } catch (const ir::Unsupported& problem) {
    give_up(place, problem.what + " cannot be translated");
    return {};
  }
}

void Walker::branch(const Statement& statement) {
  const Term condition = scalar_of(value(statement.values[0], statement.place), ir::Sort::Bool);
  if (condition.is(Op::Constant)) return run(condition.is_true() ? statement.body : statement.otherwise);
  if (!frames_.empty() && !frames_.back().test.exists()) frames_.back().test = condition;
  State other{state_.reach && !condition, state_.slots};
  state_.reach = state_.reach && condition;
  run(statement.body);
  std::swap(state_, other);
  run(statement.otherwise);
  state_.merge(other);
}

void Walker::arrive(ir::Label label) {
  if (const auto waiting = leaving_.extract(label)) state_.merge(waiting.mapped());
}

void Walker::catch_errors(const Statement& statement) {
  std::vector<Raised> outer = std::exchange(raised_, {});
  const bool was_caught = std::exchange(is_caught_, true);
  run(statement.body);
  is_caught_ = was_caught;
  State caught{truth(false)};
  for (Raised& each : std::exchange(raised_, std::move(outer))) {
    each.state.set(statement.variables[0], each.type);
    each.state.set(statement.variables[1], each.message);
    caught.merge(each.state);
  }
  if (caught.reach.is_false()) return;
  std::swap(state_, caught);
  run(statement.otherwise);
  state_.merge(caught);
}

void Walker::event(const Statement& statement) {
  const ir::Callee& callee = statement.callee;
  const ir::Type& declared = routine_->function->variables[statement.variables[0]].type;
  const bool prints = callee.target.empty() && callee.operation != "havoc";
  bool shares = false;
  for (const ir::Expr& each : statement.values) shares |= ir::is_reference(each.type());
  if (!callee.target.empty() && !routine_->contract->is_extern) {
    if (shares)
      return give_up(statement.place,
                     "`" + callee.operation + "` has no body and no contract, and may change its argument");
    attempt_->assumptions.insert("`" + callee.operation +
                                 "`, which has no body, returns some value of its type and throws nothing.");
  }
  if (!prints && attempt_->mode == Mode::Run) is_quiet_ ? give_up(statement.place, "") : trust(truth(false));
  const bool is_real = routine_->contract->has_type("\\result", "real");
  state_.set(statement.variables[0],
             unknown(theory(), is_real ? declared : with_whole_numbers(declared), fresh_signature("answer")));
}

void Walker::note(const Statement& statement) {
  if (!statement.text.empty()) return require(truth(false), statement.place, "hazard", statement.text);
  // A body without braces has its comments more than once.
  if (statement.comments[0].text.data() == std::exchange(last_note_, statement.comments[0].text.data())) return;
  for (const Step* step : routine_->steps_at(statement)) {
    if (state_.reach.is_false()) return;
    if (step->name == "assert" && !is_exact_) require(*step->clause, vocabulary(statement.scope));
    if (step->name == "ghost" && statement.scope.contains(step->ghost))
      malformed(step->place, "`" + step->ghost + "` is a variable of the program; give the ghost another name");
    if (step->name == "ghost" && !is_exact_)
      state_.set(routine_->ghosts.at(step->ghost), value_of(*step->clause, vocabulary(statement.scope)));
    if (!is_among(step->name, {"assume", "havoc", "skip"})) continue;
    const std::string what = step->clause           ? step->clause->quoted() + " is trusted."
                             : step->name == "skip" ? "`skip` leaves a statement out."
                                                    : "`havoc` stands for a statement that only assigns a value.";
    attempt_->assumptions.insert(at_place(step->place, what));
    if (step->clause && !is_exact_) trust(truth_of(*step->clause, vocabulary(statement.scope)));
    if (step->name == "skip" && attempt_->mode == Mode::Run) trust(truth(false));
  }
}

void Walker::perform(const Statement& statement) {
  using enum Statement::Kind;
  if (statement.kind != Note) last_note_ = nullptr;
  switch (statement.kind) {
    case Assign:
      if (!statement.values.empty())
        return state_.set(statement.variables[0], value(statement.values[0], statement.place));
      state_.slots[statement.variables[0]] = {};
      return;
    case If: return branch(statement);
    case Labelled: run(statement.body); return arrive(statement.label);
    case Loop: return loop(statement);
    case Leave: leaving_.try_emplace(statement.label, State{truth(false)}).first->second.merge(state_); break;
    case Return:
      state_.set(static_cast<ir::Var>(state_.slots.size()) - 1, value(statement.values[0], statement.place));
      // Only the parameters and the result outlive the call.
      std::fill(state_.slots.begin() + std::ssize(arguments_), state_.slots.end() - 1, Slot());
      returned_.merge(state_);
      break;
    case Raise: {
      const Symbolic type = value(statement.values[0], statement.place),
                     message = value(statement.values[1], statement.place);
      raised_.push_back({state_, type, message, statement.place});
      break;
    }
    case Try: return catch_errors(statement);
    case Call: return call(statement);
    case Event: return event(statement);
    case Undefined:
      require(truth(false), statement.place, "hazard", "the behaviour is undefined: " + statement.text);
      return trust(truth(false));
    case Unsupported: return give_up(statement.place, statement.text + " cannot be translated");
    case Note: return note(statement);
  }
  state_.reach = truth(false);
}

void Walker::run(std::span<const Statement> block) {
  for (const Statement& statement : block) {
    if (state_.reach.is_false()) return;
    if (++attempt_->steps > (attempt_->mode == Mode::Run ? kMaxStepsOfRun : kMaxSteps))
      throw TooLarge("there are too many paths to follow");
    perform(statement);
  }
}

void Walker::walk() {
  const Term reach = state_.reach;
  run(routine_->function->body);
  for (const std::string& each : routine_->translation->assumptions) attempt_->assumptions.insert(each);
  if (is_quiet_ || attempt_->mode != Mode::Prove || routine_->contract->is_extern) return;
  for (const Step* step : routine_->misplaced) {
    attempt_->obligations.push_back(
        {reach, step->place, "untranslated", "this `" + step->name + "` stands where it cannot be checked"});
  }
}

void Walker::conclude() {
  for (const Raised& each : raised_) {
    state_.reach = each.state.reach;
    const Term type = scalar_of(each.type, ir::Sort::String);
    require(truth(false), each.place, "throw",
            (type.is(Op::Constant) ? type->value.string() : "an error") + " is thrown and not caught");
  }
  state_.reach = returns();
  for (const Clause& clause : routine_->contract->postconditions) {
    if (!state_.reach.is_false())
      require(postcondition(clause, result(), finals()), clause.place, clause.rule, clause.quoted() + " is false");
  }
}

Term decreases(const Symbolic& before, const Symbolic& after) {
  return where(before, [&](const Case& a) {
    return where(after, [&](const Case& b) {
      return a.is(ir::Sort::Int) && b.is(ir::Sort::Int)         ? integer(0) <= a.scalar && b.scalar < a.scalar
             : a.is(ir::Sort::Opaque) || b.is(ir::Sort::Opaque) ? fresh_truth()
                                                                : truth(false);
    });
  });
}

Term size_of(const Symbolic& value) {
  if (value.cases.size() != 1) return {};
  const Case& only = value.cases[0];
  if (const SequencePtr list = only.list ? only.list : entries_of(only)) return list->length;
  return only.is(ir::Sort::String) ? length_of(only.scalar) : only.is(ir::Sort::Int) ? only.scalar : Term();
}

}  // namespace understudy::contracts
