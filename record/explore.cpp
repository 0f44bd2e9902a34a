#include "record/explore.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "search/guide/guide.hpp"
#include "search/oracle.hpp"

namespace understudy {
namespace {

using Cause = Unusable::Cause;

constexpr size_t kBytesForSubject = 990'000;

// How much one ground gets. Counts, not time, end the search, so that a seed gives the same corpus on any run.
struct Effort {
  size_t least_calls, calls_at_once, most_examples;
};

Effort effort_for(const Ground& ground, size_t grounds_in_subject, const Host& legacy, const Head& head) {
  if (legacy.is_per_call()) return {600, 32, 200 / grounds_in_subject + 20};
  if (ground.is_stateful(head)) return {6000, 600, 40};
  if (ground.traces) return {50'000, 1024, 100'000};
  return {std::clamp<size_t>(24'000 / grounds_in_subject, 2500, 12'000), 512, 100'000};
}

class Exploration {
 public:
  Exploration(const std::vector<Ground>& grounds, const Host& legacy, const Head& head, const RunOptions& options,
              GapList& gaps)
      : legacy_(legacy),
        head_(head),
        options_(options),
        gaps_(gaps),
        sessions_(legacy.open(options.jobs > 0 ? options.jobs : 2, UINT64_MAX,
                              {Inputs::Invented, true, patience_with(legacy)})),
        translator_(head, legacy.launch().program, sessions_[0]->greeting),
        files_(files_of(legacy, *sessions_[0])),
        accidents_(files_, legacy.launch().program) {
    for (const fs::path& file : files_) dictionary_.add_source(file);
    dictionary_.add_contracts(head.declared.contracts);
    std::vector<Example> seeds;
    for (const Ground& ground : grounds)
      seeds.insert(seeds.end(), ground.seeds.begin(), ground.seeds.begin() + std::min<size_t>(ground.seeds.size(), 4));
    prefer_probes(legacy, files_, seeds, translator_, patience_with(legacy), sessions_);
  }

  // Keeps the seeds that do in the sandbox what they did outside it, and returns their coverage.
  std::vector<StepCoverage> try_seeds(Ground& ground) {
    std::vector<Run> runs = run_all(ground.seeds, sessions_, translator_, true);
    std::vector<StepCoverage> coverages;
    std::vector<Example> good;
    for (size_t i = 0; i < runs.size(); ++i) {
      Trial trial{ground.seeds[i], std::move(runs[i])};
      Identities identities;
      judge(trial, translator_, identities);
      if (const Value* denial = trial.run.denial())
        note({Cause::Denied, ground.seeds[i].steps[trial.run.seen.size() - 1].call, failure_phrase(*denial)});
      if (trial.outcomes.size() < trial.example.steps.size() || trial.differs()) continue;
      for (size_t step = 0; step < trial.outcomes.size(); ++step)
        accidents_.expect(ground.seeds[i].steps[step], trial.run.extras[step]);
      coverages.push_back(coverage_of(trial.run));
      good.push_back(std::move(ground.seeds[i]));
    }
    ground.seeds = std::move(good);
    return coverages;
  }

  Selection search(const Ground& ground, const std::vector<StepCoverage>& coverages, Effort effort, size_t bytes) {
    Inventor inventor(head_, ground, dictionary_, options_.seed);
    Guide guide(inventor, true);
    for (size_t i = 0; i < coverages.size(); ++i) guide.learn(ground.seeds[i], coverages[i]);
    size_t marathon_bytes = 0;
    std::vector<Example> marathons = run_marathons(inventor, bytes / 8, marathon_bytes);
    // The first rounds are small, so that an input that takes too long holds few others up.
    for (size_t at_once = 16; !guide.settled(effort.least_calls);
         at_once = std::min(2 * at_once, effort.calls_at_once)) {
      if (Clock::now() > sessions_[0]->deadline) {
        cut_short.push_back(ground.name);
        break;
      }
      std::vector<Example> probes = guide.propose(at_once);

      std::vector<Run> runs = run_all(probes, sessions_, translator_, true);
      const bool none_ran = !runs.empty() && std::ranges::all_of(runs, [](const Run& run) { return run.seen.empty(); });
      if (none_ran && Clock::now() <= sessions_[0]->deadline) break;  // the legacy has failed too often
      std::vector<Cause> causes;
      for (size_t i = 0; i < probes.size(); ++i) {
        calls += runs[i].seen.size();
        const StepCoverage coverage = coverage_of(runs[i]);
        if (const std::optional<Unusable> unusable = adopt_invented(probes[i], runs[i], accidents_)) {
          note(*unusable);
          causes.push_back(unusable->cause);
        }
        if (!probes[i].steps.empty()) guide.learn(i, std::move(probes[i]), coverage);
      }
      heed(causes, probes.size(), inventor);
    }
    Selection selection = guide.select({bytes - std::min(bytes, marathon_bytes), effort.most_examples});
    selection.bytes += marathon_bytes;
    std::ranges::move(marathons, std::back_inserter(selection.examples));
    return selection;
  }

  void set_deadline(Clock::time_point deadline) {
    for (const auto& session : sessions_) session->deadline = deadline;
  }

  void list_findings() {
    for (const auto& [key, finding] : findings_) {
      const auto& [unusable, input, count] = finding;
      const bool denied = unusable.cause == Cause::Denied;
      gaps_.add({denied ? "sandbox" : "legacy_failure", unusable.call.name(), "",
                 fmt::format("on inputs such as {} the legacy {}; {}", abridged(input, 120), unusable.what,
                             denied ? "the sandbox refused, so those were not explored" : "this is not enforced"),
                 std::string(denied ? kSandboxAdvice
                             : unusable.cause == Cause::Accident
                                 ? "if that is meant, add such a call to the driver or to --inputs"
                                 : ""),
                 count});
    }
  }

  uint64_t calls = 0;
  std::vector<std::string> cut_short;

 private:
  std::vector<Example> run_marathons(Inventor& inventor, size_t room, size_t& bytes) {
    std::vector<Example> traces = inventor.marathons();
    std::erase_if(traces, [&](Example& trace) { return !inventor.admit(trace); });
    std::vector<Run> runs = run_all(traces, sessions_, translator_, true);
    std::vector<Example> kept;
    for (size_t i = 0; i < traces.size(); ++i) {
      const size_t length = traces[i].steps.size();
      if (adopt_invented(traces[i], runs[i], accidents_) || traces[i].steps.size() < length) continue;
      std::string line;
      write_example(line, traces[i]);
      if (bytes + line.size() > room || find(traces[i].steps[length / 2].seen, "error")) continue;
      bytes += line.size();
      kept.push_back(std::move(traces[i]));
    }
    return kept;
  }

  struct Finding {
    Unusable unusable;
    std::string input;  // the shortest
    uint64_t count = 0;
  };

  void note(const Unusable& unusable) {
    if (unusable.cause == Cause::Clock) return;
    const std::string input = to_json(unusable.call.args);
    Finding& finding = findings_[unusable.call.name() + (unusable.cause == Cause::Denied ? "" : unusable.what)];
    if (finding.count++ == 0 || input.size() < finding.input.size()) finding = {unusable, input, finding.count};
  }

  const Host& legacy_;
  const Head& head_;
  const RunOptions& options_;
  GapList& gaps_;
  Sessions sessions_;
  Translator translator_;
  std::vector<fs::path> files_;
  Accidents accidents_;
  Dictionary dictionary_;
  std::map<std::string, Finding> findings_;
};

size_t weight_of(const Ground& ground) { return ground.traces ? 4 : 1; }

}  // namespace

Explored explore(std::vector<Ground> grounds, const Host& legacy, const Head& head, const RunOptions& options,
                 Seconds each_subject, ExampleSet& found, GapList& gaps) {
  std::optional<Exploration> exploration;
  try {
    exploration.emplace(grounds, legacy, head, options, gaps);
  } catch (const SandboxError& error) {
    gaps.add({"not_explored", "", "", error.what()});
    return {};
  }

  Explored explored;
  Intake intake(head, found, gaps, 1);
  Progress progress("explore", grounds.size());
  for (auto first = grounds.begin(); first != grounds.end();) {
    const auto last =
        std::find_if(first, grounds.end(), [&](const Ground& ground) { return ground.subject != first->subject; });
    const Clock::time_point end = after(each_subject);
    // All go first, since one operation's tests may have seen an error that another can raise.
    exploration->set_deadline(after(each_subject / 2));
    std::vector<std::vector<StepCoverage>> coverages;
    size_t weight = 0;
    for (auto ground = first; ground != last; ++ground) {
      coverages.push_back(exploration->try_seeds(*ground));
      weight += weight_of(*ground);
    }
    size_t bytes = kBytesForSubject;
    for (auto ground = first; ground != last; weight -= weight_of(*ground++), progress.advance(1)) {
      if (ground->seeds.empty()) {
        gaps.add({"not_explored", ground->name, "",
                  "its recorded calls do not run in the sandbox as they did outside, or too slowly",
                  "give --explore more seconds, or see any `sandbox` gap"});
        continue;
      }
      // Most need less than their share, so each may borrow from those after it.
      const size_t share = weight_of(*ground);
      exploration->set_deadline(Clock::now() + (end - Clock::now()) * (2 * share) / (weight + share));
      Selection selection = exploration->search(
          *ground, coverages[ground - first], effort_for(*ground, last - first, legacy, head), bytes * share / weight);
      bytes -= selection.bytes;
      explored.covering.insert(explored.covering.end(), selection.examples.begin(),
                               selection.examples.begin() + selection.covering);
      for (Example& example : selection.examples) intake.store(example, 0);
    }
    first = last;
  }
  intake.flush();
  exploration->list_findings();
  for (const std::string& name : exploration->cut_short)
    gaps.add({"explore_time", name, "", "time ran out before exploring was done", "give --explore more seconds"});
  explored.calls = exploration->calls;
  return explored;
}

}  // namespace understudy
