#include "verify/adequacy.hpp"

#include <algorithm>
#include <set>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"
#include "search/learn/conformance.hpp"
#include "sources/grammar.hpp"
#include "verify/adequacy/working_copy.hpp"
#include "verify/verify.hpp"

namespace understudy {
namespace {

using MutantFate = Mutant::Fate;

void add_checks(Report& report, const fs::path& file) {
  const std::string text = read_file(file);
  try {
    Report other = parse_report(text);
    if (!other.bundle.empty() && other.bundle != report.bundle) fail("it is of another bundle; run its check again");
    if (!other.bundle.empty() && other.replacement != report.replacement)
      fail("it is of {}, not of {}", other.replacement, report.replacement);
    for (Check& check : other.checks) {
      const auto same = [&](const Check& own) { return own.name == check.name && own.runner == check.runner; };
      if (!check.differences.empty() || std::ranges::none_of(report.checks, same))
        report.checks.push_back(std::move(check));
    }
  } catch (const Error& error) {
    fail("{}: {}", shown(file), error.what());
  }
}

int gravity(Verdict verdict) {
  constexpr std::array kRising = {Verdict::Skipped, Verdict::NoDifferenceFound, Verdict::Inconclusive,
                                  Verdict::DifferenceFound};
  return static_cast<int>(std::ranges::find(kRising, verdict) - kRising.begin());
}

std::vector<Adequacy::Reached> levels_reached(const Report& report, const Translator& translator) {
  std::vector<Adequacy::Reached> levels;
  for (const Route& route : translator.routes()) {
    Adequacy::Reached reached{route.name, "", Verdict::Skipped, route.operation->examples};
    for (const Check& check : report.checks) {
      // A model is of a whole subject, and a proof may know only the function's name.
      if (check.name != route.name && check.name != route.subject->name && check.name != route.operation->name)
        continue;
      if (std::ranges::count(check.excluded, not_in_model(route.operation->name), &Exclusion::reason) > 0) continue;
      const Verdict verdict = check.verdict();
      if (verdict == Verdict::NoDifferenceFound) reached.level = std::max(reached.level, check.level);
      reached.verdict = std::ranges::max(reached.verdict, verdict, {}, gravity);
    }
    if (reached.verdict == Verdict::DifferenceFound) reached.level.clear();
    if (route.operation->name != kNew || reached.verdict == Verdict::DifferenceFound) levels.push_back(reached);
  }
  return levels;
}

// The files that name the replacement, and those below its root that it loads.
std::vector<fs::path> sources_to_mutate(const ComparisonRun& run, const Coverage& coverage,
                                        const std::vector<std::string>& named) {
  std::set<fs::path> sources;
  for (const std::string& file : named) {
    if (!fs::is_regular_file(file)) fail("--source: there is no file {}", file);
    sources.insert(fs::canonical(file));
  }
  if (!sources.empty()) return {sources.begin(), sources.end()};
  const fs::path root = fs::canonical(run.adapter.replacement.root);
  const auto add = [&](const fs::path& file, bool anywhere) {
    std::error_code no_file;
    const fs::path path = fs::canonical(root / file, no_file);
    if (no_file || !fs::is_regular_file(path) || !grammar_of(path)) return;
    if (anywhere || lies_within(path, root)) sources.insert(path);
  };
  for (const std::string& word : run.adapter.replacement.words) {
    add(word, true);
    if (!run.host.has_shim() || !fs::is_directory(root / word)) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / word)) add(entry, true);
  }
  for (const std::string& file : run.sessions[0]->greeting.files) add(file, false);
  for (const CoveredFile& file : coverage.files) add(file.path, false);
  if (sources.empty()) {
    fail("--mutant found no source of the replacement ({}) in a language that it can mutate; give --source FILE",
         run.adapter.replacement.description());
  }
  return {sources.begin(), sources.end()};
}

void refuse_unless_passing(const Report& report) {
  for (const Check& check : report.checks) {
    if (check.differences.empty()) continue;
    fail("--mutant needs a replacement that passes, and {}; see `understudy verify`",
         difference_title(check, check.differences[0]));
  }
  if (report.verdict() == Verdict::NoDifferenceFound) return;
  const auto open = std::ranges::find(report.checks, Verdict::Inconclusive, &Check::verdict);
  fail("--mutant needs a replacement that passes, and {}",
       open == report.checks.end() ? "nothing was checked" : open->name + " is inconclusive: " + reason_text(*open));
}

