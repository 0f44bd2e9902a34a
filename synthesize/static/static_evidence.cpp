#include "synthesize/static/static_evidence.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/effects/migration.hpp"
#include "synthesize/static/asserted_examples.hpp"
#include "synthesize/static/comment_contracts.hpp"
#include "synthesize/static/glob.hpp"
#include "synthesize/static/guard_contracts.hpp"
#include "synthesize/static/lcov.hpp"

namespace understudy {
namespace {

using namespace statics;

// Only the command tells Python 2 from Python 3.
std::string language_by_command(const Boundary& boundary) {
  const std::vector<std::string>& command = boundary.legacy.runtime.empty() ? boundary.driver : boundary.legacy.runtime;
  return !command.empty() && fs::path(command[0]).filename().string().starts_with("python2") ? "python2" : "";
}

void describe_from_source(Subject& subject, const LegacySource& legacy) {
  const bool listed = !subject.operations.empty();
  const std::vector<const FunctionDefinition*> functions = legacy.functions_of(subject);
  const auto unparsed = [&](const FunctionDefinition* one) { return legacy.definitions().has_errors(one->file); };
  if (!listed && (functions.empty() || std::ranges::any_of(functions, unparsed))) {
    fail("{}: the legacy's source does not show the operations of {}; list them under `operations:`", subject.place,
         subject.name);
  }
  for (const FunctionDefinition* function : functions) {
    const bool wanted = function->name == kNew || (!listed && function->is_public);
    if (wanted && !subject.find(function->name)) subject.operations.push_back({function->name});
    Operation* operation = subject.find(function->name);
    if (!operation || !operation->parameters.empty()) continue;
    for (const Term& parameter : function->parameters) operation->parameters.push_back(parameter.text);
  }
}

}  // namespace

Head static_head(const Project& project, const StaticOptions& options) {
  if (options.tests.empty()) fail("--static-only makes its examples from tests; name them with --tests GLOB");
  const Boundary boundary = load_boundary(project);
  const LegacySource legacy(boundary.legacy, language_by_command(boundary),
                            files_matching(options.sources, "--source"));
  Head head{.language = std::string(legacy.dialect().language), .subjects = boundary.subjects};
  for (Subject& subject : head.subjects) {
    if (subject.operations.empty()) {
      head.assumptions.push_back(subject.name + " has no operations but those that its source defines directly.");
    }
    describe_from_source(subject, legacy);
  }
  check_names(boundary.declared, head.subjects);
  head.declared = boundary.declared;
  head.gaps.push_back(
      {"static_only", "", "",
       "there is no runtime evidence: the legacy was never run, and only what its tests assert is known",
       "run `understudy record`, and synthesize without --static-only"});
  return head;
}

std::string add_static_evidence(Head& head, ExampleSet& examples, const Project& project,
                                const StaticOptions& options) {
  if (options.tests.empty() && options.sources.empty() && options.coverage.empty()) return "";
  const Program program = load_boundary(project).legacy;
  const std::vector<fs::path> sources = files_matching(options.sources, "--source");
  std::string said;
  if (!options.tests.empty() || !sources.empty()) {
    const LegacySource legacy(program, head.language, sources);
    if (!options.tests.empty()) {
      said += add_asserted_examples(head, examples, files_matching(options.tests, "--tests"), legacy, program.root);
    }
    if (!sources.empty()) said += add_comment_contracts(head, examples, sources, legacy, program.root);
    if (!sources.empty()) said += add_guard_contracts(head, examples, sources, legacy, program.root);
  }
  std::vector<fs::path> own = sources;
  for (const std::string& word : program.words) own.push_back((program.root / word).lexically_normal());
  if (!sources.empty()) head.effects = effects::legacy_effects(head, own, program.root);
  if (!options.coverage.empty()) add_unreached(head.gaps, options.coverage, own, program.root);
  return said;
}

}  // namespace understudy
