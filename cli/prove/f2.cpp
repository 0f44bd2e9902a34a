#include "cli/prove/levels.hpp"
#include "prove/f2/exhaust.hpp"

namespace understudy {

Level f2_level() {
  const auto options = std::make_shared<ExhaustOptions>();
  return {"f2",
          {{"--promote-invariants", "", "hold the replacement to the mined invariants, if the legacy is gone",
            &options->promote_invariants}},
          [options](const Project& project, const RunOptions& run) { return exhaust(project, run, *options); }};
}

}  // namespace understudy
