// The user's cache, for what takes long to make and is the same in every project.
#pragma once

#include <functional>
#include <string>

#include "bundles/files.hpp"

namespace understudy {

// A name for what `compiler` makes of a language's shim.
std::string shim_name(const std::string& language, const std::string& compiler);

// A folder that `fill` has filled, now or in an earlier run. `name` must tell everything that its contents depend on.
// Programs are run from it, so the cache is used only if nobody else can write to it; else `spare` is filled.
fs::path cached_folder(const std::string& name, const fs::path& spare,
                       const std::function<void(const fs::path&)>& fill);

}  // namespace understudy
