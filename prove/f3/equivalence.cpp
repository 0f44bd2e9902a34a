#include "prove/f3/equivalence.hpp"

#include <algorithm>

#include "bundles/secrets.hpp"
#include "bundles/text.hpp"
#include "prove/f3/replacement_model.hpp"
#include "prove/f3/rules.hpp"
#include "search/learn/export.hpp"
#include "search/learn/study.hpp"
#include "search/live_oracle.hpp"

namespace understudy {
namespace {

constexpr double kSecondsToLearn = 60;

void write_model(const std::string& stem, const Model& model) {
  write_file(stem + ".dot", to_dot(model));
  write_file(stem + ".aut", to_aut(model));
}

class Equivalence {
 public:
  Equivalence(const Project& project, ComparisonRun& run, const EquivalenceOptions& options)
      : run_(run),
        options_(options),
        head_(run.bundle.head()),
        stored_(models_in(head_)),
        rules_(read_temporal_rules(project.boundary, head_.subjects)),
        time_(run.options.budget.value_or(kSecondsToLearn)) {
    std::string absence;
    legacy_ = find_legacy(project, run, absence);
    if (!legacy_ || legacy_->is_per_call()) return;
    Grounds collected;
    collected.add(run.bundle);
    grounds_ = collected.take();
  }

  Check check(const Subject& subject) {
    const auto own = [&](const Model& model) { return model.alphabet.subject == subject.name; };
    const auto found = std::ranges::find_if(stored_, own);
    const Model* stored = found == stored_.end() ? nullptr : &*found;
    const auto ground =
        std::ranges::find_if(grounds_, [&](const Ground& one) { return one.traces && one.subject == subject.name; });
    if (ground == grounds_.end())
      return stored ? compare(*stored, nullptr) : unrun_check(subject.name, why_no_model(subject.name, head_.gaps));
    Study study(*legacy_, head_, *ground, run_.options);
    const std::optional<Model> model = study.learn(time_, options_.extra_states, stored);
    relearned[subject.name] = study.gaps;
    return model ? compare(*model, &study) : unrun_check(subject.name, why_no_model(subject.name, study.gaps));
  }

  // A rule whose subject had no model is inconclusive.
  std::vector<Check> rule_checks() {
    for (const TemporalRule& rule : rules_) rule_checks_.push_back(check_rule(rule, {}, {"the legacy"}));
    return std::move(rule_checks_);
  }

  std::map<std::string, std::vector<Gap>> relearned;  // by subject

 private:
  // `study` is the living legacy, if there is one.
  Check compare(const Model& model, Study* study) {
    Conformance conformance(run_, model);
    conformance.run_evidence();
    if (model.suite && options_.extra_states > model.suite->extra_states)
      conformance.run_predictions({options_.extra_states.value_or(0), 0, model.suite->seed}, time_);
    auto [learned, obstacle, suspect] = learn_replacement(model, conformance, run_, time_);
    if (learned)
      suspect =
          shortest_difference(model.machine, learned->machine, std::bind_front(&Conformance::accepts, &conformance));
    const std::vector<Word> known = conformance.differing();
    bool borne_out = true;
    if (suspect && model.machine.judged(*suspect) == suspect->size() &&
        (known.empty() || suspect->size() < known[0].size())) {
      const bool observed = study && study->confirms(model, *suspect);
      // With the legacy at hand, a prediction is either seen or wrong.
      borne_out = (observed || (!study && model.exact())) && conformance.run_word(*suspect, observed);
    }

    check_rules(model, study, learned ? &learned->machine : nullptr, obstacle.empty(), conformance.replacement);
    Check check = conformance.check();
    check.level = "f3";
    check.scope.insert(check.scope.begin() + 1,
                       {{"replacement_states", learned ? Value(learned->machine.size()) : Value()},
                        {"oracle", study ? "legacy" : "model"}});
    set(check.scope, "exact", model.exact() && obstacle.empty());
    check.scope.push_back({"equivalence", options_.equivalence});
    if (!check.reason && check.differences.empty()) check.reason = doubt_about(model, obstacle, borne_out);
    if (!options_.export_prefix.empty()) export_both(model, std::move(learned), conformance.replacement.results);
    return check;
  }

