// `understudy approve`: turns a difference of the last report into a waiver.
#pragma once

#include <string>

#include "bundles/project.hpp"

namespace understudy {

struct Approval {
  std::string id, reason, approved_by;
  std::string when, expires;  // may be empty
};

// Returns what to tell the user.
std::string approve(const Project& project, const Approval& approval);

}  // namespace understudy
