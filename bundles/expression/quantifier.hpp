// Evaluates `forall` and `exists` exactly. The body is read for a finite range outside which it cannot decide the
// answer, and is then tried on all of that range.
#pragma once

#include "bundles/expression/evaluator.hpp"

namespace understudy::expressions {

// Throws an Error that says how to bound the variable, if there is no such range.
bool quantify(const Syntax& quantifier, Evaluator& evaluator);

// The types that a variable can be given.
const std::vector<std::string>& quantifier_types();

}  // namespace understudy::expressions
