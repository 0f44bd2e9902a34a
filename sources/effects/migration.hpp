// Effects across a migration: what the legacy's source shows, and what a replacement's has beyond that.
#pragma once

#include <functional>

#include "bundles/head.hpp"
#include "sources/effects/analysis.hpp"

namespace understudy::effects {

// For the head's `effects`. Empty if the files are in no language whose effects can be inferred.
Record legacy_effects(const Head& head, const std::vector<fs::path>& files, const fs::path& root);

struct Gain {
  std::string op, effect;
  std::vector<std::string> before;  // the legacy's effects
  std::vector<Step> chain;
  std::vector<std::string> unknown;  // the legacy's calls that may have had it too
};

// The replacement's dotted name for an operation.
using Renaming = std::function<std::string(const Subject&, const Operation&)>;

// `externals` are the replacement's names for the declared ones. Operations whose source was not found go in `unfound`.
std::vector<Gain> gained_effects(const Head& head, const Record& legacy, const std::vector<fs::path>& files,
                                 const fs::path& root, const Renaming& renaming,
                                 const std::vector<std::string>& externals, std::vector<std::string>& unfound);

// The same for one function in two versions of a file. `op` is its dotted name.
std::vector<Gain> gained_effects(const Analysis& before, const Analysis& after, const std::string& op);

}  // namespace understudy::effects
