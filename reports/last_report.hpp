// .understudy/last-report.json, in which `approve` and `explain` look a difference up.
#pragma once

#include <optional>
#include <string>

#include "bundles/project.hpp"
#include "reports/report.hpp"

namespace understudy {

// A checkout that cannot be written to can still be checked: failure is only mentioned.
// With `aside`, it goes in git's own folder, and not in the work tree. The newer of the two is the one that is loaded.
void save_last_report(const Project& project, const Report& report, bool aside = false);

// Nothing if there is none.
std::optional<Report> load_last_report(const Project& project);

struct FoundDifference {
  std::string op;
  Difference difference;  // with the count and the fingerprints of every runner that found it
};

// `id` may be cut short, if it still names just one. Nothing if there is no last report, or no such difference in it.
std::optional<FoundDifference> find_difference(const Project& project, const std::string& id);

}  // namespace understudy
