// From files, folders and a tsconfig.json to the files to check.
#include <set>

#include "bundles/error.hpp"
#include "prove/check/check.hpp"
#include "sources/tsconfig.hpp"

namespace understudy {

std::vector<fs::path> files_to_check(const CheckOptions& options) {
  if (options.paths.empty() && options.tsconfig.empty()) fail("`check` needs a file, a folder or --project");
  std::vector<fs::path> files;
  std::set<std::string> seen;
  const auto add = [&](const std::vector<fs::path>& more, const fs::path& from) {
    if (more.empty()) fail("{}: there is no source file here", shown(from));
    for (const fs::path& file : more) {
      const fs::path whole = fs::weakly_canonical(fs::absolute(file));
      if (seen.insert(whole.native()).second) files.push_back(whole);
    }
  };
  for (const fs::path path : options.paths) add(fs::is_directory(path) ? sources_below(path) : std::vector{path}, path);
  if (!options.tsconfig.empty()) add(Tsconfig::read(options.tsconfig).sources(), options.tsconfig);
  return files;
}

}  // namespace understudy
