#include "cli/verify/merging.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "cli/report_output.hpp"
#include "reports/writers.hpp"
#include "verify/adequacy/shards.hpp"
#include "verify/merge.hpp"

namespace understudy {
namespace {

template <typename Read>
auto read_all(const std::vector<std::string>& files, Read read) {
  std::vector<std::pair<std::string, decltype(read(std::string_view()))>> all;
  for (const std::string& file : files) {
    const std::string text = read_file(file);
    try {
      all.emplace_back(file, read(without_byte_order_mark(text)));
    } catch (const Error& error) {
      fail("{}: not a report in `--format json`: {}", file, error.what());
    }
  }
  return all;
}

int merge(const std::vector<std::string>& files, const ReportOutput& output) {
  Project project;
  project.locate();
  const std::vector<fs::path> inputs(files.begin(), files.end());
  if (is_adequacy(read_all({files[0]}, parse_json)[0].second)) {
    const Adequacy adequacy = merge_adequacy(read_all(files, parse_json));
    const auto written = [&](const std::string& format, bool) {
      if (format == "junit" || format == "html")
        fail("`adequacy` has no {} format; use text, markdown or json", format);
      return adequacy_report(adequacy, format);
    };
    return output.deliver_result(project, inputs, [&] {
      return ReportOutput::Result{written, adequacy.report.verdict(), adequacy.exit_status()};
    });
  }
  const auto reports = read_all(files, parse_report);
  const auto merged = [&] { return merge_reports(reports); };
  // Only a shard's report says which cases an approval would cover.
  const bool approvable = std::ranges::all_of(reports, [](const auto& each) { return is_sharded(each.second); });
  return approvable && fs::exists(project.folder()) ? output.deliver(project, merged, inputs)
                                                    : output.deliver_aside(project, inputs, merged);
}

}  // namespace

Subcommand report_command() {
  const auto files = std::make_shared<std::vector<std::string>>();
  const auto output = std::make_shared<ReportOutput>();
  Subcommand command{"report",
                     "understudy report shard-*.json --report html=report.html",
                     {{"reports", "REPORT.json", "as --format json wrote them", files.get(), true}},
                     nullptr,
                     [=] { return merge(*files, *output); }};
  command.add(output->options());
  return command;
}

}  // namespace understudy
