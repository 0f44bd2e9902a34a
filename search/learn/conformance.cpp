#include "search/learn/conformance.hpp"

#include <algorithm>
#include <set>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "search/learn/export.hpp"
#include "search/likeness.hpp"

namespace understudy {
namespace {

constexpr std::string_view kRunner = "model";
constexpr size_t kMostSightings = 5000;
constexpr double kMostCallsInSecond = 2e6;
constexpr size_t kShorterCrashesSought = 8;

bool comes_first(const Word& a, const Word& b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }

// Whether the comparison, which may be looser than it was for learning, takes two results of one input as the same.
bool blurs_results(const Model& model, const Translator& translator) {
  constexpr size_t kMostCompared = 60;
  for (size_t input = 0; input < model.machine.inputs; ++input) {
    std::set<Output> outputs;
    for (State state = 0; state < model.machine.size() && outputs.size() < kMostCompared; ++state)
      outputs.insert(model.machine.at(state, input).output);
    outputs.erase(kUnjudged);
    const Call& call = model.alphabet.calls[input];
    Comparison how = translator.route(call).how;
    how.same_language = true;
    for (auto& [type, others] : how.errors) others.push_back(type);
    for (const Output a : outputs) {
      for (const Output b : outputs) {
        Identities none;
        if (a < b && compare({call, model.results[a]}, model.results[b], how, none).mismatches.empty()) return true;
      }
    }
  }
  return false;
}

void add_scope(Check& check, const Model& model) {
  List alphabet;
  for (const Input input : each_input(model.machine.inputs)) alphabet.emplace_back(model.alphabet.label(input));
  if (!model.exact()) check.scope.push_back({"depth", model.depth()});
  if (model.alphabet.construction) check.scope.push_back({"new", model.alphabet.construction->call.args});
  check.scope.push_back({"alphabet", alphabet});
}

}  // namespace

Check unrun_check(const std::string& subject, std::string reason) {
  return {.name = subject, .level = "f3", .runner = std::string(kRunner), .reason = std::move(reason)};
}

Conformance::Conformance(ReplacementRun& run, const Model& model)
    : replacement(run.host, run.translator, model.alphabet, run.options.jobs, std::nullopt),
      run_(run),
      model_(model),
      ledger_(run.translator, run.waivers, std::string(kRunner), "f3"),
      has_waivers_(!run.waivers.uses().empty()),
      judgements_(model.machine.inputs),
      extra_states_(model.suite ? model.suite->extra_states : 0) {}

const Conformance::Judgement& Conformance::judgement(Input input, Output legacy, Output replacement_output) {
  const auto [known, is_new] = judgements_[input].try_emplace({legacy, replacement_output});
  if (!is_new) return known->second;
  Trial trial{{{{model_.alphabet.calls[input], model_.results[legacy]}}},
              {{replacement.results[replacement_output]}, {{}}}};
  Identities none;
  judge(trial, run_.translator, none);
  const bool differs = !trial.outcomes.empty() && !trial.outcomes[0].mismatches.empty();
  const std::string id =
      differs ? difference_id(run_.translator.route(model_.alphabet.calls[input]), trial.outcomes[0].mismatches) : "";
  // What the sandbox stopped has no outcome, and is not taken for a match.
  if (trial.outcomes.empty()) trial.outcomes.push_back({{Mismatch()}});
  return known->second = {std::move(trial.example.steps[0]), std::move(trial.run.seen[0]), std::move(trial.outcomes[0]),
                          id};
}

const std::string& Conformance::id_at(const Place& place) {
  const auto& [where, input, legacy, seen] = place;
  return judgement(input, legacy, seen).id;
}

bool Conformance::matches(Input input, Output legacy, Output replacement_output) {
  return judgement(input, legacy, replacement_output).outcome.mismatches.empty();
}

bool Conformance::accepts(State state, Input input, Output legacy, Output replacement_output) {
  const Place place{state, input, legacy, replacement_output};
  if (matches(input, legacy, replacement_output)) return true;
  return sightings_.contains(place) ? !is_open(place) : run_.waivers.leaves_out(model_.alphabet.calls[input]);
}

void Conformance::compare(const Trace& legacy, const Outputs& seen, Sightings& into) {
  traces_ += seen.empty() ? 0 : 1;
  matched_.resize(replacement.results.size(), kUnjudged);
  std::vector<Place> earlier;
  for (size_t i = 0; i < seen.size(); ++i) {
    ++calls_;
    if (matched_[seen[i]] == legacy.outputs[i]) continue;
    const Outcome& outcome = judgement(legacy.word[i], legacy.outputs[i], seen[i]).outcome;
    if (outcome.matches()) matched_[seen[i]] = legacy.outputs[i];
    opaque_ += outcome.opaque && outcome.mismatches.empty() ? 1 : 0;
    if (outcome.mismatches.empty()) continue;
    const Word word = legacy.word.substr(0, i + 1);
    const uint64_t where = model_.exact() ? model_.machine.reached(word.substr(0, i)) : digest_with(0, {word});
    const Place place{where, word[i], legacy.outputs[i], seen[i]};
    // Past a difference only more of the same counts, so that one approval covers it; or anything, past a waived one.
    if (!has_waivers_ && !earlier.empty() && id_at(earlier[0]) != id_at(place)) return;
    const auto [known, is_new] = into.try_emplace(place);
    if (is_new || comes_first(word, known->second.legacy.word))
      known->second = {{word, legacy.outputs.substr(0, i + 1)}, seen.substr(0, i + 1), earlier};
    if (std::ranges::count(earlier, place) == 0) earlier.push_back(place);
  }
}

// False if there is no going on.
bool Conformance::run_traces(std::vector<Trace> traces, size_t longest, Sightings& into) {
  std::ranges::stable_sort(traces, {}, [](const Trace& trace) { return trace.word.size(); });
  std::vector<Word> words;
  words.reserve(traces.size());
  for (const Trace& trace : traces)
    words.push_back(trace.word.substr(0, std::min(longest, trace.outputs.find(kUnjudged))));
  const std::vector<Outputs> answers = replacement.run(words);
  bool finished = true;
  for (size_t i = 0; i < traces.size(); ++i) {
    compare(traces[i], answers[i], into);
    finished = finished && answers[i].size() == words[i].size();
  }
  const bool swamped = model_.exact() && into.size() > kMostSightings;
  if (replacement.breakdown) {
    broke_down_ = true;
    const Value* denial = find(replacement.breakdown->seen, "denied");
    doubt_ =
        denial ? denial_reason(*denial) : "some traces were not run, because the program broke down; fix that first";
  } else if (!finished) {
    doubt_ = "time ran out before every trace was run; give a larger --budget";
  } else if (swamped) {
    doubt_ = fmt::format("the other traces were not run, after {}", counted(kMostSightings, "difference"));
  }
  return finished && !replacement.breakdown && !swamped;
}

bool Conformance::run_words(std::vector<Word> words, size_t longest, Sightings& into) {
  for (Word& word : words) word.resize(std::min(longest, model_.machine.judged(word)));
  keep_longest(words);
  std::vector<Trace> traces;
  traces.reserve(words.size());
  for (const Word& word : words) traces.push_back({word, model_.machine.run(word)});
  return run_traces(std::move(traces), longest, into);
}

bool Conformance::run_evidence_up_to(size_t longest) {
  if (!model_.suite) return run_traces(model_.traces, longest, sightings_);
  const Tests tests(model_.machine);
  // These are all in the suite, but going first they find a program that is badly broken soon, and by a short way.
  if (model_.alphabet.construction && !run_words(tests.cover(), longest, sightings_)) return false;
  return tests.generate(*model_.suite, [&](std::vector<Word>& words) { return run_words(words, longest, sightings_); });
}

void Conformance::run_evidence() {
  if (model_.suite) {
    uint64_t digest = 0;
    Tests(model_.machine).generate(*model_.suite, [&](std::vector<Word>& words) {
      digest = digest_with(digest, words);
      return true;
    });
    if (digest != model_.digest) {
      doubt_ =
          "this understudy does not make the suite that the legacy passed; record again, or use the release that did";
      return;
    }
  }
  if (run_.options.budget) replacement.deadline = after(Seconds(*run_.options.budget));
  run_evidence_up_to(SIZE_MAX);
  // A crash ended the run, so a shorter way to one may be left. A hang takes too long to look for again.
  for (size_t i = 0; i < kShorterCrashesSought && replacement.breakdown && find(replacement.breakdown->seen, "crash");
       ++i) {
    const size_t length = replacement.breakdown->word.size();
    if (length == 1) break;
    replacement.restart();
    run_evidence_up_to(length - 1);
  }
}

void Conformance::run_predictions(const Suite& suite, Seconds time) {
  if (doubt_ || !differing().empty()) return;
  const Tests tests(model_.machine);
  if (const double calls = tests.size(suite.extra_states).calls; calls > time.count() * kMostCallsInSecond) {
    doubt_ = fmt::format("{} would take about {:.1e} calls; give fewer --extra-states, or a larger --budget",
                         counted(suite.extra_states, "extra state"), calls);
    return;
  }
  replacement.deadline = after(time);
  const auto take = [&](std::vector<Word>& words) { return run_words(words, SIZE_MAX, guesses_); };
  if (tests.generate(suite, take)) extra_states_ = suite.extra_states;
}

bool Conformance::run_word(const Word& word, bool observed) {
  if (replacement.breakdown) replacement.restart();
  replacement.deadline = Clock::time_point::max();
  const Outputs expected = model_.machine.run(word);
  const Outputs seen = replacement.run({word})[0];
  compare({word, expected}, seen, observed ? sightings_ : guesses_);
  return seen.size() == word.size() && !matches(word.back(), expected.back(), seen.back());
}

// Only its last step differs: any earlier difference is entered by a sighting of its own.
Trial Conformance::trial_of(const Sighting& sighting) {
  const auto& [word, outputs] = sighting.legacy;
  const Judgement& last = judgement(word.back(), outputs.back(), sighting.replacement.back());
  Trial trial{model_.example(sighting.legacy)};
  trial.example.steps.back() = last.expected;
  trial.run.seen.resize(trial.example.steps.size());
  trial.run.seen.back() = last.seen;
  trial.outcomes.resize(trial.example.steps.size());
  trial.outcomes.back() = last.outcome;
  if (trial.run.denial()) trial.outcomes.pop_back();
  return trial;
}

bool Conformance::is_open(const Place& place) {
  const auto known = sightings_.find(place);
  return known == sightings_.end() || ledger_.open_difference(trial_of(known->second)).has_value();
}

// Those that do not follow an open difference of another sort, the shortest first.
std::vector<const Conformance::Sighting*> Conformance::reportable() {
  std::map<Place, bool> open;
  const auto was_open = [&](const Place& place) {
    const auto [known, is_new] = open.try_emplace(place);
    if (is_new) known->second = is_open(place);
    return known->second;
  };
  std::vector<const Sighting*> found;
  for (const auto& [place, sighting] : sightings_) {
    const std::string& id = id_at(place);
    const auto hides_it = [&](const Place& other) { return id_at(other) != id && was_open(other); };
    if (std::ranges::none_of(sighting.earlier, hides_it)) found.push_back(&sighting);
  }
  std::ranges::sort(found, comes_first, [](const Sighting* sighting) -> const Word& { return sighting->legacy.word; });
  return found;
}

std::vector<Word> Conformance::differing() {
  std::vector<Word> words;
  for (const Sighting* sighting : reportable()) {
    if (ledger_.open_difference(trial_of(*sighting))) words.push_back(sighting->legacy.word);
  }
  return words;
}

std::string not_in_model(const std::string& operation) { return "the model has no call of " + operation; }

// Adds what was left out and assumed, and what the replacement did against a mere prediction.
void Conformance::qualify(Check& check) {
  const auto& [subject, construction, calls] = model_.alphabet;
  std::set<std::string_view> judged{kNew};
  for (const Input input : each_input(calls.size())) {
    if (model_.machine.judges(input)) judged.insert(calls[input].op);
  }
  for (const Operation& operation : find_subject(run_.translator.head().subjects, subject)->operations) {
    if (!judged.contains(operation.name)) check.excluded.push_back({not_in_model(operation.name)});
  }
  if (opaque_ > 0)
    check.excluded.push_back({"the legacy's result holds an opaque value, which equals nothing", opaque_});
  if (!model_.suite) return;
  if (const size_t cut = std::ranges::count(model_.machine.transitions, kUnjudged, &Transition::output); cut > 0)
    check.excluded.push_back(
        {"transitions on which the legacy fails by accident or cannot be judged; traces end there", cut});
  check.assumptions.push_back(fmt::format("Over the alphabet, neither program has more than {}.",
                                          counted(model_.machine.size() + extra_states_, "state")));
  if (extra_states_ > model_.suite->extra_states) {
    check.assumptions.push_back(fmt::format("The model is right, though the legacy was tested only for {}.",
                                            counted(model_.suite->extra_states, "extra state")));
  }
  if (!model_.alphabet.calls[0].reads.empty())
    check.assumptions.emplace_back("The clock stands still; only replay checks other times.");
  if (blurs_results(model_, run_.translator)) {
    check.assumptions.emplace_back(
        "No fault hides behind results that tell the model's states apart, but that a rule or a mapping takes as "
        "equal.");
  }
}

Check Conformance::check() {
  Check check{.name = model_.alphabet.subject, .level = model_.exact() ? "f3" : "f0", .runner = std::string(kRunner)};
  const std::vector<Word> open = differing();
  const Sighting* guess = nullptr;
  for (const auto& [place, sighting] : guesses_) {
    const auto& [state, input, legacy, seen] = place;
    if (!accepts(state, input, legacy, seen) && (!guess || comes_first(sighting.legacy.word, guess->legacy.word)))
      guess = &sighting;
  }
  for (const Sighting* sighting : reportable()) ledger_.enter(trial_of(*sighting));
  for (Check& part : ledger_.checks()) {
    std::ranges::move(part.differences, std::back_inserter(check.differences));
    std::ranges::move(part.waived, std::back_inserter(check.waived));
  }
  std::ranges::stable_sort(check.differences, {},
                           [](const Difference& found) { return found.input["steps"].list().size(); });

  check.reason = doubt_;
  if (!replacement.unexplained.empty()) {
    check.reason =
        "the program failed once, and not again when each call was run alone, so look for a leak or a race: it " +
        replacement.unexplained;
  }
  if (guess && (open.empty() || guess->legacy.word.size() < open[0].size())) {
    const auto& [word, outputs] = guess->legacy;
    const Observation& seen = judgement(word.back(), outputs.back(), guess->replacement.back()).seen;
    const std::string parting = fmt::format(
        "after {} the replacement {} where the model {}, but the legacy never ran that", model_.alphabet.labels(word),
        outcome_notation(seen, 200), outcome_notation(model_.results[outputs.back()], 200));
    if (open.empty()) check.reason = parting + "; try it on the legacy, or record with more --extra-states";
    if (!open.empty())
      check.differences[0].hint += (check.differences[0].hint.empty() ? "" : "\n") + ("Sooner still, " + parting);
  }
  check.cases = traces_;
  check.scope = {{"legacy_states", model_.machine.size()}, {"exact", model_.exact()}};
  if (model_.exact()) check.scope.push_back({"extra_states", extra_states_});
  check.scope.push_back({"calls", calls_});
  add_scope(check, model_);
  qualify(check);
  if (model_.exact()) check.graph = drawing_of(model_, open.empty() ? Word() : open[0]);
  return check;
}

}  // namespace understudy
