#include "synthesize/static/glob.hpp"

#include <fnmatch.h>

#include <set>
#include <span>

#include "bundles/error.hpp"
#include "sources/grammar.hpp"

namespace understudy::statics {
namespace {

void expand(const fs::path& at, std::span<const std::string> rest, std::set<fs::path>& found) {
  static const std::vector<std::string> everything = {"**", "*"};
  if (!fs::is_directory(at)) {
    if (rest.empty() && fs::is_regular_file(at) && grammar_of(at)) found.insert(at.lexically_normal());
    return;
  }
  if (rest.empty()) rest = everything;
  const std::string& pattern = rest[0];
  if (pattern == "**" && rest.size() == 1) return expand(at, {}, found);
  if (pattern == "**") expand(at, rest.subspan(1), found);
  if (fs::exists(at / pattern)) return expand(at / pattern, rest.subspan(1), found);
  for (const fs::directory_entry& entry : fs::directory_iterator(at, fs::directory_options::skip_permission_denied)) {
    const std::string name = entry.path().filename();
    if (name == "node_modules" || fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
    if (pattern == "**") {
      if (!entry.is_symlink()) expand(entry, rest, found);
    } else if (rest.data() != &everything[1] || !entry.is_directory()) {
      expand(entry, rest.subspan(1), found);
    }
  }
}

}  // namespace

std::vector<fs::path> files_matching(const std::vector<std::string>& patterns, std::string_view option) {
  std::set<fs::path> all;
  for (const fs::path pattern : patterns) {
    std::set<fs::path> found;
    if (!pattern.empty()) expand(fs::current_path(), std::vector<std::string>(pattern.begin(), pattern.end()), found);
    if (found.empty()) fail("{} {}: no source file matches this", option, pattern.string());
    all.merge(found);
  }
  return {all.begin(), all.end()};
}

}  // namespace understudy::statics
