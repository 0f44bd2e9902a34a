#include "cli/report_output.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "reports/last_report.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

const std::vector<std::string> kFormats = {"text", "markdown", "json", "junit", "html"};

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
           .help = "text (the default), markdown, json, junit or html",
           .into = &format_,
           .choices = kFormats},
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
  inputs.insert(inputs.end(), {project.spec, project.corpus, project.boundary, project.adapter, project.waivers()});
  std::vector<std::pair<std::string, fs::path>> files;
  for (const std::string& request : reports_) {
    const size_t equals = request.find('=');
    if (equals == std::string::npos || equals + 1 == request.size())
      fail("--report takes FORMAT=FILE, such as junit=report.xml");
    const std::string format = request.substr(0, equals);
    if (std::ranges::count(kFormats, format) == 0)
      fail("--report: there is no format \"{}\"{}", format, suggestion(format, kFormats));
    files.emplace_back(format, request.substr(equals + 1));
  }
  if (!out_.empty()) files.emplace_back(format_, out_);
  for (const auto& [format, path] : files) {
    for (const fs::path& kept : inputs) {
      if (fs::weakly_canonical(fs::absolute(path)) == fs::weakly_canonical(fs::absolute(kept)))
        fail("{}: a report would overwrite this file", shown(kept));
    }
  }
  const Report report = check();
  for (const auto& [format, path] : files) replace_file(path, written_as(format, report, false));
  if (out_.empty()) {
    print(written_as(format_, report, stdout_takes_colour()));
  } else {
    say(fmt::format("{}: see {}", verdict_name(report.verdict()), shown(out_)));
  }
  return report.exit_status();
}

}  // namespace understudy
