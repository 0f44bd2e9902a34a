// Summarising a function that calls itself.
#include <algorithm>

#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {

using smt::integer;

namespace {

constexpr int kMaxWidenings = 12;
constexpr int kRaises = 1;

Terms scalars_of(const Leaves& leaves) {
  Terms terms;
  for (const Leaf& leaf : leaves) {
    if (leaf.items) throw smt::TooLarge("recursion that makes a new list");
    terms.push_back(leaf.term);
  }
  return terms;
}

}  // namespace

struct Executor::Summary {
  Recursion made;
  const ir::Function& function;
  // A list or record that every call is passed unchanged has no layout.
  std::vector<Datum> first;
  size_t outer_summaries = 0;
  std::map<size_t, Layout> parameters;
  Layout result, texts;
  bool raises = false, grew = false;
  std::map<Stop::Kind, Stop> stops;
};

bool Executor::is_recursive(size_t function) const {
  if (summaries_.contains(function)) return true;
  std::set<size_t> reached;
  for (std::vector<size_t> open = {function}; !open.empty();) {
    const size_t next = open.back();
    open.pop_back();
    for_each_statement(functions_[next].body, [&](const ir::Statement& statement) {
      const bool calls = statement.kind == ir::Statement::Kind::Call && !summaries_.contains(statement.function);
      if (calls && reached.insert(statement.function).second) open.push_back(statement.function);
    });
  }
  return reached.contains(function);
}

Executor::Ending Executor::unknown_call(Summary& summary, const std::vector<Datum>& arguments) {
  Terms leaves;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const ir::Type& type = summary.function.variables[at].type;
    if (!summary.parameters.contains(at) && arguments[at] == summary.first[at]) continue;
    summary.grew |= widen(summary.parameters[at], summary.first[at], type);
    summary.grew |= widen(summary.parameters[at], arguments[at], type);
    for (const Term leaf : scalars_of(flatten(conventions_, summary.parameters[at], arguments[at])))
      leaves.push_back(leaf);
  }
  summary.made.calls.push_back({path_.guard.term(), leaves});
  const Terms outcome = summary.made.called(leaves);
  const Path before = path_;
  for (const auto& [kind, example] : summary.stops) {
    place_ = example.place;
    stop(kind, same(outcome[0], integer(Recursion::status_of(kind))), example.text);
  }
  Ending ending{path_, path_};
  path_ = before;
  ending.raised.guard.add(summary.raises ? same(outcome[0], integer(kRaises)) : smt::truth(false));
  ending.raised.values[kResult] = assemble(conventions_, summary.texts, {{outcome[1]}});
  ending.raised.values[kMessage] = assemble(conventions_, summary.texts, {{outcome[2]}});
  if (summary.raises) ending.returned.guard.add(!same(outcome[0], integer(kRaises)));
  if (summary.result.empty()) ending.returned.guard.add(smt::truth(false));
  Leaves result;
  for (size_t at = 3; at < outcome.size(); ++at) result.push_back({outcome[at]});
  ending.returned.values[kResult] = assemble(conventions_, summary.result, result);
  return ending;
}

void Executor::describe(Summary& summary, size_t function) {
  Recursion& made = summary.made;
  made = {.name = smt::Pool::fresh("call"), .place = summary.function.place, .is_in_loop = open_loops_ > 0};
  made.called = [conventions = conventions_, result = summary.result, name = made.name](const Terms& arguments) {
    Terms outcome = {input(name + " status", smt::Sort::Int, {0, 7}, arguments),
                     input(name + " type", smt::Sort::String, {}, arguments),
                     input(name + " message", smt::Sort::String, {}, arguments)};
    for (const Term leaf : scalars_of(unknown_leaves(conventions, result, name + " result", arguments)))
      outcome.push_back(leaf);
    return outcome;
  };
  std::vector<Datum> arguments = summary.first;
  for (const auto& [at, layout] : summary.parameters) {
    const Leaves leaves = unknown_leaves(conventions_, layout, smt::Pool::fresh("argument"));
    arguments[at] = assemble(conventions_, layout, leaves);
    for (const Term leaf : scalars_of(leaves)) made.parameters.push_back(leaf);
  }
  path_.guard = {};
  const auto [returned, raised] = enter(function, arguments);
  made.steps = std::exchange(behaviour_.steps, {});
  const Datum result = returned.guard.is_dead() ? Datum() : returned.values[kResult];
  summary.grew |= widen(summary.result, result, summary.function.result);
  made.outcome = {pick(raised.guard.term(), integer(kRaises), integer(0)), zero_of(smt::Sort::String),
                  zero_of(smt::Sort::String)};
  if (!raised.guard.is_dead()) {
    summary.grew |= !std::exchange(summary.raises, true);
    widen(summary.texts, raised.values[kResult], {});
    widen(summary.texts, raised.values[kMessage], {});
    if (summary.texts.size() > 1) throw smt::TooLarge("an error within recursion whose message is no string");
    for (const Slot slot : {kResult, kMessage}) made.outcome[1 + slot] = raised.values[slot].pieces().at(0).term;
  }
  // The first stop that a run meets decides.
  const std::vector<Stop> stops = stops_in(made.steps);
  for (auto stop = stops.rbegin(); stop != stops.rend(); ++stop) {
    summary.grew |= summary.stops.emplace(stop->kind, *stop).second;
    made.outcome[0] = pick(stop->when, integer(Recursion::status_of(stop->kind)), made.outcome[0]);
  }
  for (const Term leaf : scalars_of(flatten(conventions_, summary.result, result))) made.outcome.push_back(leaf);
}

Executor::Ending Executor::summarised_call(size_t function, const std::vector<Datum>& arguments) {
  if (summaries_.contains(function)) {
    // The path that leads here starts in the inner function, and so does not say when the outer one makes the call.
    if (summaries_[function]->outer_summaries + 1 < summaries_.size())
      throw smt::TooLarge("recursion within mutual recursion");
    return unknown_call(*summaries_[function], arguments);
  }
  if (std::ranges::count(functions_[function].changes, true) > 0)
    throw smt::TooLarge("recursion that changes an argument");
  Summary summary{.function = functions_[function], .first = arguments, .outer_summaries = summaries_.size()};
  for (size_t at = 0; at < arguments.size(); ++at) {
    const ir::Type& type = summary.function.variables[at].type;
    if (!is_reference(type) || open_loops_ > 0 || !summaries_.empty())
      widen(summary.parameters[at], arguments[at], type);
  }
  const Path before = path_;
  Steps outer = std::exchange(behaviour_.steps, {});
  summaries_[function] = &summary;
  for (int round = 0; round == 0 || std::exchange(summary.grew, false); ++round) {
    if (round == kMaxWidenings)
      throw smt::TooLarge("the recursion at " + summary.function.place.text() + " has no fixed form");
    describe(summary, function);
  }
  summaries_.erase(function);
  path_ = before;
  behaviour_.steps = std::move(outer);
  Ending ending = unknown_call(summary, arguments);
  summary.made.first = summary.made.calls.back();
  summary.made.calls.pop_back();
  summary.made.is_in_loop |= !summaries_.empty();
  behaviour_.recursions.push_back(std::make_shared<const Recursion>(std::move(summary.made)));
  return ending;
}

}  // namespace understudy::symbolic
