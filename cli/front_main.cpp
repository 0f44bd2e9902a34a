// `understudy`: hands a command over to the tool beside it that carries it out.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "bundles/error.hpp"
#include "cli/commands.hpp"

namespace {

using understudy::kCommands;

void print_usage(std::FILE* to) {
  fmt::print(to,
             "understudy shows that new code does what the old code did.\n\nUsage: understudy COMMAND [OPTION]...\n\n");
  for (const auto& command : kCommands) fmt::print(to, "  {:<13}{}\n", command.name, command.summary);
  fmt::print(to,
             "\n`understudy COMMAND --help` has the options and an example.\n"
             "Exit status: 0 no difference found, 1 difference found, 2 bad usage or input, 3 inconclusive.\n");
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (name == "--version") {
    fmt::print("understudy {}\n", UNDERSTUDY_VERSION);
    return 0;
  }
  if (name.empty() || name == "help" || name == "--help" || name == "-h") {
    print_usage(name.empty() ? stderr : stdout);
    return name.empty() ? 2 : 0;
  }
  const auto* command = std::ranges::find(kCommands, name, &understudy::CommandEntry::name);
  if (command == kCommands.end()) {
    std::vector<std::string> names;
    for (const auto& known : kCommands) names.emplace_back(known.name);
    fmt::print(stderr, "understudy has no command \"{}\"{}\n", name, understudy::suggestion(name, names));
    return 2;
  }
  std::string tool =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename(fmt::format("understudy-{}", command->tool));
  argv[0] = tool.data();
  execv(argv[0], argv);
  fmt::print(stderr, "{}: cannot run: {}\n", tool, std::strerror(errno));
  return 2;
}
