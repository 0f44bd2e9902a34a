#include "verify/model_runner.hpp"

#include <algorithm>

#include "search/learn/conformance.hpp"
#include "search/learn/study.hpp"

namespace understudy {

std::vector<Check> check_models(ReplacementRun& run, bool named) {
  const Head& head = run.translator.head();
  std::vector<Check> checks;
  for (const Model& model : models_in(head)) {
    for (const auto& session : run.sessions) session->hang_up();
    try {
      Conformance conformance(run, model);
      conformance.run_evidence();
      checks.push_back(conformance.check());
    } catch (const SandboxError& error) {
      checks.push_back(unrun_check(model.alphabet.subject, error.what()));
    }
  }
  if (!named) return checks;
  for (const Subject& subject : head.subjects) {
    if (has_state(subject) && std::ranges::count(checks, subject.name, &Check::name) == 0)
      checks.push_back(unrun_check(subject.name, why_no_model(subject.name, head.gaps)));
  }
  if (checks.empty()) checks.push_back(unrun_check("model", "the bundle has no model, since no subject has state"));
  return checks;
}

}  // namespace understudy
