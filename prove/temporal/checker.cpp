#include "prove/temporal/checker.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/temporal/reachability.hpp"

namespace understudy {
namespace temporal {
namespace {

using Severity = Diagnostic::Severity;

constexpr double kDefaultBudget = 20;

Remark remark_at(const ir::Place& place, std::string message) {
  return {place.file, place.line, place.column, std::move(message)};
}

void add_trace(Judgement& judgement, const System& system, const Property& property, const std::vector<Visit>& trace) {
  const ir::Place& place = property.clause.place;
  Diagnostic made{
      Severity::Violated, "always",
      remark_at(place, property.clause.quoted() + " is false " +
                           (trace.size() > 1 ? "after " + counted(trace.size() - 1, "step") : "at the start"))};
  List steps;
  Record state;
  for (const Visit& visit : trace) {
    std::vector<std::string> values;
    for (size_t at = 0; at < visit.values.size(); ++at) {
      values.push_back(system.variables[at].name + " = " + to_json(visit.values[at]));
      set(state, system.variables[at].name, visit.values[at]);
    }
    made.steps.push_back(remark_at(visit.action ? visit.action->place : place,
                                   (visit.action ? visit.action->name : "at the start") + ": " + joined(values, ", ")));
    if (visit.action) steps.emplace_back(Record{{"op", visit.action->name}, {"args", List()}});
  }
  judgement.check.differences.push_back({.at = fmt::format("{}:{}", place.text(), place.column),
                                         .input = steps.empty() ? Record{{"args", List()}} : Record{{"steps", steps}},
                                         .legacy = Record{{"contract", property.clause.text}},
                                         .replacement = Record{{"state", state}},
                                         .from = "generated"});
  judgement.diagnostics.push_back(std::move(made));
}

Judgement unjudged(const Property& property) {
  return {property.clause.place.file, {.name = property.name, .level = "f4", .runner = "temporal", .cases = 1}};
}

std::vector<Judgement> judge(const System& system, double seconds) {
  Explorer explorer(system);
  for (const Property& each : system.properties) system.truth_in(each.clause, system.any_state(""));
  std::vector<Judgement> found;
  std::vector<Diagnostic> faults;
  for (const Action& action : system.actions) {
    const Condition is_faulty = [&](const Terms& state) { return system.move(action, state).is_faulty; };
    if (is_faulty(system.any_state("")).is_false() || !explorer.reach(is_faulty, seconds / 4).proof.empty()) continue;
    faults.push_back(
        {Severity::Unproved, "always",
         remark_at(action.place,
                   "`" + action.name + "` may divide by zero, or give a value of another type than its variable's")});
  }
  for (const Property& each : system.properties) {
    Judgement& made = found.emplace_back(unjudged(each));
    const Reachability answer =
        explorer.reach([&](const Terms& state) { return !system.truth_in(each.clause, state); }, seconds);
    made.check.cases = std::max<size_t>(explorer.states_seen(), 1);
    if (!answer.trace.empty()) {
      add_trace(made, system, each, answer.trace);
    } else if (answer.proof.empty()) {
      const std::string message =
          fmt::format("{} was not proved, though no trace of up to {} breaks it; --budget gives more time",
                      each.clause.quoted(), counted(answer.depth, "step"));
      made.diagnostics.push_back({Severity::Unproved, "always", remark_at(each.clause.place, message)});
    } else {
      made.check.scope = {{"proof", answer.proof}};
      made.diagnostics = faults;
    }
  }
  for (const Action& action : system.actions) {
    const Condition fires = [&](const Terms& state) { return system.move(action, state).is_enabled; };
    if (explorer.reach(fires, seconds / 10).proof.empty()) continue;
    found.back().diagnostics.push_back(
        {Severity::Warning, "dead-action", remark_at(action.place, "the action `" + action.name + "` can never fire")});
  }
  return found;
}

std::vector<Judgement> judge(const CheckedFile& file, const CheckOptions& options) {
  const smt::Pool pool;
  const System system(file);
  if (system.properties.empty()) {
    const Directive& first = *std::ranges::find_if(file.directives, is_temporal);
    return {{file.path,
             {.name = shown(file.path), .level = "f4", .runner = "temporal"},
             {{Severity::Unproved,
               "always",
               {file.path, first.line, first.column, "the model has no `always` to check"}}}}};
  }
  contracts::Obstacle obstacle{system.properties[0].clause.place};
  try {
    return judge(system, options.budget.value_or(kDefaultBudget));
  } catch (const contracts::Obstacle& found) {
    obstacle = found;
  } catch (const smt::TooLarge& problem) {
    obstacle.message = problem.what();
  }
  std::vector<Judgement> found;
  for (const Property& each : system.properties) {
    found.emplace_back(unjudged(each)).diagnostics = {
        {Severity::Unproved, "always", remark_at(obstacle.place, each.name + ": " + obstacle.message)}};
  }
  return found;
}

std::string as_quint(const CheckedFile& file, const std::string& name) try {
  const smt::Pool pool;
  return quint_module(System(file), name);
} catch (const contracts::Obstacle& obstacle) {
  contracts::malformed(obstacle.place, obstacle.message);
} catch (const smt::TooLarge& problem) {
  fail("{}: the model cannot be written as Quint: {}", shown(file.path), problem.what());
}

}  // namespace
}  // namespace temporal

std::vector<CheckJob> temporal_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options) {
  std::vector<CheckJob> jobs;
  std::vector<std::string> modules;
  std::map<std::string, int> namesakes;
  for (const CheckedFile& file : files) {
    if (std::ranges::none_of(file.directives, temporal::is_temporal)) continue;
    jobs.emplace_back([&file, &options] { return temporal::judge(file, options); });
    if (options.quint.empty()) continue;
    const std::string name = file.path.stem().string();
    const int count = ++namesakes[name];
    modules.push_back(temporal::as_quint(file, count > 1 ? fmt::format("{}_{}", name, count) : name));
  }
  if (options.quint.empty()) return jobs;
  if (modules.empty()) fail("--export-quint: no file declares a model");
  write_file(options.quint, joined(modules, "\n"));
  return jobs;
}

}  // namespace understudy
