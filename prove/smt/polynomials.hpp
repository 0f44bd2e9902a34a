// One form for the sums and products that wrap alike, which solvers cannot tell equal.
#pragma once

#include "prove/smt/term.hpp"

namespace understudy::smt {

// A term that equals `number` modulo the size of `range`: a sum of products, if it multiplies and that is short.
Term expanded_modulo(Term number, const Range& range);

}  // namespace understudy::smt
