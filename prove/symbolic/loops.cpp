// Executing loops: pass by pass, or one pass from an unknown state.
#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {
namespace {

constexpr int kMaxPasses = 5000;
constexpr int kMaxWidenings = 12;

void append(Leaves& all, Leaves more) { std::ranges::move(more, std::back_inserter(all)); }

}  // namespace

void Executor::unroll(const ir::Statement& loop) {
  // Only a pass that might have been the last counts towards the depth.
  const auto waiting = [&] {
    size_t paths = frame_.returned.size();
    for (const auto& entry : frame_.left) paths += entry.second.size();
    return paths;
  };
  for (int passes = 0, open = 0; !path_.guard.is_dead(); ++passes) {
    if (open > how_.depth || passes > kMaxPasses) {
      place_ = loop.place;
      return stop(Stop::Kind::Cut, smt::truth(true), loop.label == kTailLoop ? "recursion" : "loop");
    }
    const size_t before = waiting();
    run(loop.body);
    open += waiting() > before;
  }
}

void Executor::summarise(const ir::Statement& loop) {
  // A value that a pass does not carry to the next is no part of the state.
  std::set<size_t> passing = {kResult, kMessage};
  for_each_statement(loop.body, [&](const ir::Statement& statement) {
    if (statement.kind == ir::Statement::Kind::Assign && statement.values.empty())
      passing.insert(first_variable_ + statement.variables[0]);
  });
  for (size_t at = 0; at < frame_.function->variables.size(); ++at) {
    if (frame_.function->variables[at].name.empty()) passing.insert(first_variable_ + at);
  }
  for (const size_t slot : passing) {
    if (slot >= first_variable_ && !frame_.function->variables[slot - first_variable_].name.empty())
      path_.values[slot] = unset();
  }
  const Path entry = path_;
  const Frame frame = frame_;
  const size_t recursions = behaviour_.recursions.size();
  Steps outer = std::move(behaviour_.steps);
  std::map<size_t, Layout> state;
  ++open_loops_;
  for (int round = 0; round < kMaxWidenings; ++round) {
    Loop made{.place = loop.place, .is_recursion = loop.label == kTailLoop, .entered = entry.guard.term()};
    path_ = entry;
    frame_ = frame;
    behaviour_.steps.clear();
    behaviour_.recursions.resize(recursions);
    for (const auto& [slot, layout] : state) {
      const Leaves leaves = unknown_leaves(conventions_, layout, smt::Pool::fresh("state"));
      path_.values[slot] = assemble(conventions_, layout, leaves);
      append(made.head, leaves);
    }
    const std::vector<Datum> head = path_.values;
    run(loop.body);
    bool grew = false;
    for (size_t slot = 0; slot < head.size() && !path_.guard.is_dead(); ++slot) {
      if (passing.contains(slot) || path_.values[slot] == head[slot]) continue;
      const ir::Type type =
          slot < first_variable_ ? ir::int_type(64) : frame_.function->variables[slot - first_variable_].type;
      grew |= widen(state[slot], entry.values[slot], type);
      grew |= widen(state[slot], path_.values[slot], type);
    }
    if (grew) continue;
    made.continues = path_.guard.term();
    for (const auto& [slot, layout] : state) {
      append(made.entry, flatten(conventions_, layout, entry.values[slot]));
      append(made.next, flatten(conventions_, layout, path_.guard.is_dead() ? head[slot] : path_.values[slot]));
    }
    made.steps = std::exchange(behaviour_.steps, std::move(outer));
    behaviour_.steps.emplace_back(std::make_shared<const Loop>(std::move(made)));
    path_.guard.add(smt::truth(false));
    --open_loops_;
    return;
  }
  throw smt::TooLarge("the state of the loop at " + loop.place.text() + " has no fixed form");
}

}  // namespace understudy::symbolic
