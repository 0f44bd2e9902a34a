// `understudy assumptions`: all that a pass rests on, from the bundle, the waivers and the last report.
#pragma once

#include <string>
#include <vector>

#include "bundles/project.hpp"

namespace understudy {

struct Assumption {
  std::string text;
  std::string from;
  std::string enforced_by;  // empty if nothing does
  std::string id;           // for `explain`; may be empty
};

std::vector<Assumption> assumptions(const Project& project);

std::string assumptions_text(const std::vector<Assumption>& all);
std::string assumptions_json(const std::vector<Assumption>& all);

}  // namespace understudy
