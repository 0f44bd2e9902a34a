#include "reports/last_report.hpp"

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/ids.hpp"
#include "bundles/text.hpp"
#include "reports/terminal.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

// A check of a model is named after its subject alone.
std::string operation_of(const Check& check, const Difference& difference) {
  const Value& steps = difference.input["steps"];
  if (check.runner != "model" || !steps.is(Kind::List) || steps.list().empty()) return check.name;
  const Value& op = steps.list().back()["op"];
  return op.is(Kind::String) ? check.name + "." + op.string() : check.name;
}

// In the folder that git keeps for the work tree around the working directory. Empty if there is none.
fs::path report_aside() {
  for (fs::path folder = fs::current_path(); folder != folder.parent_path(); folder = folder.parent_path()) {
    fs::path git = folder / ".git";
    if (fs::is_regular_file(git)) {
      const std::string pointer = read_file(git);
      git = folder / trimmed(std::string_view(pointer).substr(pointer.find(':') + 1));
    }
    if (fs::is_directory(git)) return git / "understudy-last-report.json";
  }
  return {};
}

}  // namespace

void save_last_report(const Project& project, const Report& report, bool aside) try {
  replace_file(aside ? report_aside() : project.last_report(), json_report(report, true));
} catch (const Error& error) {
  say(fmt::format("note: {}; `approve` will not know of this run", error.what()));
}

std::optional<Report> load_last_report(const Project& project) {
  fs::path path = project.last_report();
  const fs::path aside = report_aside();
  if (fs::exists(aside) && (!fs::exists(path) || fs::last_write_time(aside) > fs::last_write_time(path))) path = aside;
  if (!fs::exists(path)) return std::nullopt;
  const std::string json = read_file(path);
  try {
    return parse_report(json);
  } catch (const Error& error) {
    fail("{}: {}; run the check again", shown(path), error.what());
  }
}

std::optional<FoundDifference> find_difference(const Project& project, const std::string& id) {
  if (id.size() < kShortestId) return std::nullopt;
  Report report = load_last_report(project).value_or(Report());
  std::optional<FoundDifference> found;
  for (auto list : {&Check::differences, &Check::waived}) {
    for (Check& check : report.checks) {
      for (Difference& difference : check.*list) {
        if (!difference.id.starts_with(id)) continue;
        if (!found) {
          found = {operation_of(check, difference), std::move(difference)};
          continue;
        }
        Difference& first = found->difference;
        if (first.id != difference.id)
          fail("\"{}\" starts both {} and {}; give more of it", id, first.id, difference.id);
        first.count += difference.count;
        first.fingerprints.insert(first.fingerprints.end(), difference.fingerprints.begin(),
                                  difference.fingerprints.end());
      }
    }
    if (found) break;
  }
  return found;
}

}  // namespace understudy
