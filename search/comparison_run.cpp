#include "search/comparison_run.hpp"

#include <fmt/core.h>

#include "bundles/hash.hpp"
#include "bundles/text.hpp"
#include "search/reproductions.hpp"

namespace understudy {

Launch with_options(Launch launch, const RunOptions& options) {
  launch.allow_side_effects = options.allow_side_effects;
  return launch;
}

ReplacementRun::ReplacementRun(const Project& project, const RunOptions& options, const Head& head, Adapter adapter,
                               uint64_t units)
    : options(options),
      waivers(load_waivers(project.waivers())),
      adapter(std::move(adapter)),
      host(with_options(replacement_launch(this->adapter, head, Seconds(options.timeout)), options)),
      sessions(host.open(options.jobs, units)),
      translator(head, this->adapter, sessions[0]->greeting) {}

std::string terms_hash(const Project& project, std::string_view options) {
  uint64_t hash = hash_of(options);
  for (const fs::path& file : {project.adapter, project.waivers()})
    hash = hash_of(fs::exists(file) ? read_file(file) : "", hash);
  return to_hex(hash);
}

ComparisonRun::ComparisonRun(const Project& project, const RunOptions& options, const Program& instead)
    : OpenBundle{BundleReader(project.spec)},
      ReplacementRun(project, options, bundle.head(), load_adapter(project, options.require, bundle.head(), instead),
                     bundle.example_count() - bundle.explored_count()) {
  checksum_ = bundle.checksum();
}

Sessions ReplacementRun::open_sandboxed(uint64_t units) const {
  for (const auto& session : sessions) session->hang_up();
  return host.open(options.jobs, units, Inputs::Invented);
}

Report ReplacementRun::report(std::vector<Check> checks) const {
  for (const auto& session : sessions) session->hang_up();
  add_reproductions(checks, translator, host.launch());
  const Head& head = translator.head();
  const Greeting& greeting = sessions[0]->greeting;
  Report report{.bundle = checksum_,
                .legacy = head.legacy_description(),
                .replacement = adapter.replacement.description(),
                .checks = std::move(checks),
                .waivers = waivers.uses(),
                .assumptions = head.assumptions,
                .gaps = head.gaps};
  if (!greeting.language.empty()) {
    report.replacement += fmt::format(" ({})", trimmed(greeting.language + " " + greeting.runtime));
  }
  for (const Rule& rule : head.declared.rules) report.rules.push_back(rule.description());
  for (const auto& [legacy, replacement] : adapter.errors) {
    report.rules.push_back(fmt::format("adapter: {} may be {}, with any message", legacy, joined(replacement, " or ")));
  }
  for (const Route& route : translator.routes()) {
    if (!route.mapping.result) continue;
    report.rules.push_back(fmt::format("adapter: {} is judged by `{}`", route.name, route.mapping.result->text()));
  }
  if (head.observes && !greeting.observes) {
    report.assumptions.emplace_back(
        "The replacement prints nothing and changes no argument, unless its replies say so.");
  }
  return report;
}

}  // namespace understudy
