#include "cli/prove/levels.hpp"
#include "prove/f3/equivalence.hpp"

namespace understudy {

Level f3_level() {
  const auto options = std::make_shared<EquivalenceOptions>();
  return {
      "f3",
      {{.name = "--equivalence",
        .value = "KIND",
        .help = "trace or bisim, which are the same for deterministic machines",
        .into = &options->equivalence,
        .choices = {"trace", "bisim"}},
       {"--extra-states", "K", "how many states more than the model a program may have; default: 1 to 3",
        &options->extra_states, false, 0, 8},
       {"--export-lts", "PREFIX", "write the machines as Graphviz .dot and Aldebaran .aut files",
        &options->export_prefix}},
      [options](const Project& project, const RunOptions& run) { return compare_machines(project, run, *options); }};
}

}  // namespace understudy
