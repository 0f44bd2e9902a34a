#include "cli/prove/levels.hpp"
#include "cli/shared_options.hpp"
#include "prove/f2/exhaust.hpp"

namespace understudy {

Level f2_level() {
  const auto options = std::make_shared<ExhaustOptions>();
  return {"f2",
          {{"--scope", "BOUNDS", "such as size=3,depth=2; for objects also steps=N", &options->scope},
           {"--alphabet", "CHARACTERS", "of every text; default: from the source and the examples", &options->alphabet},
           {"--values", "JSON", "the numbers and words to use, as a list; default likewise", &options->values},
           {"--max-cases", "N", "stop a domain after this many inputs, as inconclusive", &options->max_cases, false, 1},
           shard_option(options->shard),
           {"--promote-invariants", "", "hold the replacement to the mined invariants, if the legacy is gone",
            &options->promote_invariants}},
          [options](const Project& project, const RunOptions& run) { return exhaust(project, run, *options); }};
}

}  // namespace understudy
