#include "prove/pr/repository.hpp"

#include "adapters/process.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy::pr {
namespace {

constexpr Seconds kPatience{600};

std::string line_of(const std::string& output) { return output.substr(0, output.rfind('\n')); }

std::vector<std::string> fields_of(const std::string& output) {
  std::vector<std::string> fields = split(output, '\0');
  std::erase(fields, "");
  return fields;
}

}  // namespace

Repository::Repository(const fs::path& within) : top_(within) {
  top_ = line_of(git({"rev-parse", "--show-toplevel"}, "`pr` needs a git work tree"));
}

std::string Repository::git(std::vector<std::string> words, const std::string& problem, const fs::path& index) const {
  words.insert(words.begin(), {"git", "-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"});
  const Finished done =
      run_to_end({.words = words, .folder = top_, .variables = {{"GIT_INDEX_FILE", index}}}, "", kPatience);
  const std::string_view said = trimmed(done.errors);
  if (!done.succeeded()) fail("{}{}{}", problem, said.empty() ? "" : ": ", said);
  return done.output;
}

std::string Repository::commit(const std::string& reference, std::string_view option) const {
  return line_of(git(
      {"rev-parse", "--verify", "--quiet", "--end-of-options", reference + "^{commit}"},
      fmt::format("{}: \"{}\" names no commit; a shallow clone may need `git fetch --unshallow`", option, reference)));
}

std::string Repository::merge_base(const std::string& a, const std::string& b) const {
  return line_of(git({"merge-base", a, b},
                     "--base and --head have no common ancestor; a shallow clone may need `git fetch --unshallow`"));
}

std::vector<ChangedFile> Repository::changes(const std::string& from, const std::string& to) const {
  const std::vector<std::string> fields = fields_of(
      git({"diff-tree", "-r", "-z", "--name-status", "--find-renames", from, to}, "git cannot compare the commits"));
  std::vector<ChangedFile> found;
  for (size_t at = 0; at + 1 < fields.size(); at += 2) {
    const char status = fields[at].front();
    const std::string& path = fields[at + 1];
    found.push_back({status == 'A' ? "" : path, status == 'D' ? "" : status == 'R' ? fields.at(++at + 1) : path});
  }
  return found;
}

std::vector<fs::path> Repository::copy_out(const std::string& commit, const fs::path& folder) const {
  const fs::path index = folder.string() + ".index";
  const std::string problem = "git cannot copy out " + commit;
  fs::create_directories(folder);
  git({"read-tree", commit}, problem, index);
  git({"checkout-index", "--all", "--prefix=" + folder.string() + "/"}, problem, index);
  const std::vector<std::string> names = fields_of(git({"ls-files", "-z"}, problem, index));
  for (const fs::path name : names) {
    // Installed packages are in no commit.
    const fs::path packages = name.parent_path() / "node_modules";
    if (name.filename() == "package.json" && fs::is_directory(top_ / packages) && !fs::exists(folder / packages)) {
      fs::create_directory_symlink(top_ / packages, folder / packages);
    }
  }
  return {names.begin(), names.end()};
}

}  // namespace understudy::pr
