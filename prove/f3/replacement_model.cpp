#include "prove/f3/replacement_model.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "bundles/secrets.hpp"
#include "search/learn/study.hpp"

namespace understudy {
namespace {

// The replacement as the comparison sees it. It is not asked what the legacy leaves unjudged, and results that match
// one result of the legacy's are the same.
class AsCompared final : public Teacher {
 public:
  AsCompared(const Model& legacy, Conformance& conformance)
      : legacy_(legacy), conformance_(conformance), outputs_(legacy.machine.inputs) {
    for (size_t i = 0; i < legacy.machine.transitions.size() && legacy.exact(); ++i) {
      const Output output = legacy.machine.transitions[i].output;
      if (output != kUnjudged) outputs_[i % outputs_.size()].insert(output);
    }
  }

  std::vector<Outputs> ask(const std::vector<Word>& words) override {
    std::vector<Word> asked = words;
    for (Word& word : asked) word.resize(legacy_.exact() ? legacy_.machine.judged(word) : word.size());
    std::vector<Outputs> answers = conformance_.replacement.ask(asked);
    for (size_t i = 0; i < words.size(); ++i) {
      std::ranges::transform(asked[i], answers[i], answers[i].begin(),
                             std::bind_front(&AsCompared::standing_for, this));
      if (asked[i].size() < words[i].size()) answers[i] += kUnjudged;
    }
    return answers;
  }

 private:
  Output standing_for(Input input, Output output) {
    if (output >= standing_.size()) standing_.resize(output + 1, kUnjudged);
    if (standing_[output] != kUnjudged) return standing_[output];
    std::vector<Output> matched;
    std::ranges::copy_if(outputs_[input], std::back_inserter(matched),
                         [&](Output expected) { return conformance_.matches(input, expected, output); });
    return standing_[output] = matched.empty() ? output : first_to_match_.try_emplace(matched, output).first->second;
  }

  const Model& legacy_;
  Conformance& conformance_;
  std::vector<std::set<Output>> outputs_;  // the legacy's, by input
  std::vector<Output> standing_;
  std::map<std::vector<Output>, Output> first_to_match_;
};

}  // namespace

ReplacementModel learn_replacement(const Model& legacy, Conformance& conformance, const ReplacementRun& run,
                                   Seconds time) {
  Examinee& replacement = conformance.replacement;
  if (conformance.broke_down()) return {.obstacle = "it broke down"};
  Lesson lesson = lesson_for(legacy.alphabet, run.options);
  if (legacy.suite) {
    lesson.most_states += legacy.machine.size();
    lesson.extra_states = std::min<size_t>(legacy.suite->extra_states, 1);
    lesson.seeds = Tests(legacy.machine).cover();
    lesson.is_right = [&](const Machine& guess) {
      const auto matches = [&](State, Input input, Output a, Output b) { return conformance.matches(input, a, b); };
      return conformance.is_clean() && !shortest_difference(legacy.machine, guess, matches);
    };
  }
  std::vector<Word> differing = conformance.differing();
  differing.resize(std::min<size_t>(differing.size(), 8));
  lesson.seeds.insert(lesson.seeds.end(), differing.begin(), differing.end());
  AsCompared teacher(legacy, conformance);
  replacement.deadline = after(time);
  try {
    Learned learned = learn(teacher, lesson);
    if (learned.end == Learned::End::Contradiction) {
      std::vector<Observation> shown = replacement.results;
      for (const auto& [word, outputs] : learned.traces)
        redact_outputs(shown[outputs.back()], legacy.alphabet.calls[word.back()], run.translator.head(), {});
      return {.obstacle = contradiction_in(learned, legacy.alphabet, shown)};
    }
    std::string obstacle = learned.end == Learned::End::Exact ? "" : limit_of(learned);
    return {std::move(learned), std::move(obstacle)};
  } catch (const Breakdown& broken) {
    return {.obstacle = fmt::format("it broke down on {}", legacy.alphabet.labels(broken.word)),
            .suspect = broken.word};
  }
}

}  // namespace understudy
