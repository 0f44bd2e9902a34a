// Executing statements that branch and jump.
#include "prove/smt/floats.hpp"
#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {

using smt::Op;
using smt::truth;

namespace {

constexpr size_t kMaxWork = 3'000'000;

// For each comparison in a condition, that its sides are equal or next to each other.
void add_borders(Term condition, Terms& borders) {
  if (condition.is(Op::Not) || condition.is(Op::And)) {
    for (const Term operand : condition->operands) {
      if (borders.size() < 8) add_borders(operand, borders);
    }
  } else if (condition.is(Op::Less) || condition.is(Op::LessEqual)) {
    borders.push_back(real_equal(condition[0], condition[1]));
    if (condition[0].is(smt::Sort::Int)) borders.push_back(same(condition[0] + smt::integer(1), condition[1]));
  }
}

}  // namespace

Executor::Executor(const ir::Translation& translation, const Execution& how)
    : how_(how), conventions_(how.conventions), first_variable_(kCounts + how.answers.size()), ambient_(truth(true)) {
  for (const ir::Function& function : translation.functions) {
    functions_.push_back(with_tail_calls_as_loop(function, functions_.size()));
  }
}

Behaviour Executor::run(const std::vector<Datum>& arguments) {
  path_.values.assign(first_variable_, literal(conventions_, ir::int_type(), 0));
  place_ = functions_[0].place;
  const auto [returned, raised] = invoke(0, arguments);
  behaviour_.returns = returned.guard.term();
  behaviour_.raises = raised.guard.term();
  const auto at = [](const Path& path, size_t slot) { return path.guard.is_dead() ? Datum() : path.values[slot]; };
  behaviour_.result = at(returned, kResult);
  behaviour_.error_type = at(raised, kResult);
  behaviour_.error_message = at(raised, kMessage);
  const auto in_the_end = [&](size_t slot) { return choose(behaviour_.raises, at(raised, slot), at(returned, slot)); };
  const Datum trace = in_the_end(kTrace);
  behaviour_.trace = trace.pieces().empty() ? smt::integer(0) : trace.pieces()[0].term;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (functions_[0].changes[index]) behaviour_.changed[index] = in_the_end(first_variable_ + index);
  }
  return std::move(behaviour_);
}

void Executor::run(const ir::Block& block) {
  for (const ir::Statement& statement : block) {
    if (path_.guard.is_dead()) return;
    if (++work_ > kMaxWork || (work_ % 1024 == 0 && std::chrono::steady_clock::now() > how_.deadline)) {
      throw smt::TooLarge("so large a formula");
    }
    run(statement);
  }
}

void Executor::run(const ir::Statement& statement) {
  using enum ir::Statement::Kind;
  place_ = statement.place;
  if (statement.kind == Call) return call(statement);
  if (statement.kind == Event) return event(statement);
  if (statement.kind == If) return branch(statement);
  const std::vector<Datum> given = values(statement.values);
  switch (statement.kind) {
    case Assign: variable(statement.variables[0]) = given.empty() ? unset() : given[0]; break;
    case Labelled:
    case Loop:
      statement.kind == Labelled ? run(statement.body) : how_.depth > 0 ? unroll(statement) : summarise(statement);
      rejoin(std::exchange(frame_.left[statement.label], {}));
      break;
    case Leave: jump(frame_.left[statement.label]); break;
    case Return:
    case Raise:
      path_.values[kResult] = given.front();
      path_.values[kMessage] = statement.kind == Raise ? given.back() : Datum();
      jump(statement.kind == Raise ? frame_.raised : frame_.returned);
      break;
    case Try: attempt(statement); break;
    case Undefined: stop(Stop::Kind::Undefined, truth(true), statement.text); break;
    case Unsupported: stop(Stop::Kind::Unsupported, truth(true), statement.text); break;
    default: break;
  }
}

void Executor::jump(std::vector<Path>& waiting) {
  waiting.push_back(path_);
  path_.guard.add(truth(false));
}

void Executor::rejoin(std::vector<Path> waiting) {
  if (waiting.empty()) return;
  const size_t slots = path_.values.size();
  waiting.push_back(std::move(path_));
  path_ = merge(std::move(waiting));
  path_.values.resize(slots);
}

void Executor::note_branch(Term condition, const void* where) {
  if (condition.is(Op::Constant) || times_noted_[where]++ >= 2) return;
  Terms cases = {condition, !condition};
  add_borders(condition, cases);
  for (const Term each : cases) behaviour_.branches.push_back(path_.guard.term() && ambient_ && each);
}

void Executor::branch(const ir::Statement& statement) {
  const Datum tested = values(statement.values)[0];
  if (tested.pieces().empty()) return stop(Stop::Kind::Unsupported, truth(true), "a condition that has no value");
  const Term condition = path_.guard.decide(tested.pieces()[0].term);
  if (condition.is(Op::Constant)) return run(condition.is_true() ? statement.body : statement.otherwise);
  note_branch(condition, &statement);
  std::vector<Path> sides = {path_};
  path_.guard.add(condition);
  run(statement.body);
  std::swap(path_, sides[0]);
  path_.guard.add(!condition);
  run(statement.otherwise);
  rejoin(std::move(sides));
}

void Executor::attempt(const ir::Statement& statement) {
  std::vector<Path> outer = std::exchange(frame_.raised, {});
  run(statement.body);
  Path caught = merge(std::exchange(frame_.raised, std::move(outer)));
  if (caught.guard.is_dead()) return;
  std::vector<Path> finished = {std::exchange(path_, std::move(caught))};
  variable(statement.variables[0]) = path_.values[kResult];
  variable(statement.variables[1]) = path_.values[kMessage];
  run(statement.otherwise);
  rejoin(std::move(finished));
}

void Executor::stop(Stop::Kind kind, Term condition, std::string text) {
  condition = ambient_ && path_.guard.decide(condition);
  const Term when = path_.guard.term() && condition;
  if (when.is_false()) return;
  behaviour_.steps.emplace_back(Stop{kind, when, place_, std::move(text)});
  if (kind != Stop::Kind::Excluded) path_.guard.add(!condition);
}

Behaviour execute(const ir::Translation& translation, const std::vector<Datum>& arguments, const Execution& how) {
  return Executor(translation, how).run(arguments);
}

std::vector<const Loop*> loops_in(const Steps& steps) {
  std::vector<const Loop*> loops;
  for (const auto& step : steps) {
    if (const auto* loop = std::get_if<std::shared_ptr<const Loop>>(&step)) loops.push_back(loop->get());
  }
  return loops;
}

std::vector<Stop> stops_in(const Steps& steps) {
  std::vector<Stop> stops;
  for (const auto& step : steps) {
    if (const Stop* stop = std::get_if<Stop>(&step)) stops.push_back(*stop);
  }
  for (const Loop* loop : loops_in(steps)) std::ranges::move(stops_in(loop->steps), std::back_inserter(stops));
  return stops;
}

Term stopped(const Steps& steps, Stop::Kind kind) {
  Terms conditions;
  for (const Stop& stop : stops_in(steps)) {
    if (stop.kind == kind) conditions.push_back(stop.when);
  }
  return any_of(conditions);
}

}  // namespace understudy::symbolic
