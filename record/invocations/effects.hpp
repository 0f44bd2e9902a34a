// What a system call does to files and streams, as far as it bears on a program's inputs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/invocations/tracer.hpp"

namespace understudy {

struct FileUse {
  enum class Sort { Look, Read, ReadOrMake, Overwrite, Remove, MakeFolder };

  Sort sort;
  fs::path path;  // absolute
  bool spelt_absolute;
};

std::vector<FileUse> files_used(const SystemCall& call);

// The descriptor that it takes bytes from.
std::optional<int> source_of(const SystemCall& call);
// The descriptor that it writes to from the process's memory.
std::optional<int> sink_of(const SystemCall& call);
// Whether it moves bytes straight from one descriptor to another.
bool passes_bytes_on(const SystemCall& call);
// The `count` bytes that it took or wrote. Nothing if they did not pass through the process's memory.
std::optional<std::string> bytes_moved(const SystemCall& call, uint64_t count);

}  // namespace understudy
