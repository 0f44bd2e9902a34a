// What each operation gives on constants. Folding and evaluation share it.
#pragma once

#include "prove/smt/term.hpp"

namespace understudy::smt {

// Throws TooLarge for an integer of thousands of digits, or a function that it does not know.
Value compute(const Node& node, const List& operands);
// Whether an Apply has one result on every runtime. The last bit of a sine, for one, depends on the library.
bool is_exactly_known(const Node& node);
Value whole_value(long double number);
// A float's place in the order of floats, in which 0.0 is 0, -0.0 is -1, and NaN comes after infinity; and the reverse.
int64_t ordinal_of(double number);
double float_at(int64_t ordinal);

// For compute.cpp: the functions of strings and floats that Apply names.
Value compute_library(const Node& node, const List& operands);

}  // namespace understudy::smt
