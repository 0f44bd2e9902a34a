#include "record/runtimes.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "bundles/text.hpp"

namespace understudy {

std::string unversioned(const std::string& command) {
  const std::string name = fs::path(command).filename();
  return name == "nodejs" ? "node" : name.substr(0, name.find_last_not_of("0123456789.") + 1);
}

bool is_interpreter(const std::string& command) {
  constexpr std::array kNames = {"python", "pypy", "ruby", "node", "java", "perl", "php", "lua",
                                 "tclsh",  "sh",   "bash", "dash", "ksh",  "zsh",  "awk", "gawk"};
  return std::ranges::count(kNames, unversioned(command)) > 0;
}

std::string interpreter_of_script(const fs::path& file) {
  std::string start(256, '\0');  // as much as the kernel reads
  const Descriptor script(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  start.resize(std::max<ssize_t>(read(script.get(), start.data(), start.size()), 0));
  if (!start.starts_with("#!")) return "";
  std::ranges::replace(start, '\t', ' ');
  for (const std::string& word : split(start.substr(2, start.find('\n') - 2), ' ')) {
    const bool for_env = word.starts_with('-') || word.find('=') != std::string::npos || unversioned(word) == "env";
    if (!word.empty() && !for_env) return word;
  }
  return "";
}

}  // namespace understudy
