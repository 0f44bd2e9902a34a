// `understudy-record`: all that needs the legacy alive.
#include "bundles/error.hpp"
#include "cli/shared_options.hpp"
#include "record/discover.hpp"
#include "record/doctor.hpp"
#include "record/init.hpp"
#include "record/record.hpp"
#include "record/skeleton.hpp"
#include "reports/terminal.hpp"

using namespace understudy;

namespace {

Subcommand init_command(Project& project, InitOptions& options) {
  Subcommand command{
      "init",
      "understudy init --from-spec .understudy/spec_bundle.yml --language go",
      {{"--from-spec", "BUNDLE", "write an adapter.yml with this bundle's operations", &options.from_spec},
       {.name = "--language",
        .value = "NAME",
        .help = "with it, write a server in go, rust, java or cpp to replacement/",
        .into = &options.language,
        .choices = skeleton_languages()},
       {"--timecapsule", "", "write a Dockerfile that pins the legacy's runtime and dependencies",
        &options.timecapsule},
       {"--require", "FILE", "a file of the legacy, for --timecapsule; repeatable", &options.require}},
      nullptr,
      [&] {
        project.locate();
        print(init(project, options));
        return 0;
      }};
  command.add(project_options(project));
  return command;
}

Subcommand discover_command(Project& project, DiscoverOptions& options) {
  Subcommand command{
      "discover",
      "understudy discover --require lib/words.py -- python3 -m pytest",
      {{"--require", "FILE", "a file of the legacy, or an installed module; repeatable", &options.require, true},
       {"--target", "NAME", "observe only this class, module or object; repeatable", &options.targets}},
      &options.driver,
      [&] {
        project.locate();
        const Discovered found = discover(project, options);
        print(found.proposal);
        say(found.summary);
        if (!found.driver_failure.empty()) throw Error(found.driver_failure);
        return 0;
      }};
  command.add(project_options(project));
  return command;
}

Subcommand doctor_command(Project& project) {
  return {"doctor", "understudy doctor", project_options(project), nullptr, [&] {
            project.locate();
            return doctor(project, print) ? 0 : 2;
          }};
}

}  // namespace

int main(int argc, char** argv) {
  Project project;
  RecordOptions options;
  Subcommand recording{
      "record",
      "understudy record -- python3 -m pytest",
      {{"--inputs", "FILE", "calls to make, one JSON request a line", &options.inputs},
       {"--explore", "SECONDS", "how long to invent inputs for each subject, at most; default 10", &options.explore},
       {"--extra-states", "K", "test each learned model against programs with up to K more states; default: 1 to 3",
        &options.extra_states, false, 0, 8},
       {"--append", "", "add to the corpus instead of replacing it", &options.append}},
      &options.driver,
      [&] {
        project.locate();
        const Recorded recorded = record(project, options);
        print(recorded.summary);
        if (!recorded.driver_failure.empty()) throw Error(recorded.driver_failure);
        return 0;
      }};
  recording.add(run_options(options.run, "legacy"));
  recording.add(project_options(project));
  InitOptions starting;
  DiscoverOptions discovering;
  return run_tool(
      argc, argv,
      {recording, init_command(project, starting), discover_command(project, discovering), doctor_command(project)});
}
