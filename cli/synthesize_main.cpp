// `understudy-synthesize`: makes and reads bundles, and runs no program.
#include "cli/report_output.hpp"
#include "cli/shared_options.hpp"
#include "synthesize/assumptions.hpp"
#include "synthesize/diff.hpp"
#include "synthesize/explain.hpp"
#include "synthesize/synthesize.hpp"

using namespace understudy;

int main(int argc, char** argv) {
  Project project;
  StaticOptions sources;
  Subcommand synthesizing{"synthesize", "understudy synthesize", project_options(project), nullptr, [&] {
                            project.locate();
                            print(synthesize(project, sources));
                            return 0;
                          }};
  synthesizing.add(
      {{"--tests", "GLOB", "test files whose assertions become examples; repeatable", &sources.tests},
       {"--source", "GLOB", "legacy files whose guard clauses and effects are stored; repeatable", &sources.sources},
       {"--coverage", "FILE", "an LCOV file; what it shows unreached becomes gaps; repeatable", &sources.coverage},
       {"--static-only", "", "use no corpus, only --tests", &sources.only}});

  fs::path old_bundle, new_bundle;
  ReportOutput output;
  Subcommand diffing{
      "diff",
      "understudy diff before.yml .understudy/spec_bundle.yml",
      {{"old", "BUNDLE", "the earlier one", &old_bundle, true}, {"new", "BUNDLE", "the later one", &new_bundle, true}},
      nullptr,
      [&] {
        project.locate();
        return output.deliver_aside(project, {old_bundle, new_bundle}, [&] { return diff(old_bundle, new_bundle); });
      }};
  diffing.add(output.options());

  std::string id;
  Subcommand explaining{"explain",
                        "understudy explain 0aa08d3b",
                        {{"id", "ID", "an id or its start; or an operation or subject, to list its items", &id, true}},
                        nullptr,
                        [&] {
                          project.locate();
                          print(explain(project, id));
                          return 0;
                        }};
  explaining.add(project_options(project));

  std::string format;
  Subcommand listing{"assumptions",
                     "understudy assumptions",
                     {{.name = "--format",
                       .value = "FORMAT",
                       .help = "text (the default) or json",
                       .into = &format,
                       .choices = {"text", "json"}}},
                     nullptr,
                     [&] {
                       project.locate();
                       const std::vector<Assumption> all = assumptions(project);
                       print(format == "json" ? assumptions_json(all) : assumptions_text(all));
                       return 0;
                     }};
  listing.add(project_options(project));
  return run_tool(argc, argv, {synthesizing, diffing, explaining, listing});
}
