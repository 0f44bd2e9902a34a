// Puts the JSON answers of `adequacy --mutant --shard` together.
#pragma once

#include <string>
#include <vector>

#include "verify/adequacy.hpp"

namespace understudy {

bool is_adequacy(const Value& document);

// Each comes with its file's name. Throws an Error if they are not shards of one run.
Adequacy merge_adequacy(const std::vector<std::pair<std::string, Value>>& documents);

}  // namespace understudy