void add_risks_of_checks(const Report& report, std::vector<Adequacy::Risk>& risks) {
  for (const Check& check : report.checks) {
    for (const Difference& difference : check.differences) {
      risks.push_back({"difference", check.name, "differs at " + difference.at + "; see `understudy verify`"});
    }
    if (check.verdict() == Verdict::Inconclusive) risks.push_back({"inconclusive", check.name, reason_text(check)});
    for (const auto& [reason, count] : check.excluded) {
      risks.push_back({"excluded", check.name, counted(count, "case") + ": " + reason});
    }
    for (const std::string& assumption : check.assumptions) risks.push_back({"assumption", check.name, assumption});
  }
}

void add_risks_of_mutation(const MutationRun& run, std::vector<Adequacy::Risk>& risks) {
  const auto add = [&](MutantFate fate, const char* kind, const char* detail) {
    if (run.count(fate) > 0) risks.push_back({kind, "", counted(run.count(fate), "mutant") + detail});
  };
  add(MutantFate::Survived, "survivors", " passed: each is a bug that the bundle would miss, or changes nothing");
  add(MutantFate::Undecided, "undecided", " could not be judged");
  add(MutantFate::NotRun, "not_run", " did not fit in --budget");
  for (const std::string& file : run.unused_files) {
    risks.push_back({"unused", file, "the bundle passes whatever this file holds, so it was not mutated"});
  }
}

}  // namespace

std::vector<Adequacy::Risk> remaining_risks(const Adequacy& adequacy) {
  std::vector<Adequacy::Risk> risks;
  const Report& report = adequacy.report;
  add_risks_of_checks(report, risks);
  if (adequacy.mutation) add_risks_of_mutation(*adequacy.mutation, risks);
  if (adequacy.explored == 0) {
    risks.push_back({"unexplored", "", "the bundle holds only recorded calls; `record` can explore beyond them"});
  }
  for (const CoveredFile& file : adequacy.replacement.files) {
    const auto add = [&](size_t count, std::string_view noun, const char* lead) {
      if (count > 0) risks.push_back({"uncovered", shown(file.path), lead + counted(count, noun)});
    };
    add(file.missed_lines.size(), "line", "no example reaches ");
    add(file.missed_branches.size(), "condition", "the examples take only one way of ");
  }
  for (const WaiverUse& waiver : report.waivers) {
    if (waiver.matched > 0) risks.push_back({"waiver", waiver.op, waiver.id + ": " + waiver.reason});
  }
  for (const std::string& rule : report.rules) risks.push_back({"rule", "", rule});
  for (const Gap& gap : report.gaps) {
    risks.push_back({gap.kind, std::string(trimmed(gap.op + " " + gap.at)), gap.detail});
  }
  for (const std::string& assumption : report.assumptions) risks.push_back({"assumption", "", assumption});
  std::stable_partition(risks.begin(), risks.end(),
                        [](const Adequacy::Risk& risk) { return risk.kind != "assumption"; });
  return risks;
}

int Adequacy::exit_status() const {
  if (!mutation) return report.exit_status();
  const bool decided = mutation->count(MutantFate::Killed) + mutation->count(MutantFate::Survived) > 0;
  return decided && mutation->count(MutantFate::NotRun) == 0 ? report.exit_status() : 3;
}

Adequacy assess_adequacy(const Project& project, const AdequacyOptions& options) {
  if (!options.mutant && !options.sources.empty()) fail("--source names what to mutate, so it needs --mutant");
  const Shard shard = Shard::parse(options.shard);
  if (shard && !options.mutant) fail("--shard splits the mutants, so it needs --mutant");
  Adequacy adequacy{verify(project, {options.run})};
  if (options.mutant) refuse_unless_passing(adequacy.report);
  for (const std::string& file : options.reports) add_checks(adequacy.report, file);

  RunOptions single = options.run;
  single.jobs = 1;
  ComparisonRun run(project, single);
  run.sessions[0]->hang_up();
  const Head& head = run.bundle.head();
  adequacy.legacy = head.coverage;
  adequacy.replacement = replacement_coverage(run);
  adequacy.examples = run.bundle.example_count();
  adequacy.explored = run.bundle.explored_count();
  adequacy.invariants = head.invariants.size();
  for (const Contract& contract : head.declared.contracts) {
    adequacy.contracts += contract.guarantees.size() + contract.raises.size();
  }
  adequacy.levels = levels_reached(adequacy.report, run.translator);
  if (options.mutant) {
    adequacy.mutation =
        run_mutants(run, sources_to_mutate(run, adequacy.replacement, options.sources), options.run, shard);
  }
  adequacy.risks = remaining_risks(adequacy);
  return adequacy;
}

}  // namespace understudy
