// Translates a condition on a function's parameters into the expression language, claiming no more than the source.
#pragma once

#include <optional>

#include "sources/terms/definitions.hpp"

namespace understudy::terms {

// Expressions over `args` and `kwargs` that all hold. Nothing stands for a region of which nothing is known.
using Region = std::optional<std::vector<std::string>>;

Region both(const Region& a, const Region& b);

// Where a condition is surely true, and where surely false. On other inputs, such as a string where it compares
// numbers, or an argument that was left to its default, it may be either or may raise.
struct Condition {
  Region holds, fails;
};

Condition translate(const Term& condition, const FunctionDefinition& within, const Dialect& dialect);

}  // namespace understudy::terms
