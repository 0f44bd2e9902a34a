#include "synthesize/redeclare.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

// What only a recording can act on.
std::string recording_terms(const Declarations& declared) {
  return to_json(to_record({.externals = declared.externals, .redactions = declared.redactions}));
}

bool provides_for(const std::vector<Rule>& rules, const std::string& op, const std::string& noise) {
  const Path path = parse_path(noise);
  return std::ranges::any_of(rules, [&](const Rule& rule) {
    return applies_to(rule.op, op) && (rule.ignore || rule.tolerance ? covers : matches)(rule.path, path);
  });
}

}  // namespace

std::vector<Rule> redeclare(Head& head, const Boundary& boundary) {
  std::vector<Subject> subjects = boundary.subjects;
  for (Subject& subject : subjects) {
    const Subject* recorded = find_subject(head.subjects, subject.name);
    if (!recorded && subject.operations.empty())
      fail("{}: {} is not in the corpus; run `understudy record` again", subject.place, subject.name);
    if (!recorded) continue;
    const auto state = [](const Subject& of) { return of.state ? of.state->text() : ""; };
    if (subject.stateful != recorded->stateful || state(subject) != state(*recorded)) {
      fail("{}: `state` or `stateful` of {} has changed since the recording; run `understudy record` again",
           subject.place, subject.name);
    }
    if (subject.operations.empty()) subject.operations = recorded->operations;
    if (recorded->find(kNew) && !subject.find(kNew))
      subject.operations.insert(subject.operations.begin(), *recorded->find(kNew));
    for (Operation& operation : subject.operations) {
      if (const Operation* known = recorded->find(operation.name)) operation.parameters = known->parameters;
    }
  }
  check_names(boundary.declared, subjects);
  if (recording_terms(boundary.declared) != recording_terms(head.declared)) {
    fail("`externals:` or `redact:` in boundary.yml has changed since the recording; run `understudy record` again");
  }
  std::vector<Rule> new_rules = boundary.declared.rules;
  for (const Rule& old : head.declared.rules) {
    std::erase_if(new_rules, [&](const Rule& rule) { return rule.description() == old.description(); });
  }
  head.subjects = std::move(subjects);
  head.declared = boundary.declared;
  return new_rules;
}

void revise_examples(ExampleSet& examples, Head& head, const std::vector<Rule>& new_rules) {
  std::erase_if(head.gaps, [&](const Gap& gap) {
    return gap.kind == "noise" && !gap.at.empty() && provides_for(new_rules, gap.op, gap.at);
  });
  const auto undeclared = [&](const Step& step) {
    const Subject* subject = find_subject(head.subjects, step.call.subject);
    return !subject || !subject->find(step.call.op);
  };
  for (size_t i = 0, count = examples.size(); i < count; ++i) {
    Example example = parse_example(examples[i]);
    const auto cut = std::ranges::find_if(example.steps, undeclared);
    if (cut != example.steps.end()) {
      add_gap(head.gaps,
              {"undeclared", cut->call.name(), "",
               "calls were recorded, but boundary.yml no longer lists this operation; a trace ends before it"});
      example.steps.erase(cut, example.steps.end());
    }
    for (Step& step : example.steps) {
      std::erase_if(step.noise,
                    [&](const std::string& path) { return provides_for(new_rules, step.call.name(), path); });
    }
    examples.remove(i);
    if (!example.steps.empty()) examples.add(example);
  }
  examples.sort();
}

}  // namespace understudy
