#include "synthesize/synthesize.hpp"

#include "bundles/bundle.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "reports/gap_lines.hpp"
#include "synthesize/census.hpp"
#include "synthesize/invariants.hpp"
#include "synthesize/redeclare.hpp"

namespace understudy {
namespace {

// Mines the invariants in the same pass.
Census take_census(const ExampleSet& examples, Head& head, const Project& project) try {
  std::vector<Census> parts(core_count());
  head.invariants =
      mine_invariants(examples, head, [&](const Example& example, size_t thread) { parts[thread].add(example); });
  Census whole;
  for (const Census& part : parts) whole.merge(part);
  return whole;
} catch (const Error&) {
  // A second reading names the line.
  ExampleSet again;
  if (fs::exists(project.corpus)) load_corpus(project.corpus, again, [](const Example&, size_t) {});
  throw;
}

void add_conclusions(Head& head) {
  for (const Subject& subject : head.subjects) {
    for (const Operation& operation : subject.operations) {
      if (operation.examples > 0 || operation.name == kNew) continue;
      head.gaps.push_back({"no_examples", subject.name + "." + operation.name, "",
                           "no call of this operation was recorded, so `verify` cannot pass",
                           "call it in the driver or in --inputs, or leave it out of `operations:`"});
    }
  }
  head.assumptions.emplace_back(
      "Only what crosses the boundary counts: files, databases and services are not observed, unless they are "
      "externals.");
  if (head.declared.externals.empty()) return;
  head.assumptions.emplace_back("Each external would answer the replacement as it answered the legacy.");
  head.assumptions.emplace_back(
      "No external is called long after an operation returned: work that it leaves behind is followed for about a "
      "second, and only in Java, JavaScript, Python and Ruby.");
}

}  // namespace

std::string synthesize(const Project& project, const StaticOptions& options) {
  ExampleSet examples;
  Head head = options.only ? static_head(project, options) : load_corpus(project.corpus, examples, nullptr);
  const auto contracts = [&] { return to_json(to_record({.contracts = head.declared.contracts})); };
  const std::string recorded_contracts = contracts();
  const std::vector<Rule> new_rules =
      fs::exists(project.boundary) ? redeclare(head, load_boundary(project)) : std::vector<Rule>();
  examples.sort();
  const size_t loaded = examples.size();
  const Census census = take_census(examples, head, project);
  const bool revised =
      !census.describe(head.subjects) || (census.saw_noise && !new_rules.empty()) || contracts() != recorded_contracts;
  if (revised) revise_examples(examples, head, new_rules);
  examples.resolve_conflicts(head.declared.rules, head.gaps);
  const std::string read = add_static_evidence(head, examples, project, options);
  if (revised || examples.size() != loaded || !options.tests.empty())
    take_census(examples, head, project).describe(head.subjects);
  if (examples.size() == 0)
    fail("{}: the corpus has no example of the boundary's operations; run `understudy record`", shown(project.corpus));
  add_conclusions(head);

  BundleWriter bundle(project.spec, head);
  for (size_t i = 0; i < examples.size(); ++i) bundle.add(examples[i]);
  const std::string checksum = bundle.finish();
  return read + fmt::format("Wrote {} to {}, with the checksum {}.\n{}Next: understudy verify --require FILE\n",
                            counted(examples.size(), "example"), shown(project.spec), checksum.substr(0, 12),
                            gap_lines(head.gaps));
}

}  // namespace understudy
