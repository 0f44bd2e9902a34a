// `understudy-prove`: the checks that cover a whole domain. It is the only tool that loads a solver.
#include <algorithm>
#include <map>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "cli/prove/check.hpp"
#include "cli/prove/f4.hpp"
#include "cli/prove/levels.hpp"
#include "cli/prove/pr.hpp"
#include "cli/report_output.hpp"
#include "cli/shared_options.hpp"

using namespace understudy;

int main(int argc, char** argv) {
  Project project;
  ReportOutput output;
  RunOptions run;

  const std::vector<Level> levels = {
      f2_level(),
      f3_level(),
      f4_level(),
  };
  std::string chosen;
  std::map<std::string, std::string> given;  // each option of a level that was given, with that level
  Subcommand proving{"prove", "understudy prove --level f2 --require src/words.js", {}, nullptr, [&] {
                       for (const auto& [option, level] : given) {
                         if (level != chosen) fail("{} is for `--level {}`, not {}", option, level, chosen);
                       }
                       project.locate();
                       const Level& level = *std::ranges::find(levels, chosen, &Level::name);
                       return output.deliver(project, [&] { return level.prove(project, run); });
                     }};
  std::vector<std::string> names(levels.size());
  std::ranges::transform(levels, names.begin(), &Level::name);
  proving.add({{"--level", "LEVEL", joined(names, ", "), &chosen, true, 0, 0, names}});
  for (const Level& level : levels) {
    for (Option option : level.options) {
      option.help = fmt::format("{}: {}", level.name, option.help);
      option.when_given = [&given, &level, name = option.name] { given[name] = level.name; };
      proving.add({option});
    }
  }
  proving.add(run_options(run, "replacement"));
  proving.add(output.options());
  proving.add(project_options(project));

  return run_tool(argc, argv, {proving, compare_command(), pr_command(), check_command()});
}
