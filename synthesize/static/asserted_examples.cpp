#include "synthesize/static/asserted_examples.hpp"

#include <algorithm>

#include "bundles/asserted.hpp"
#include "bundles/error.hpp"
#include "bundles/secrets.hpp"
#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/terms/assertions.hpp"
#include "synthesize/static/test_run.hpp"

namespace understudy::statics {
namespace {

std::string place_of(const Example& example) { return example.from.substr(example.from.find(':') + 1); }

std::string id_of(std::string_view line) {
  ExampleText text;
  text.scan(line);
  return std::string(text.id);
}

std::set<std::string> reassigned_names(const Term& file) {
  std::set<std::string> assigned, again;
  for_each_term(file, [&](const Term& term) {
    const bool updates = term.is(Form::Unknown) &&
                         (term.text.find("assignment") != std::string::npos || term.text == "update_expression");
    // `CASES.append(...)` and `LIMITS[0] = ...` change it too.
    const bool changes =
        (term.is(Form::Call) && term[0].is(Form::Member)) || (term.is(Form::Assign) && !term[0].is(Form::Name));
    const Term& named = changes ? term[0][0] : term[0];
    const bool imports = term[1].is(Form::Module) || term[1][0].is(Form::Module);
    const bool first = term.is(Form::Assign) && !changes && (imports || assigned.insert(named.text).second);
    if (updates || (term.is(Form::Assign) && !first && !changes) || (changes && assigned.contains(named.text)))
      again.insert(named.text);
  });
  return again;
}

class Extraction {
 public:
  Extraction(Head& head, const LegacySource& legacy) : head_(head), legacy_(legacy) {}

  void read(const fs::path& path, const std::string& name) {
    const std::optional<SourceFile> source = SourceFile::read(path, legacy_.dialect().language);
    if (!source || dialect_named(source->root().grammar().name) != &legacy_.dialect()) {
      fail("{}: this test is not in the legacy's language, {}", shown(path), legacy_.dialect().language);
    }
    if (source->root().has_error()) {
      const std::vector<Node> nodes = source->root().descendants();
      const auto last = std::find_if(nodes.rbegin(), nodes.rend(), [](Node node) { return node.has_error(); });
      head_.gaps.push_back({"unextracted", "", fmt::format("{}:{}", name, last->line()),
                            "this could not be parsed, so the tests around it are left out"});
    }
    const Term terms = terms_of(*source);
    const TestFile file{path, name, legacy_, head_.subjects, reassigned_names(terms)};
    std::set<int> unread;
    for_each_term(terms, [&](const Term& term) {
      if (is_assertion(term)) unread.insert(term.line);
    });
    found += unread.size();
    for (const TestCase& test : test_cases(terms)) {
      for (auto& [example, lines] : follow(test, file)) {
        for (const int line : lines) unread.erase(line);
        keep(std::move(example));
      }
    }
    if (unread.empty()) return;
    left_out += unread.size();
    std::vector<std::string> numbers;
    numbers.reserve(unread.size());
    for (const int line : unread) numbers.push_back(std::to_string(line));
    head_.gaps.push_back(
        {"unextracted", "", fmt::format("{}:{}", name, numbers[0]),
         "no example was read from the assertions on these lines: " + abridged(joined(numbers, ", "), 200),
         "`understudy record` sees the calls of any test that runs", unread.size()});
  }

  std::map<std::string, Example> by_id;
  size_t found = 0, left_out = 0;

 private:
  void keep(Example example) {
    const std::string op = example.steps.back().call.name();
    // Without the legacy, nothing says what it would make of a stand-in.
    if (redact_inputs(example, head_, {})) {
      return add_gap(head_.gaps,
                     {"secret", op, place_of(example), "this assertion passes a secret, so it is left out"});
    }
    for (Step& step : example.steps) redact_outputs(step.seen, step.call, head_, {});
    std::string line;
    write_example(line, example);
    const auto [known, is_new] = by_id.try_emplace(id_of(line), example);
    if (is_new || known->second.steps.empty() || agree(known->second, example) || agree(example, known->second)) {
      // Of two assertions on one call, that on its value says more.
      if (!known->second.steps.empty() && !states_result(known->second.steps.back().seen)) known->second = example;
      return;
    }
    add_gap(head_.gaps, {"conflict", op, place_of(example),
                         "this assertion and that at " + place_of(known->second) +
                             " expect different results of one input, so both are left out",
                         "if the subject keeps state between calls, give it `stateful: true`"});
    known->second.steps.clear();
  }

  // Whether what `seen` did, or is asserted to do, would satisfy `asserted`.
  static bool agree(const Example& asserted, const Example& seen) {
    return std::ranges::equal(asserted.steps, seen.steps, [](const Step& a, const Step& b) {
      Identities none;
      const bool both_raise = find(a.seen, "error") && find(b.seen, "error");
      return both_raise || *find(b.seen, kAsserted) == "returns" || compare(a, b.seen, {}, none).mismatches.empty();
    });
  }

  Head& head_;
  const LegacySource& legacy_;
};

}  // namespace

std::string add_asserted_examples(Head& head, ExampleSet& examples, const std::vector<fs::path>& tests,
                                  const LegacySource& legacy, const fs::path& root) {
  Extraction extraction(head, legacy);
  for (const fs::path& test : tests) extraction.read(test, test.lexically_relative(root));
  const size_t recorded = examples.size();
  for (size_t i = 0; i < recorded; ++i) extraction.by_id.erase(id_of(examples[i]));
  for (const auto& [id, example] : extraction.by_id) {
    if (example.steps.empty()) continue;
    Subject& subject = *std::ranges::find(head.subjects, example.steps[0].call.subject, &Subject::name);
    if (example.trace && !subject.find(kNew))
      subject.operations.insert(subject.operations.begin(), {std::string(kNew)});
    const Call& last = example.steps.back().call;
    if (recorded > 0 && subject.find(last.op)->examples == 0) {
      add_gap(head.gaps, {"static_only", last.name(), "", "no call was recorded, so only what tests assert is known",
                          "call it in the driver or in --inputs"});
    }
    examples.add(example);
  }
  examples.sort();
  if (examples.size() == 0) {
    fail(
        "no example could be read from the {} in {}; an assertion must compare a call of an operation, on literal "
        "arguments, with a literal",
        counted(extraction.found, "assertion"), counted(tests.size(), "test file"));
  }
  if (examples.size() > recorded) {
    head.assumptions.emplace_back(
        "The legacy passes the assertions that were read from its tests, and does so without set-up in other files.");
  }
  return fmt::format("Read {} of {} in {}, which gave {}.\n", extraction.found - extraction.left_out,
                     counted(extraction.found, "assertion"), counted(tests.size(), "test file"),
                     counted(examples.size() - recorded, recorded > 0 ? "further example" : "example"));
}

}  // namespace understudy::statics
