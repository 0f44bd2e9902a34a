// C as the compiler sees it, so that macros and conditions mean just what they mean there.
#pragma once

#include "sources/ir/front_end.hpp"

namespace understudy::c_source {

// Each line keeps its number. The project's headers stand on the line that includes them, and the system's are left
// out. Throws an Error if the preprocessor fails.
ir::Expanded preprocess(const fs::path& file);

}  // namespace understudy::c_source
