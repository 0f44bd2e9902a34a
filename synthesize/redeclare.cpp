#include "synthesize/redeclare.hpp"

#include <algorithm>
#include <set>

#include "bundles/bundle.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/requirements.hpp"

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

// Whether what a model of `before` predicts may no longer be what a replacement owes.
bool outdates_model(const Subject& before, const Declarations& old, const Subject* now, const Declarations& declared) {
  return !now || std::ranges::any_of(before.operations, [&](const Operation& operation) {
    const std::string name = before.name + "." + operation.name;
    const auto withdrawn = [&](const Rule& rule) {
      return !rule.tolerance && applies_to(rule.op, name) &&
             std::ranges::count(declared.rules, rule.description(), &Rule::description) == 0;
    };
    const auto names_ids = [&](const Rule& rule) { return rule.placeholder && applies_to(rule.op, name); };
    const auto requirements = [&](const Declarations& in) {
      std::set<std::string> texts;
      for (const Contract& contract : in.contracts) {
        if (!applies_to(contract.op, name)) continue;
        for (const Expression& requirement : contract.requirements) texts.insert(requirement.text());
      }
      return texts;
    };
    return !now->find(operation.name) || std::ranges::any_of(old.rules, withdrawn) ||
           std::ranges::any_of(declared.rules, names_ids) ||
           !std::ranges::includes(requirements(old), requirements(declared));
  });
}

void drop_outdated_models(Head& head, const std::vector<Subject>& subjects, const Declarations& declared) {
  for (const Subject& before : head.subjects) {
    const auto its = [&](const Value& model) { return model["subject"] == before.name; };
    if (outdates_model(before, head.declared, find_subject(subjects, before.name), declared) &&
        std::erase_if(head.models, its) > 0) {
      head.gaps.push_back({"no_model", before.name, "",
                           "it has no model, since its operations, `requires` or `compare` rules have changed",
                           "run `understudy record` again"});
    }
  }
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
  drop_outdated_models(head, subjects, boundary.declared);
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
    if (example.from == kExplored) keep_within_requirements(example, head.declared.contracts);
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
