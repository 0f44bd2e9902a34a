#include "cli/prove/check.hpp"

#include "cli/report_output.hpp"
#include "prove/check/check.hpp"
#include "reports/terminal.hpp"

namespace understudy {
namespace {

int run_check(CheckOptions& options, const ReportOutput& output) {
  Project project;
  project.locate();
  options.root = project.root;
  options.infer = options.infer || !options.baseline.empty() || !options.new_baseline.empty();
  const std::vector<fs::path> files = files_to_check(options);
  std::vector<fs::path> inputs = files;
  inputs.insert(inputs.end(),
                {options.baseline, options.new_baseline, options.tsconfig, options.effect_table, options.quint});
  CheckResult result;
  const auto written_as = [&](const std::string& format, bool colour) {
    if (format.empty() || format == "text") return diagnostics_text(result, colour);
    return format == "sarif" ? sarif_report(result) : report_as(format, result.report, colour);
  };
  const int status = output.deliver_result(project, inputs, [&]() -> ReportOutput::Result {
    result = check_files(files, options);
    return {written_as, result.report.verdict(), result.report.exit_status()};
  });
  for (const Remark& each : result.malformed) say(remark_text(each));
  return result.malformed.empty() ? status : 2;
}

}  // namespace

Subcommand check_command() {
  const auto options = std::make_shared<CheckOptions>();
  const auto output = std::make_shared<ReportOutput>(
      std::vector<std::string>{"text", "sarif", "markdown", "json", "junit", "html", "github"});
  Subcommand command{
      "check",
      "understudy check src --assurance no-unknown",
      {{"files", "FILE", "source files, or folders of them", &options->paths},
       {"--project", "TSCONFIG", "check the files that this tsconfig.json names", &options->tsconfig},
       {"--infer", "", "report the effects of every function", &options->infer},
       {.name = "--assurance",
        .value = "PROFILE",
        .help = "no-unknown, declared or verified",
        .into = &options->assurance,
        .choices = {"no-unknown", "declared", "verified"}},
       {"--effect-baseline", "FILE", "fail on an effect that this baseline lacks", &options->baseline},
       {"--write-effect-baseline", "FILE", "store every function's effects", &options->new_baseline},
       {"--effect-table", "FILE", "more built-ins; default .understudy/effects.yml", &options->effect_table},
       {"--export-quint", "FILE", "write the temporal models as Quint", &options->quint},
       {"--jobs", "N", "how many checks to run at once; default: one a core", &options->jobs, false, 1, 1024},
       {"--budget", "SECONDS", "for one proof", &options->budget, false, 0.001, 1e7},
       {"--timeout", "SECONDS", "for one call; default 10", &options->timeout, false, 0.001, 1e6},
       {"--seed", "N", "for invented inputs; default 1", &options->seed, false, 0, 9e15},
       {"--allow-side-effects", "", "run invented inputs without the sandbox", &options->allow_side_effects}},
      nullptr,
      [options, output] { return run_check(*options, *output); }};
  command.add(output->options());
  return command;
}

}  // namespace understudy
