// Executing calls: of translated functions, in line, and of unknown ones, as events.
#include <fmt/core.h>

#include <algorithm>

#include "bundles/text.hpp"
#include "prove/smt/floats.hpp"
#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {
namespace {

constexpr size_t kMaxStack = 150;
constexpr int kMaxItemsTraced = 32;

// A solver knows nothing of "mix", so two traces are equal for it only if they were built from equal parts.
Term mixed(Term trace, const std::string& label, Terms parts = {}) {
  parts.insert(parts.begin(), trace);
  return apply("exact.mix " + label, smt::Sort::Int, std::move(parts), {0, 0x1p62L});
}

Term mixed(Term trace, const Datum& datum);

Term mixed(Term trace, const Piece& piece) {
  const ir::Type& shape = *piece.shape;
  const std::string label =
      fmt::format("{} {} {} {}", int(shape.sort), int(shape.wire), shape.name, joined(shape.fields, ","));
  if (piece.is(ir::Sort::List) && piece.term->range.high > kMaxItemsTraced) {
    throw smt::TooLarge("passing a list of unknown length to an unknown call");
  }
  const Terms parts = !piece.term.exists()               ? Terms()
                      : piece.term.is(smt::Op::Fraction) ? piece.term->operands
                                                         : Terms{piece.term};
  trace = mixed(trace, label, parts);
  for (const Datum& field : piece.fields) trace = mixed(trace, field);
  for (int at = 0; piece.items && at < piece.term->range.high; ++at) {
    trace = pick(smt::integer(at) < piece.term, mixed(trace, piece.items(smt::integer(at))), trace);
  }
  return trace;
}

Term mixed(Term trace, const Datum& datum) {
  Term result = trace;
  for (const Piece& piece : datum.pieces()) result = pick(piece.when, mixed(trace, piece), result);
  return result;
}

}  // namespace

Executor::Ending Executor::enter(size_t function, const std::vector<Datum>& arguments) {
  Path outer = path_;
  Frame frame = std::exchange(frame_, {&functions_[function]});
  path_.values.resize(first_variable_);
  path_.values.insert(path_.values.end(), arguments.begin(), arguments.end());
  for (size_t at = arguments.size(); at < functions_[function].variables.size(); ++at) {
    path_.values.push_back(functions_[function].variables[at].name.empty() ? Datum() : unset());
  }
  stack_.emplace_back(function, path_.guard.size());
  run(functions_[function].body);
  stack_.pop_back();
  for (std::vector<Path>* paths : {&frame_.returned, &frame_.raised}) {
    for (Path& path : *paths) path.values.resize(first_variable_ + arguments.size());
  }
  Ending ending{merge(std::move(frame_.returned)), merge(std::move(frame_.raised))};
  frame_ = std::move(frame);
  path_ = std::move(outer);
  return ending;
}

Executor::Ending Executor::invoke(size_t function, const std::vector<Datum>& arguments) {
  if (how_.depth == 0)
    return is_recursive(function) ? summarised_call(function, arguments) : enter(function, arguments);
  // Only a level that the inputs might have avoided counts towards the depth.
  std::set<size_t> levels;
  for (const auto& [running, guards] : stack_) {
    if (running == function) levels.insert(guards);
  }
  if (std::ssize(levels) <= how_.depth && stack_.size() < kMaxStack) return enter(function, arguments);
  stop(Stop::Kind::Cut, smt::truth(true), "recursion");
  return {merge({}), merge({})};
}

void Executor::call(const ir::Statement& statement) {
  const std::vector<Datum> arguments = values(statement.values);
  if (path_.guard.is_dead()) return;
  const auto [returned, raised] = invoke(statement.function, arguments);
  const std::vector<Datum> own = path_.values;
  const auto resume = [&](const Path& ended) {
    path_ = {ended.guard, own};
    if (ended.guard.is_dead()) return;
    std::copy_n(ended.values.begin(), first_variable_, path_.values.begin());
    for (size_t at = 1; at < statement.variables.size(); ++at) {
      if (statement.variables[at] >= 0) variable(statement.variables[at]) = ended.values[first_variable_ + at - 1];
    }
  };
  resume(raised);
  if (!path_.guard.is_dead()) jump(frame_.raised);
  resume(returned);
  variable(statement.variables[0]) = std::exchange(path_.values[kResult], {});
}

void Executor::event(const ir::Statement& statement) {
  const std::vector<Datum> arguments = values(statement.values);
  if (!summaries_.empty()) stop(Stop::Kind::Unsupported, smt::truth(true), "an unknown call within recursion");
  if (path_.guard.is_dead()) return;
  const auto set = [&](size_t slot, Term term) {
    path_.values[slot] = scalar(path_.values[slot].pieces()[0].shape, term);
  };
  if (const std::string name = how_.traced_as(statement.callee); !name.empty()) {
    try {
      Term trace = mixed(path_.values[kTrace].pieces()[0].term, "call " + name);
      for (const Datum& argument : arguments) trace = mixed(trace, argument);
      set(kTrace, trace);
    } catch (const smt::TooLarge& problem) {
      return stop(Stop::Kind::Unsupported, smt::truth(true), problem.what());
    }
  }
  behaviour_.steps.emplace_back(Event{path_.guard.term(), statement.callee, arguments});
  const ir::Type& type = frame_.function->variables[statement.variables[0]].type;
  Datum& result = variable(statement.variables[0]);
  if (const auto answers = how_.answers.find(statement.callee.name()); answers != how_.answers.end()) {
    const size_t slot = kCounts + std::distance(how_.answers.begin(), answers);
    const Term count = path_.values[slot].pieces()[0].term;
    result = answers->second(count);
    set(slot, wrap(count + smt::integer(1), smt::range_of_bits(64, true)));
  }
  if (type.is(ir::Sort::Null)) result = literal(conventions_, type, {});
}

}  // namespace understudy::symbolic
