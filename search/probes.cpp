#include "search/probes.hpp"

#include <algorithm>

#include "bundles/number.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "bundles/traces.hpp"
#include "search/invent/inventor.hpp"
#include "sources/probing.hpp"

namespace understudy {
namespace {

using Cause = Unusable::Cause;

// In values and bytes of text, beside what the input holds.
constexpr size_t kLargestResult = 16'000;

size_t weight_of(const Value& value) {
  size_t weight = 0;
  for_each_value(value, [&](const Value& part) { weight += part.is(Kind::String) ? part.string().size() : 4; });
  return weight;
}

std::optional<std::pair<Cause, std::string>> fault_of(Step& step, const Record& extras, Accidents& accidents) {
  if (!trim_answers(step)) return {{Cause::Unanswered, "made a call that no recorded answer fits"}};
  if (std::optional<std::string> accident = accidents.in(step, extras)) return {{Cause::Accident, *accident}};
  const Value* clock = find(step.call.reads, "clock");
  const auto too_fine = [](const Value& reading) { return !reading.is(Kind::Int) || reading.integer() % 1000 != 0; };
  if (clock && clock->is(Kind::List) && std::ranges::any_of(clock->list(), too_fine))
    return {{Cause::Clock, "read the clock"}};
  if (accidents.is_beyond_doubles(step)) return {{Cause::Excess, "gave an integer beyond 2^53"}};
  size_t result = 0;
  for (const Member& member : step.seen) result += weight_of(member.value);
  if (result <= kLargestResult || result <= 8 * weight_of(step.call.args)) return std::nullopt;
  return {{Cause::Excess, "gave a very large result"}};
}

}  // namespace

std::vector<Run> run_all(const std::vector<Example>& examples, const Sessions& sessions, const Translator& translator,
                         bool cover) {
  std::vector<Run> runs(examples.size());
  const size_t shares = std::min(sessions.size(), examples.size());
  if (shares == 0) return runs;
  in_parallel(shares, [&](size_t share) {
    Batch batch;
    for (size_t i = share; i < examples.size(); i += shares) translator.add(batch, examples[i], cover);
    sessions[share]->run(batch);
    for (size_t i = share; i < examples.size(); i += shares)
      runs[i] = translator.read(batch, batch.units[i / shares], examples[i]);
  });
  return runs;
}

void prefer_probes(const Host& host, const std::vector<fs::path>& files, const std::vector<Example>& seeds,
                   const Translator& translator, std::optional<Seconds> timeout, Sessions& sessions) try {
  std::map<fs::path, std::string> copies;
  uint64_t next = 4;
  for (size_t i = 0; i < files.size() && host.measures_coverage(); ++i) {
    if (std::optional<std::string> text = with_probes(files[i], next)) copies[files[i]] = std::move(*text);
  }
  if (copies.empty()) return;
  host.set_probed(copies);
  Opening how(Inputs::Invented, true, timeout);
  how.probed = true;
  Sessions probed = host.open(sessions.size(), UINT64_MAX, how);
  const std::vector<Run> plain = run_all(seeds, sessions, translator, true);
  const std::vector<Run> runs = run_all(seeds, probed, translator, true);
  // Results may hold noise, so only how each call ended is compared.
  const auto ending = [](const Observation& seen) {
    return find(seen, "error") ? (*find(seen, "error"))["type"] : seen[0].key;
  };
  const auto counted = [](const Run& run) {
    return std::ranges::any_of(coverage_of(run), [](const auto& pieces) { return !pieces.empty(); });
  };
  for (size_t i = 0; i < seeds.size(); ++i) {
    if (!std::ranges::equal(plain[i].seen, runs[i].seen, {}, ending, ending)) return;
  }
  if (std::ranges::any_of(runs, counted)) sessions = std::move(probed);
} catch (const Error&) {
  return;
}

StepCoverage coverage_of(const Run& run) {
  StepCoverage coverage;
  for (const Record& extras : run.extras) {
    std::vector<uint64_t>& pieces = coverage.emplace_back();
    const Value* listed = find(extras, "coverage");
    for (size_t i = 0; listed && listed->is(Kind::List) && i < listed->list().size(); ++i) {
      if (listed->list()[i].is(Kind::Int)) pieces.push_back(listed->list()[i].integer());
    }
  }
  return coverage;
}

size_t first_refused(const Run& run) {
  const auto refused = [](const Record& extras) { return find(extras, "refused") != nullptr; };
  return std::ranges::find_if(run.extras, refused) - run.extras.begin();
}

size_t adopt(Example& example, Run& run) {
  const size_t finished = std::min(run.seen.size() - (run.failed() ? 1 : 0), first_refused(run));
  for (size_t i = 0; i < finished; ++i) {
    Step& step = example.steps[i];
    step.seen = std::move(run.seen[i]);
    Call made = take_call(run.extras[i]);
    if (!made.answers.empty()) step.call.answers = std::move(made.answers);
    if (!made.reads.empty()) step.call.reads = std::move(made.reads);
    if (step.call.op == kNew && find(step.seen, "error")) return i + 1;
  }
  return finished;
}

void heed(const std::vector<Cause>& causes, size_t inputs, Inventor& inventor) {
  const auto count = [&](Cause cause) -> size_t { return std::ranges::count(causes, cause); };
  if (count(Cause::Clock) > 0) inventor.give_clock();
  if (count(Cause::Hang) > 0 || count(Cause::Excess) * 8 > inputs) inventor.mutator.rein_in();
}

std::optional<Unusable> adopt_invented(Example& example, Run& run, Accidents& accidents) {
  std::optional<Unusable> unusable;
  if (run.failed()) {
    const auto& [how, text] = run.seen.back()[0];
    unusable = {run.denial()    ? Cause::Denied
                : how == "hang" ? Cause::Hang
                                : Cause::Crash,
                example.steps[run.seen.size() - 1].call, failure_phrase(text)};
  }
  example.steps.resize(adopt(example, run));
  for (size_t i = 0; i < example.steps.size(); ++i) {
    // The steps after it may count on an object that did not come.
    if (auto& [call, seen, noise] = example.steps[i]; !call.binds.empty() && handed_out(call, seen).empty()) {
      call.binds.clear();
      example.steps.resize(i + 1);
    }
    auto fault = fault_of(example.steps[i], run.extras[i], accidents);
    if (!fault) continue;
    unusable = {fault->first, std::move(example.steps[i].call), std::move(fault->second)};
    example.steps.resize(i);
  }
  return unusable;
}

}  // namespace understudy
