#include "reports/last_report.hpp"

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/ids.hpp"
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

}  // namespace

void save_last_report(const Project& project, const Report& report) try {
  replace_file(project.last_report(), json_report(report, true));
} catch (const Error& error) {
  say(fmt::format("note: {}; `approve` will not know of this run", error.what()));
}

std::optional<Report> load_last_report(const Project& project) {
  if (!fs::exists(project.last_report())) return std::nullopt;
  const std::string json = read_file(project.last_report());
  try {
    return parse_report(json);
  } catch (const Error& error) {
    fail("{}: {}; run the check again", shown(project.last_report()), error.what());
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
