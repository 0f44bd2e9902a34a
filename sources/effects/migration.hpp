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
  std::string doubt;     // why it may be no gain after all
  bool is_open = false;  // the doubt is about the replacement, so the operation is inconclusive
};

// The replacement's dotted name for an operation.
using Renaming = std::function<std::string(const Subject&, const Operation&)>;

// What the comparison could not see.
struct Blind {
  std::vector<std::string> operations;  // whose source was not found
  std::set<std::string> calls;          // of the replacement, that are unknown
};

// `externals` are the replacement's names for the declared ones.
std::vector<Gain> gained_effects(const Head& head, const Record& legacy, const std::vector<fs::path>& files,
                                 const fs::path& root, const Renaming& renaming,
                                 const std::vector<std::string>& externals, Blind& blind);

// The same for one function in two versions of a file. `op` is its dotted name, or $load for top-level code.
std::vector<Gain> gained_effects(const Analysis& before, const Analysis& after, const std::string& op);

}  // namespace understudy::effects