  void check_rules(const Model& model, Study* study, const Machine* learned, bool is_exact, Examinee& examinee) {
    const RuledProgram legacy{"the legacy", &model.machine, model.exact(), &model.results, [&](const Word& word) {
                                return study && study->confirms(model, word) ? std::optional(model.machine.run(word))
                                                                             : std::nullopt;
                              }};
    const RuledProgram replacement{"the replacement", learned, is_exact, &examinee.results, [&](const Word& word) {
                                     if (examinee.breakdown) examinee.restart();
                                     examinee.deadline = Clock::time_point::max();
                                     return std::optional(examinee.run({word})[0]);
                                   }};
    const auto is_own = [&](const TemporalRule& rule) { return rule.subject == model.alphabet.subject; };
    for (const TemporalRule& rule : rules_) {
      if (!is_own(rule)) continue;
      for (const RuledProgram* program : {&legacy, &replacement})
        rule_checks_.push_back(check_rule(rule, model.alphabet, *program));
    }
    std::erase_if(rules_, is_own);
  }

  static std::optional<std::string> doubt_about(const Model& model, const std::string& obstacle, bool borne_out) {
    if (!model.exact()) {
      return fmt::format(
          "the legacy's model is partial, since {}. The traces that were run match, and learning reached a "
          "depth of {}. If it has finitely many states, learn it with --budget SECONDS",
          model.limit, counted(model.depth(), "call"));
    }
    if (!obstacle.empty())
      return "the replacement passed the legacy's suite, but could not be learned, since " + obstacle;
    if (borne_out) return std::nullopt;
    return "the two machines differ, but running the programs does not bear that out; give more --extra-states";
  }

  void export_both(const Model& legacy, std::optional<Learned> learned, const std::vector<Observation>& results) const {
    const bool several = std::ranges::count_if(head_.subjects, has_state) > 1;
    std::string name = legacy.alphabet.subject;
    std::ranges::replace(name, '/', '_');
    const std::string stem = options_.export_prefix + (several ? "." + name : "");
    write_model(stem, legacy);
    if (!learned) return;
    learned->traces.clear();
    Model replacement = model_of(std::move(*learned), legacy.alphabet, results);
    std::vector<bool> redacted(replacement.results.size());
    for (size_t i = 0; i < replacement.machine.transitions.size(); ++i) {
      const Output output = replacement.machine.transitions[i].output;
      if (!redacted[output])
        redact_outputs(replacement.results[output], legacy.alphabet.calls[i % legacy.machine.inputs], head_, {});
      redacted[output] = true;
    }
    write_model(stem + ".replacement", replacement);
  }

  ComparisonRun& run_;
  const EquivalenceOptions& options_;
  const Head& head_;
  std::vector<Model> stored_;
  std::vector<TemporalRule> rules_;
  std::vector<Check> rule_checks_;
  Seconds time_;
  std::unique_ptr<Host> legacy_;
  std::vector<Ground> grounds_;  // none unless the legacy can be learned
};

}  // namespace

Report compare_machines(const Project& project, const RunOptions& run_options, const EquivalenceOptions& options) {
  ComparisonRun run(project, run_options);
  for (const auto& session : run.sessions) session->hang_up();
  Equivalence equivalence(project, run, options);
  std::vector<Check> checks;
  for (const Subject& subject : run.bundle.head().subjects) {
    if (!has_state(subject)) {
      checks.emplace_back(unrun_check(subject.name, "it has no objects and is not `stateful`; use f2 or f4")).skipped =
          true;
      continue;
    }
    try {
      checks.push_back(equivalence.check(subject));
    } catch (const SandboxError& error) {
      checks.push_back(unrun_check(subject.name, error.what()));
    }
  }
  std::ranges::move(equivalence.rule_checks(), std::back_inserter(checks));
  Report report = run.report(std::move(checks));
  report.seed = run_options.seed;
  for (const auto& relearned : equivalence.relearned) {
    std::erase_if(report.gaps, [&](const Gap& gap) { return is_about_model(gap, relearned.first); });
    report.gaps.insert(report.gaps.end(), relearned.second.begin(), relearned.second.end());
  }
  return report;
}

}  // namespace understudy
