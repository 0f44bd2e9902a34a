#include "cli/report_output.hpp"

#include <algorithm>
#include <set>

#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/text.hpp"
#include "reports/last_report.hpp"
#include "reports/regression/regression.hpp"
#include "reports/reproduction.hpp"
#include "reports/shard.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

void guard(const std::vector<fs::path>& inputs, const std::vector<fs::path>& outputs) {
  // A pipe has no canonical path.
  const auto resolved = [](const fs::path& path) {
    std::error_code unresolved;
    return path.empty() || path.string().starts_with("/dev/") ? fs::path()
                                                              : fs::weakly_canonical(fs::absolute(path), unresolved);
  };
  std::set<fs::path> written;
  for (const fs::path& output : outputs) {
    if (!resolved(output).empty() && !written.insert(resolved(output)).second)
      fail("{}: two reports would go to this one file", shown(output));
  }
  for (size_t i = 0; i < inputs.size() && !written.empty(); ++i) {
    if (written.contains(resolved(inputs[i]))) fail("{}: a report would overwrite this file", shown(inputs[i]));
  }
}

}  // namespace

std::string report_as(const std::string& format, const Report& report, bool colour) {
  if (format == "markdown") return markdown_report(report);
  if (format == "json") return json_report(report, is_sharded(report));
  if (format == "github") return github_report(report);
  if (format == "junit") return junit_report(report);
  return format == "html" ? html_report(report) : text_report(report, colour);
}

std::vector<Option> ReportOutput::options() {
  std::vector<Option> all = {{.name = "--format",
                              .value = "FORMAT",
                              .help = fmt::format("{}; default {}", joined(formats_, ", "), formats_[0]),
                              .into = &format_,
                              .choices = formats_},
                             {"--out", "FILE", "write the report here, not to stdout", &out_},
                             {"--report", "FORMAT=FILE", "write this report as well; repeatable", &reports_}};
  if (has_counterexamples_) {
    all.push_back({"--counterexample-out", "FILE",
                   "write the differences as .jsonl inputs, or as a .py, .rb or .js test", &counterexamples_});
  }
  return all;
}

void ReportOutput::write_counterexamples(const Report& report) const {
  if (report.totals().failed == 0)
    return say(fmt::format("Nothing differs, so {} was not written.", shown(counterexamples_)));
  if (counterexamples_.extension() == ".jsonl") return replace_file(counterexamples_, inputs_lines(report));
  const RegressionTest test = regression_test(report, counterexamples_);
  replace_file(counterexamples_, test.text);
  for (const std::string& why : test.skipped) say(fmt::format("{} skips the test of {}", shown(counterexamples_), why));
}

int ReportOutput::deliver(const Project& project, const std::function<Report()>& check,
                          std::vector<fs::path> inputs) const {
  return deliver_aside(project, std::move(inputs), [&] {
    Report report = check();
    save_last_report(project, report);
    return report;
  });
}

int ReportOutput::deliver_aside(const Project& project, std::vector<fs::path> inputs,
                                const std::function<Report()>& check) const {
  if (!counterexamples_.empty() && counterexamples_.extension() != ".jsonl") check_test_file(counterexamples_);
  Report report;
  const int status = deliver_result(project, std::move(inputs), [&]() -> Result {
    report = check();
    return {[&](const std::string& format, bool colour) { return report_as(format, report, colour); }, report.verdict(),
            report.exit_status()};
  });
  if (!counterexamples_.empty()) write_counterexamples(report);
  return status;
}

int ReportOutput::deliver_result(const Project& project, std::vector<fs::path> inputs,
                                 const std::function<Result()>& produce) const {
  inputs.insert(inputs.end(), {project.spec, project.corpus, project.boundary, project.adapter, project.waivers()});
  std::vector<std::pair<std::string, fs::path>> files;
  for (const std::string& request : reports_) {
    const size_t equals = request.find('=');
    if (equals == std::string::npos || equals + 1 == request.size())
      fail("--report takes FORMAT=FILE, such as json=report.json");
    const std::string format = request.substr(0, equals);
    if (std::ranges::count(formats_, format) == 0)
      fail("--report: there is no format \"{}\"{}", format, suggestion(format, formats_));
    files.emplace_back(format, request.substr(equals + 1));
  }
  if (!out_.empty()) files.emplace_back(format_, out_);
  std::vector<fs::path> outputs;
  if (!counterexamples_.empty()) outputs.push_back(counterexamples_);
  for (const auto& [format, path] : files) outputs.push_back(path);
  guard(inputs, outputs);
  // If this run ends in an error, an earlier run's pass must not stand in for it.
  for (const auto& [format, path] : files) {
    if (fs::is_regular_file(fs::symlink_status(path))) remove_now(path);
  }
  const Result result = produce();
  for (const auto& [format, path] : files) replace_file(path, result.written_as(format, false));
  if (out_.empty()) {
    print(result.written_as(format_, stdout_takes_colour()));
  } else {
    say(fmt::format("{}: see {}", verdict_name(result.verdict), shown(out_)));
  }
  return result.exit_status;
}

}  // namespace understudy
