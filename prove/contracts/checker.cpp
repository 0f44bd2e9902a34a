#include "prove/contracts/checker.hpp"

#include <algorithm>

#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "prove/contracts/proof.hpp"

namespace understudy {
namespace {

using namespace contracts;
using Severity = Diagnostic::Severity;

// A second job starts a second interpreter, which a few functions do not pay for.
constexpr size_t kDirectivesForJob = 24;

bool is_contract(const Directive& directive) {
  return is_among(directive.name,
                  {"requires", "ensures", "invariant", "loop_invariant", "decreases", "done_with", "verify", "assert",
                   "assume", "ghost", "havoc", "skip", "autohavoc", "declare-type", "type"});
}

Remark remark_at(const ir::Place& place, std::string message) {
  return {place.file, place.line, place.column, std::move(message)};
}

class Job {
 public:
  explicit Job(const CheckOptions& options) : options_(options), library_(options.root) {}

  // Of the file's functions, it takes every `shares`th, from `share` on.
  std::vector<Judgement> run(const CheckedFile& checked, size_t share, size_t shares) {
    std::vector<Judgement> found;
    const File& file = file_at(checked.path);
    size_t count = 0;
    for (const ir::Definition& each : file.definitions) {
      const contracts::Contract& contract = library_.contract(each.node);
      if (contract.is_stated && !contract.is_extern && !library_.is_passed_over(each.node) && count++ % shares == share)
        found.push_back(judge(each));
    }
    if (share == 0) add_strays(checked, file, found);
    return found;
  }

 private:
  struct File {
    std::vector<ir::Definition> definitions;
    std::unique_ptr<Stand> stand;
  };

  File& file_at(const fs::path& path) {
    const auto [found, is_new] = files_.try_emplace(path);
    File& file = found->second;
    if (!is_new) return file;
    file.definitions = library_.definitions_in(path);
    if (!file.definitions.empty()) file.stand = std::make_unique<Stand>(path, file.definitions, options_);
    return file;
  }

  const Outcome& outcome_of(const ir::Definition& wanted) {
    const auto [found, is_new] = outcomes_.try_emplace(wanted.node.text().data());
    Outcome& outcome = found->second;
    if (!is_new) return outcome;
    const ir::Place place = library_.sources.place_of(wanted.node);
    const File& file = file_at(place.file);
    const auto own = std::ranges::find(file.definitions, wanted.node, &ir::Definition::node);
    if (library_.is_passed_over(wanted.node)) {
      outcome = {.obligations = 1,
                 .assumptions = {place.text() + ": the contract of `" + wanted.name +
                                 "`, which is not marked `verify`, is trusted; it throws nothing."}};
    } else if (own == file.definitions.end()) {
      outcome.obstacles = {{place, "this function cannot be called on its own"}};
    } else {
      outcome = prove(library_, *own, *file.stand, options_);
    }
    return outcome;
  }

  // Adds what the contracts that it uses rest on, however deep.
  void add_callees(Outcome& outcome, const ir::Definition& definition) {
    std::vector<Node> seen = {definition.node};
    for (std::vector<ir::Definition> open = outcome.relied_on; !open.empty();) {
      const ir::Definition callee = open.back();
      open.pop_back();
      if (std::ranges::count(seen, callee.node)) continue;
      seen.push_back(callee.node);
      const Outcome& theirs = outcome_of(callee);
      outcome.assumptions.insert(theirs.assumptions.begin(), theirs.assumptions.end());
      open.insert(open.end(), theirs.relied_on.begin(), theirs.relied_on.end());
      if (theirs.holds()) continue;
      const Obstacle cause =
          theirs.violation ? Obstacle{theirs.violation->place, theirs.violation->failure} : theirs.obstacles.at(0);
      outcome.obstacles.push_back(
          {library_.sources.place_of(definition.node), fmt::format("it relies on `{}`, which is not proved ({}: {})",
                                                                   callee.name, cause.place.text(), cause.message)});
    }
  }

