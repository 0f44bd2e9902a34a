#include "adapters/spawn.hpp"

#include <unistd.h>

// Boost looks for a feature macro that glibc no longer sets.
#define BOOST_POSIX_HAS_VFORK 1

#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/posix.hpp>
#include <csignal>

#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"

namespace understudy {
namespace {

namespace bp = boost::process;

std::vector<std::string> environment_with(const Environment& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (!variables.contains(std::string(text.substr(0, text.find('='))))) entries.emplace_back(text);
  }
  for (const auto& [name, value] : variables) {
    if (!value.empty()) entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(const Command& command, const std::vector<std::pair<int, int>>& descriptors) {
  const std::string executable = find_executable(command.words.at(0), command.folder);
  if (executable.empty()) fail("cannot start \"{}\": there is no such executable", command.words[0]);
  // Boost's own `args` would strip quotes from the words, and its `env` cannot unset.
  std::vector<std::string> words = command.words;
  if (words[0].find('/') != std::string::npos) words[0] = executable;
  std::vector<std::string> entries = environment_with(command.variables);
  const std::vector<char*> arguments = pointers_to(words);
  std::vector<char*> environment = pointers_to(entries);
  int failure = 0;  // vfork shares it with the child

  const auto prepare = [&](auto& executor) {
    executor.exe = executable.c_str();
    executor.cmd_line = arguments.data();
    executor.env = environment.data();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    bool ready = setpgid(0, 0) == 0 && (command.folder.empty() || chdir(command.folder.c_str()) == 0);
    for (const auto& [here, there] : descriptors) ready = ready && dup2(here, there) >= 0;
    if (ready && (!command.confine || command.confine())) return;
    failure = errno;
    _exit(127);
  };
  return start_group([&] {
    std::error_code code;
    bp::child child(bp::exe = executable, bp::posix::use_vfork, bp::extend::on_exec_setup = prepare, code);
    if (failure != 0) code.assign(failure, std::generic_category());
    if (code) fail("cannot start \"{}\": {}", command.words[0], code.message());
    child.detach();
    return child.id();
  });
}

}  // namespace understudy
