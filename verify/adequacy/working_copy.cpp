#include "verify/adequacy/working_copy.hpp"

#include <unistd.h>

#include <algorithm>

#include "bundles/error.hpp"

namespace understudy {
namespace {

constexpr size_t kMostEntries = 100'000;
constexpr uintmax_t kLargestCopied = uintmax_t{1} << 20;

// Other people's code and tools' own data, which a link serves as well as a copy.
bool is_foreign(const fs::path& folder) {
  const std::string name = folder.filename();
  std::error_code unreadable;
  return name.starts_with('.') || name == "node_modules" || fs::exists(folder / "pyvenv.cfg", unreadable);
}

}  // namespace

WorkingCopy::WorkingCopy(Launch launch, std::vector<fs::path> sources, const fs::path& scratch, const std::string& name)
    : launch_(std::move(launch)),
      scratch_(fs::canonical(scratch)),
      top_(scratch_ / name),
      changing_(std::move(sources)) {
  Program& program = launch_.program;
  const fs::path root = fs::canonical(program.root);
  folders_ = {root};
  for (const fs::path& source : changing_) {
    if (is_copied(source)) continue;
    std::erase_if(folders_, [&](const fs::path& folder) { return lies_within(folder, source.parent_path()); });
    folders_.push_back(source.parent_path());
  }
  for (const std::string& folder : launch_.writable) changing_.push_back(fs::weakly_canonical(root / folder));
  for (const fs::path& folder : folders_) {
    fs::create_directories(copy_of(folder));
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) copy_entry(entry);
  }
  // Node looks for these in every folder above.
  for (const fs::path& folder : folders_) {
    for (fs::path above = folder; above.has_relative_path();) {
      above = above.parent_path();
      for (const fs::path& file : {above / "node_modules", above / "package.json"}) {
        if (fs::exists(file) && !fs::exists(copy_of(file))) fs::create_symlink(file, copy_of(file));
      }
    }
  }
  for (std::string& word : program.words) {
    std::error_code no_file;
    const fs::path named = fs::canonical(root / word, no_file);
    if (no_file || !(word.starts_with('/') || word.starts_with(".."))) continue;
    const fs::path place = fs::canonical((root / word).parent_path()) / fs::path(word).filename();
    word = is_copied(place) ? copy_of(place) : is_copied(named) ? copy_of(named) : place;
  }
  program.root = copy_of(root);
}

bool WorkingCopy::is_copied(const fs::path& path) const {
  return std::ranges::any_of(folders_, [&](const fs::path& folder) { return lies_within(path, folder); });
}

bool WorkingCopy::may_change(const fs::path& path) const {
  return std::ranges::any_of(
      changing_, [&](const fs::path& place) { return lies_within(place, path) || lies_within(path, place); });
}

// Interpreters follow a link before they look for a file's neighbours, so the user's own code cannot just be linked.
void WorkingCopy::copy_entry(const fs::directory_entry& entry) {
  const fs::path& path = entry.path();
  if (path == scratch_ || path.filename() == "__pycache__") return;
  if (++entries_ > kMostEntries) {
    fail("{}: --mutant copies this folder, and it holds more than {} files; keep .understudy/ nearer the replacement",
         launch_.program.root.string(), kMostEntries);
  }
  const bool readable = access(path.c_str(), R_OK) == 0;
  if (entry.is_symlink()) {
    std::error_code dangling;
    const fs::path target = fs::canonical(path, dangling);
    if (!dangling) fs::create_symlink(is_copied(target) ? copy_of(target) : target, copy_of(path));
  } else if (readable && entry.is_directory() && (may_change(path) || !is_foreign(path))) {
    fs::create_directory(copy_of(path));
    for (const fs::directory_entry& inner : fs::directory_iterator(path)) copy_entry(inner);
  } else if (readable && entry.is_regular_file() && (entry.file_size() <= kLargestCopied || may_change(path))) {
    fs::copy_file(path, copy_of(path));
    fs::permissions(copy_of(path), fs::perms::owner_write, fs::perm_options::add);
  } else {
    fs::create_symlink(path, copy_of(path));
  }
}

void WorkingCopy::write(const fs::path& source, std::string_view text) {
  const fs::path copy = copy_of(source);
  if (fs::weakly_canonical(copy) != copy) fail("{}: could not be copied, so it cannot be mutated", shown(source));
  write_file(copy, text);
  // A cache of compiled code may go by a file's size and second.
  fs::last_write_time(copy, last_write_ += std::chrono::seconds(1));
}

}  // namespace understudy
