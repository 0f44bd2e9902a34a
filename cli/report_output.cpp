#include "cli/report_output.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/text.hpp"
#include "reports/last_report.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

std::string written_as(const std::string& format, const Report& report, bool colour) {
  if (format == "markdown") return markdown_report(report);
  if (format == "json") return json_report(report, false);
  if (format == "junit") return junit_report(report);
  return format == "html" ? html_report(report) : text_report(report, colour);
}

}  // namespace

std::vector<Option> ReportOutput::options() {
  return {{.name = "--format",
           .value = "FORMAT",
           .help = fmt::format("{}; default {}", joined(formats_, ", "), formats_[0]),
           .into = &format_,
           .choices = formats_},
          {"--out", "FILE", "write the report here, not to stdout", &out_},
          {"--report", "FORMAT=FILE", "write this report as well; repeatable", &reports_}};
}

int ReportOutput::deliver(const Project& project, const std::function<Report()>& check) const {
  return deliver_aside(project, {}, [&] {
    Report report = check();
    save_last_report(project, report);
    return report;
  });
}

int ReportOutput::deliver_aside(const Project& project, std::vector<fs::path> inputs,
                                const std::function<Report()>& check) const {
  Report report;
  return deliver_result(project, std::move(inputs), [&]() -> Result {
    report = check();
    return {[&](const std::string& format, bool colour) { return written_as(format, report, colour); },
            report.verdict(), report.exit_status()};
  });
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
  for (const auto& [format, path] : files) {
    for (const fs::path& kept : inputs) {
      if (fs::weakly_canonical(fs::absolute(path)) == fs::weakly_canonical(fs::absolute(kept)))
        fail("{}: a report would overwrite this file", shown(kept));
    }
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
