// The shims, which are compiled into the executables so that a user installs nothing.
#pragma once

#include <string_view>
#include <vector>

namespace understudy {

struct EmbeddedFile {
  std::string_view name;  // "python/serve.py"
  std::string_view bytes;
};

std::vector<EmbeddedFile> embedded_files();

}  // namespace understudy
