#include "search/reproductions.hpp"

#include <algorithm>

#include "bundles/json.hpp"
#include "reports/reproduction.hpp"

namespace understudy {
namespace {

std::vector<Call> calls_as_sent(const Example& example, const Translator& translator, const Launch& launch) {
  Batch batch;
  batch.begin_unit(0, false);
  for (size_t i = 0; i < example.steps.size(); ++i) translator.add_step(batch, example, i);
  std::vector<Call> calls;
  for (size_t i = 0; i < batch.units[0].count; ++i) {
    Record members = parse_members(batch.request(i));
    Call& call = calls.emplace_back(take_call(members));
    call.subject = find_subject(launch.subjects, call.subject)->target;
  }
  return calls;
}

void note_rules(Reproduction& made, const Route& route, const Head& head) {
  made.loosened = !route.how.rules.empty() || std::ranges::any_of(head.gaps, [&](const Gap& gap) {
    return gap.kind == "noise" && gap.op == route.name;
  });
  for (const Rule& rule : route.how.rules) {
    made.tolerance = std::max(made.tolerance, rule.tolerance.value_or(0));
    if (rule.unordered || rule.placeholder) made.obstacle = "an `unordered` or `placeholder` rule applies to it";
  }
}

Reproduction reproduction_of(const Check& check, const Difference& difference, const Translator& translator,
                             const Launch& launch) try {
  const Program& program = launch.program;
  if (program.form != Program::Form::Require) fail("the replacement is a process, which a test cannot load");
  Reproduction made;
  for (const std::string& word : program.words)
    made.files.push_back(fs::exists(program.root / word) ? (program.root / word).string() : word);
  Example example = example_of(check.name, difference.input);
  if (example.steps.empty() || !difference.legacy.is(Kind::Record)) fail("no call shows it");
  made.calls = calls_as_sent(example, translator, launch);
  Step& last = example.steps.back();
  const Route& route = translator.route(last.call);
  last.seen = difference.legacy.record();
  translator.reshape_expected(last);
  made.expected = last.seen;
  made.result = route.mapping.result;
  made.state = route.state;
  made.same_language = route.how.same_language;
  // A `raises` contract starts with its type.
  const Value& contract = difference.legacy["contract"];
  const Value& type = difference.legacy["error"]["type"];
  for (const auto& [legacy, own] : route.how.errors) {
    if (type == legacy || (contract.is(Kind::String) && contract.string().starts_with("raises " + legacy + " ")))
      made.errors = own;
  }
  const bool reads_args = contract.is(Kind::String) || (made.result && made.result->uses("args"));
  if (reads_args) made.expected.push_back({"args", last.call.args});
  if (reads_args) made.expected.push_back({"kwargs", last.call.kwargs});
  note_rules(made, route, translator.head());
  return made;
} catch (const Error& error) {
  return {.obstacle = error.what()};
}

}  // namespace

void add_reproductions(std::vector<Check>& checks, const Translator& translator, const Launch& launch) {
  for (Check& check : checks) {
    for (Difference& difference : check.differences) {
      if (!difference.reproduction)
        difference.reproduction =
            std::make_shared<Reproduction>(reproduction_of(check, difference, translator, launch));
    }
  }
}

}  // namespace understudy
