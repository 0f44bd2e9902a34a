// Candidates are proposed on a sample, where chance is weighed too; the few that remain then meet every example.
#include "synthesize/invariants.hpp"

#include <algorithm>
#include <atomic>
#include <boost/iterator/counting_iterator.hpp>
#include <set>

#include "bundles/asserted.hpp"
#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "synthesize/invariants/candidate.hpp"

namespace understudy {
namespace {

using mining::Candidate;
using mining::Returned;

constexpr size_t kSampleSize = 500;
constexpr size_t kSampleBytes = size_t{1} << 20;
constexpr size_t kMostCandidates = 24;
constexpr size_t kMostInvariants = 8;
constexpr size_t kExamplesInTask = 2048;

struct Mine {
  std::deque<Step> steps;  // distinct, and they returned
  std::set<uint64_t> hashes;
  size_t bytes = 0;
  mining::Sample sample;
  std::vector<Candidate> candidates;
  std::array<std::atomic<bool>, kMostCandidates> refuted{};
  std::atomic<uint64_t> support = 0;
};

using Mines = std::map<std::string, Mine>;  // by operation

const Value* result_of(const Step& step) {
  return step.call.op == kNew || find(step.seen, kAsserted) ? nullptr : find(step.seen, "return");
}

void add_to_sample(Mine& mine, Step step) {
  if (mine.steps.size() == kSampleSize || mine.bytes > kSampleBytes) return;
  const std::string text = to_json(List{step.call.args, step.call.kwargs, *result_of(step)});
  if (!mine.hashes.insert(hash_of(text)).second) return;
  mine.bytes += text.size();
  const Step& kept = mine.steps.emplace_back(std::move(step));
  mine.sample.push_back({&kept.call, result_of(kept)});
}

// Examples that start with one operation lie together in the order of their hashes, so the first are a fair sample.
void take_samples(const ExampleSet& examples, Mines& mines) {
  ExampleText text;
  const auto group = [&](size_t index) {
    text.scan(examples[index]);
    return std::pair(text.steps[0].subject, text.steps[0].op);
  };
  for (size_t first = 0, end = 0; first < examples.size(); first = end) {
    using Index = boost::counting_iterator<size_t>;
    const auto own = group(first);
    end = *std::partition_point(Index(first), Index(examples.size()), [&](size_t i) { return group(i) == own; });
    for (size_t i = first; i < std::min(end, first + 2 * kSampleSize); ++i) {
      Example example = parse_example(examples[i]);
      for (Step& step : example.steps) {
        if (!result_of(step)) continue;
        Mine& mine = mines[step.call.name()];
        add_to_sample(mine, std::move(step));
      }
    }
  }
}

// What is compared loosely, or not at all, is nothing to hold a replacement to.
std::vector<Path> loose_places(const std::string& op, const Head& head) {
  std::vector<Path> places;
  for (const Rule& rule : head.declared.rules) {
    if (applies_to(rule.op, op)) places.push_back(rule.path);
  }
  for (const Gap& gap : head.gaps) {
    if (gap.kind == "noise" && gap.op == op) places.push_back(gap.at.empty() ? Path() : parse_path(gap.at));
  }
  return places;
}

std::vector<Candidate> propose(const mining::Sample& sample, const std::vector<Path>& loose) {
  const std::vector<mining::Term> results = mining::result_terms(sample, loose);
  std::vector<Candidate> found = mining::relations(sample, results, mining::argument_terms(sample));
  std::ranges::move(mining::traits(sample, results), std::back_inserter(found));
  std::ranges::stable_sort(found, {}, &Candidate::rank);
  if (found.size() > kMostCandidates) found.resize(kMostCandidates);
  return found;
}

void refute(const ExampleSet& examples, Mines& mines, const ExampleVisitor& visit) {
  const size_t tasks = (examples.size() + kExamplesInTask - 1) / kExamplesInTask;
  for_each_in_parallel(tasks, core_count(), [&](size_t task, size_t thread) {
    std::map<Mine*, uint64_t> support;
    for (size_t i = task * kExamplesInTask; i < std::min(examples.size(), (task + 1) * kExamplesInTask); ++i) {
      const Example example = parse_example(examples[i]);
      visit(example, thread);
      for (const Step& step : example.steps) {
        const Returned call{&step.call, result_of(step)};
        const auto found = call.result ? mines.find(step.call.name()) : mines.end();
        if (found == mines.end()) continue;
        Mine& mine = found->second;
        ++support[&mine];
        for (size_t c = 0; c < mine.candidates.size(); ++c) {
          if (!mine.refuted.at(c) && !mine.candidates[c].holds(call)) mine.refuted.at(c) = true;
        }
      }
    }
    for (const auto& [mine, count] : support) mine->support += count;
  });
}

// The text is what counts, so it meets the sample again in the evaluator.
bool evaluator_agrees(const Candidate& candidate, const mining::Sample& sample) try {
  const Expression expression(candidate.text, result_names());
  return std::ranges::all_of(sample, [&](const Returned& each) {
    const Value args = each.call->args;
    const Value kwargs = each.call->kwargs;
    return expression.holds({{"args", &args}, {"kwargs", &kwargs}, {"result", each.result}});
  });
} catch (const Error&) {
  return false;
}

bool makes_idle(const Candidate& stronger, const Candidate& weaker) {
  const std::string& about = stronger.about;
  if (weaker.about == about) return stronger.settles || stronger.topic == weaker.topic;
  if (stronger.settles_measures && weaker.about.starts_with(about + ".")) return true;
  return stronger.settles && (weaker.about.starts_with(about + ".") || weaker.about.starts_with(about + "["));
}

}  // namespace

std::vector<Invariant> mine_invariants(const ExampleSet& examples, const Head& head, const ExampleVisitor& visit) {
  Mines mines;
  take_samples(examples, mines);
  for (auto& [op, mine] : mines) mine.candidates = propose(mine.sample, loose_places(op, head));
  std::erase_if(mines, [](const auto& entry) { return entry.second.candidates.empty(); });
  refute(examples, mines, visit);

  std::vector<Invariant> invariants;
  for (const auto& [op, mine] : mines) {
    std::vector<const Candidate*> kept;
    for (size_t c = 0; c < mine.candidates.size() && kept.size() < kMostInvariants; ++c) {
      const Candidate& candidate = mine.candidates[c];
      const bool idle =
          std::ranges::any_of(kept, [&](const Candidate* other) { return makes_idle(*other, candidate); });
      if (mine.refuted.at(c) || idle || !evaluator_agrees(candidate, mine.sample)) continue;
      kept.push_back(&candidate);
      invariants.push_back({op, candidate.text, mine.support});
    }
  }
  return invariants;
}

}  // namespace understudy
