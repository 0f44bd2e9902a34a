// Looks into a traced thread that is stopped. It may be killed at any time, so what cannot be read comes back empty.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "bundles/files.hpp"

namespace understudy {

// `entry` is such as "exe" or "fd/0".
fs::path proc_path(pid_t thread, std::string_view entry);
// Where such an entry leads.
fs::path proc_link(pid_t thread, std::string_view entry);
// The words of "cmdline" or "environ".
std::vector<std::string> proc_words(pid_t thread, std::string_view entry);

// The process that a thread belongs to, or for a process its parent.
pid_t maker_of(pid_t thread);
uint64_t position_of_stdin(pid_t thread);

std::string bytes_at(pid_t thread, uint64_t address, size_t count);
// Up to its NUL.
std::string path_at(pid_t thread, uint64_t address);

}  // namespace understudy
