#include "cli/prove/pr.hpp"

#include "bundles/error.hpp"
#include "cli/prove/f4.hpp"
#include "prove/pr/review.hpp"
#include "reports/last_report.hpp"
#include "reports/terminal.hpp"

namespace understudy {
namespace {

struct Given : ProofCommand {
  pr::Request request;
};

int run_pr(Given& given) {
  if (!given.run.require.empty()) fail("--require does not apply to `pr`, which takes its files from git");
  given.project.locate();
  pr::Review review;
  given.output.deliver_aside(given.project, {}, [&] {
    review = pr::review(given.project, given.run, given.flags.read(), given.request);
    save_last_report(given.project, review.report, true);
    if (!given.request.artifacts.empty()) pr::write_artifacts(review, given.request.artifacts);
    return review.report;
  });
  if (review.exit_status() != review.report.exit_status())
    say("With --mode bugfix, neither a difference nor an undecided function fails the run.");
  return review.exit_status();
}

}  // namespace

Subcommand pr_command() {
  const auto given = std::make_shared<Given>();
  pr::Request& request = given->request;
  Subcommand command{"pr",
                     "understudy pr --base origin/main --format markdown",
                     {{"--base", "REF", "compare from its merge base with the head; default HEAD~1", &request.base},
                      {"--head", "REF", "the commit to check; default HEAD", &request.head},
                      {.name = "--mode",
                       .value = "MODE",
                       .help = "refactor, the default, fails on a difference; bugfix only lists it",
                       .into = &request.mode,
                       .choices = {"refactor", "bugfix"}},
                      {"--artifacts", "DIR", "write a summary, and each function's result, here", &request.artifacts}},
                     nullptr,
                     [given] { return run_pr(*given); }};
  given->add_options_to(command);
  return command;
}

}  // namespace understudy