  Judgement judge(const ir::Definition& definition) {
    Outcome outcome = outcome_of(definition);
    if (outcome.holds()) add_callees(outcome, definition);
    const fs::path& file = library_.sources.file_of(definition.node);
    Judgement made{file, {.name = definition.name, .level = "f4", .runner = "contract", .cases = outcome.obligations}};
    made.check.scope = {{"obligations", outcome.obligations}, {"runs", outcome.runs}};
    made.check.assumptions.assign(outcome.assumptions.begin(), outcome.assumptions.end());
    if (ir::front_end_of(file)->integer.wire == ir::Wire::Number) {
      made.check.assumptions.emplace_back(
          "A `number` is finite, and an integer unless it is marked `real`; no integer result leaves ±2^53.");
    }
    if (definition.node.field("type_parameters"))
      made.check.assumptions.emplace_back("A type parameter stands for numbers, strings or Booleans.");
    for (const Obstacle& each : outcome.obstacles)
      made.diagnostics.push_back(
          {Severity::Unproved, "contract", remark_at(each.place, definition.name + ": " + each.message)});
    for (const Obstacle& each : outcome.warnings)
      made.diagnostics.push_back(
          {Severity::Warning, "contract", remark_at(each.place, definition.name + ": " + each.message)});
    if (const std::optional<Violation>& found = outcome.violation) {
      const std::string message = found->failure + ": " + call_text(definition.name, found->arguments, found->reply);
      made.diagnostics.push_back({Severity::Violated, found->rule, remark_at(found->place, message)});
      made.check.cases = 1;
      made.check.differences.push_back({.at = fmt::format("{}:{}", found->place.text(), found->place.column),
                                        .input = Record{{"args", found->arguments}},
                                        .legacy = Record{{"contract", found->failure}},
                                        .replacement = found->reply,
                                        .from = "generated"});
    }
    return made;
  }

  // A directive that belongs to no function that can be proved must not pass unnoticed.
  void add_strays(const CheckedFile& checked, const File& file, std::vector<Judgement>& found) {
    std::set<int> lines;
    for (const ir::Definition& each : file.definitions) {
      const contracts::Contract& contract = library_.contract(each.node);
      lines.merge(std::set(contract.lines));
      if (contract.postconditions.empty() || !library_.is_passed_over(each.node)) continue;
      const Remark remark = remark_at(contract.postconditions[0].place,
                                      each.name + " is not proved, as other functions here have `verify`");
      found.push_back({.file = checked.path, .diagnostics = {{Severity::Warning, "unmarked", remark}}});
    }
    if (ir::front_end_of(checked.path)) {
      for (const Node node : library_.sources.root_of(checked.path).descendants()) {
        if (!node.is("function_signature")) continue;
        if (!std::ranges::count(file.definitions, node.field("name").text(), &ir::Definition::name))
          lines.merge(std::set(library_.contract(node).lines));
      }
    }
    Judgement made{checked.path, {.name = shown(checked.path), .level = "f4", .runner = "contract"}};
    for (const Directive& each : checked.directives) {
      const bool matters = each.name == "type" ? each.text.find("real") != std::string::npos : is_contract(each);
      if (!matters || each.name == "skip" || lines.contains(each.line)) continue;
      const std::string why = each.name == "declare-type"
                                  ? "is not supported"
                                  : "belongs to no top-level function or method, and only those are proved";
      made.diagnostics.push_back(
          {Severity::Unproved, "contract", {checked.path, each.line, each.column, "this `" + each.name + "` " + why}});
    }
    if (!made.diagnostics.empty()) found.push_back(std::move(made));
  }

  const CheckOptions& options_;
  Library library_;
  std::map<fs::path, File> files_;
  std::map<const char*, Outcome> outcomes_;
};

}  // namespace

std::vector<CheckJob> contract_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options) {
  std::vector<CheckJob> jobs;
  for (const CheckedFile& file : files) {
    const size_t count = std::ranges::count_if(file.directives, is_contract);
    const size_t shares =
        std::min<size_t>((count + kDirectivesForJob - 1) / kDirectivesForJob, options.jobs.value_or(core_count()));
    for (size_t share = 0; share < shares; ++share)
      jobs.emplace_back([&file, &options, share, shares] { return Job(options).run(file, share, shares); });
  }
  return jobs;
}

}  // namespace understudy
