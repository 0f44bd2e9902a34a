#include "adapters/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "adapters/embedded.hpp"
#include "bundles/hash.hpp"

namespace understudy {
namespace {

bool is_private(const fs::path& folder) {
  struct stat status {};
  return stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
         access(folder.c_str(), W_OK) == 0;
}

// Empty if there is none to be had.
fs::path cache_root() {
  const char *given = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  const fs::path base = given && *given == '/' ? given : home && *home == '/' ? fs::path(home) / ".cache" : fs::path();
  if (base.empty()) return {};
  const fs::path root = base / "understudy";
  mkdir(base.c_str(), S_IRWXU);
  if (is_private(base)) mkdir(root.c_str(), S_IRWXU);
  return is_private(base) && is_private(root) ? root : fs::path();
}

}  // namespace

std::string shim_name(const std::string& language, const std::string& compiler) {
  Sha256 key;
  key.add(compiler);
  for (const auto& [name, bytes] : embedded_files()) {
    if (name.starts_with(language + "/")) key.add(bytes);
  }
  return language + "-" + key.finish();
}

fs::path cached_folder(const std::string& name, const fs::path& spare,
                       const std::function<void(const fs::path&)>& fill) {
  const fs::path root = cache_root();
  if (root.empty()) {
    fill(spare);
    return spare;
  }
  fs::path whole = root / name;
  if (fs::exists(whole)) return whole;
  const Descriptor lock = lock_folder(root);
  if (!fs::exists(whole)) {
    const fs::path draft = root / "draft";
    fs::remove_all(draft);
    fill(draft);
    fs::rename(draft, whole);
  }
  return whole;
}

}  // namespace understudy
