// One encoding's attempt at a query. lane.cpp and the encoder are all that include Z3.
#pragma once

#include "prove/smt/solver.hpp"

namespace understudy::smt {

enum class Encoding {
  Integers,  // float arithmetic is unknown functions
  Mixed,     // integers, and exact float arithmetic
  Bits,      // exact; but an unbounded integer is given 64 bits, so that no proof comes of it
};

std::string_view encoding_name(Encoding encoding);

// It has no time limit.
Answer attempt(const Query& query, Encoding encoding);
std::string encoded_text(const Terms& facts, Encoding encoding);
// Call it before forking for either. Setting Z3 up takes longer than most queries, so the forks inherit that.
void prepare_lanes();

}  // namespace understudy::smt
