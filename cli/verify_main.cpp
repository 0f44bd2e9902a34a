// `understudy-verify`: checks a replacement, with the legacy gone.
#include "cli/report_output.hpp"
#include "cli/shared_options.hpp"
#include "cli/verify/merging.hpp"
#include "verify/adequacy.hpp"
#include "verify/approve.hpp"
#include "verify/verify.hpp"

using namespace understudy;

int main(int argc, char** argv) {
  Project project;
  ReportOutput output;

  VerifyOptions options;
  Subcommand verifying{
      "verify",
      "understudy verify --require src/words.js --report junit=report.xml",
      {{"--fail-under", "PERCENT", "the share of replayed examples that must match or be waived; default 100",
        &options.fail_under, false, 0, 100},
       {"--runners", "NAME,...",
        "of replay, property, model and differential; default: the first three, where they apply", &options.runners},
       {"--promote-invariants", "", "hold the replacement to the mined invariants, as if they were `ensures`",
        &options.promote_invariants},
       {"--old-command", "CMD", "for differential: the legacy, as a `command:` for the shell", &options.old_command},
       {"--new-command", "CMD", "likewise the replacement", &options.new_command},
       {"--inputs", "FILE", "for differential: calls to start from, one JSON request a line", &options.inputs}},
      nullptr,
      [&] {
        project.locate();
        return output.deliver(project, [&] { return verify(project, options); }, {options.inputs});
      }};
  verifying.add({shard_option(options.shard)});
  verifying.add(run_options(options.run, "replacement"));
  verifying.add(output.options());
  verifying.add(project_options(project));

  Approval approval;
  Subcommand approving{
      "approve",
      "understudy approve 9f2c41d07b3e --reason \"Rounds half up now\" --approved-by \"$USER\"",
      {{"id", "ID", "of a difference in the last report", &approval.id, true},
       {"--reason", "TEXT", "why the difference is intended", &approval.reason, true},
       {"--approved-by", "NAME", "who says so", &approval.approved_by, true},
       {"--when", "EXPR", "waive every input for which this holds, such as \"args[0] < 0\"", &approval.when},
       {"--expires", "DATE", "the last day on which it holds, as YYYY-MM-DD", &approval.expires}},
      nullptr,
      [&] {
        project.locate();
        print(approve(project, approval));
        return 0;
      }};
  approving.add(project_options(project));

  AdequacyOptions assessment;
  ReportOutput answers({"text", "markdown", "json", "github"});
  Subcommand assessing{
      "adequacy",
      "understudy adequacy --require src/words.js --mutant",
      {{"--mutant", "", "run the bundle on mutants of the replacement, and list those that pass", &assessment.mutant},
       {"--source", "FILE", "a file to mutate, in place of all the replacement's own; repeatable", &assessment.sources},
       {"--with", "REPORT.json", "count the checks of this report too; repeatable", &assessment.reports}},
      nullptr,
      [&] {
        project.locate();
        Adequacy adequacy;
        return answers.deliver_result(
            project, {assessment.reports.begin(), assessment.reports.end()}, [&]() -> ReportOutput::Result {
              adequacy = assess_adequacy(project, assessment);
              return {[&](const std::string& format, bool) { return adequacy_report(adequacy, format); },
                      adequacy.report.verdict(), adequacy.exit_status()};
            });
      }};
  assessing.add({shard_option(assessment.shard)});
  assessing.add(run_options(assessment.run, "replacement"));
  assessing.add(answers.options());
  assessing.add(project_options(project));
  return run_tool(argc, argv, {verifying, assessing, approving, report_command()});
}
