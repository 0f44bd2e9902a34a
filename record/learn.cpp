#include "record/learn.hpp"

#include <algorithm>
#include <set>

#include "bundles/text.hpp"
#include "search/learn/study.hpp"

namespace understudy {
namespace {

constexpr size_t kExamplesOfOperation = 4;

// Replay needs an example of every operation. Each shows another result.
void add_examples(const Model& model, const Ground& ground, std::vector<Example>& examples) {
  std::set<std::string> recorded;
  for (const Example& seed : ground.seeds) {
    for (const Step& step : seed.steps) recorded.insert(step.call.name());
  }
  const std::vector<Word> access = access_words(model.machine);
  for (const Input input : each_input(model.machine.inputs)) {
    if (recorded.contains(model.alphabet.calls[input].name())) continue;
    std::set<Output> shown{kUnjudged};
    for (State state = 0; state < model.machine.size() && shown.size() <= kExamplesOfOperation; ++state) {
      const Word word = access[state] + input;
      if (shown.insert(model.machine.at(state, input).output).second)
        examples.push_back(model.example({word, model.machine.run(word)}));
    }
  }
}

std::string summary_of(const Model& model, uint64_t calls) {
  return fmt::format("Learned {} of {} from {}: {} over {}{}.\n", model.exact() ? "a model" : "a partial model",
                     model.alphabet.subject, counted(calls, "call"), counted(model.machine.size(), "state"),
                     counted(model.machine.inputs, "input"),
                     model.suite ? ", tested for " + counted(model.suite->extra_states, "extra state") : "");
}

}  // namespace

Learning learn_models(const std::vector<Ground>& grounds, const Host& legacy, const Head& head,
                      const RecordOptions& options, GapList& gaps) {
  Learning learning;
  for (const Ground& ground : grounds) {
    if (!ground.traces || legacy.is_per_call() || !has_state(*find_subject(head.subjects, ground.subject))) continue;
    try {
      Study study(legacy, head, ground, options.run);
      const std::optional<Model> model =
          study.learn(Seconds(options.run.budget.value_or(options.explore)), options.extra_states);
      for (Gap& gap : study.gaps) gaps.add(std::move(gap));
      if (!model) continue;
      learning.models.push_back(to_value(*model));
      add_examples(*model, ground, learning.examples);
      learning.summary += summary_of(*model, study.calls);
    } catch (const SandboxError&) {
      gaps.add(
          {std::string(kNoModel), ground.subject, "", "it has no model, since the legacy does not run in the sandbox"});
    }
  }
  return learning;
}

}  // namespace understudy
