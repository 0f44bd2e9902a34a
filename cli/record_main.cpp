// `understudy-record`: all that needs the legacy alive.
#include "bundles/error.hpp"
#include "cli/shared_options.hpp"
#include "record/record.hpp"

using namespace understudy;

int main(int argc, char** argv) {
  Project project;
  RecordOptions options;
  Subcommand recording{
      "record",
      "understudy record -- python3 -m pytest",
      {{"--inputs", "FILE", "calls to make, one JSON request a line", &options.inputs},
       {"--explore", "SECONDS", "how long to invent inputs for each subject, at most; default 10", &options.explore},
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
  return run_tool(argc, argv, {recording});
}
