// `understudy diff`: compares what two bundles say of the inputs that both hold.
#pragma once

#include <filesystem>

#include "reports/report.hpp"

namespace understudy {

// The older bundle stands as the legacy, and its rules apply, so that a rule that is new hides nothing. The differences
// have no ids, as none can be waived.
Report diff(const std::filesystem::path& older, const std::filesystem::path& newer);

}  // namespace understudy
