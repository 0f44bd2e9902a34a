// C leaves open the order in which most operands are computed. The translation takes one order, so it must not matter.
#pragma once

#include "sources/c/unit.hpp"

namespace understudy::c_source {

bool prints(std::string_view function);
// Whether `&name` occurs in the function.
bool takes_address(Node function, std::string_view name);
// Throws Unsupported if the order might matter anywhere in this expression of `function`.
void require_sequenced(const Unit& unit, Node function, Node expression);

}  // namespace understudy::c_source
