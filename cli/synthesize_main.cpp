// `understudy-synthesize`: makes and reads bundles, and runs no program.
#include "cli/shared_options.hpp"
#include "synthesize/synthesize.hpp"

using namespace understudy;

int main(int argc, char** argv) {
  Project project;
  Subcommand synthesizing{"synthesize", "understudy synthesize", project_options(project), nullptr, [&] {
                            project.locate();
                            print(synthesize(project));
                            return 0;
                          }};
  return run_tool(argc, argv, {synthesizing});
}
