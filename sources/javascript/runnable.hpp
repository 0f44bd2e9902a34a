// The copy of a file that a proof runs.
#pragma once

#include "sources/ir/front_end.hpp"

namespace understudy::javascript {

// It exports the functions that the file does not, and defines the globals that they call but nothing provides.
std::optional<std::string> runnable(const std::vector<ir::Definition>& definitions,
                                    const std::vector<ir::Callee>& callees);

// A TypeScript file as CommonJS, with each line where it was. Loading the compiler takes longer than most proofs, so
// this only blanks out types. Nothing if the file needs more than that.
std::optional<std::string> without_types(Node root);

}  // namespace understudy::javascript
