// One attempt at a query: Z3's in some encoding, or that of trying every input.
#pragma once

#include "prove/smt/solver.hpp"

namespace understudy::smt {

enum class Encoding {
  // As Integers, but a float is its ordinal; and rounding, dividing by an unknown, and a string's length and units are
  // unknown too.
  Ordinals,
  Integers,  // float arithmetic is unknown functions
  Mixed,     // integers, and exact float arithmetic
  Bits,      // exact; but an unbounded integer is given 64 bits, so that no proof comes of it
};

std::string_view encoding_name(Encoding encoding);
inline bool divides_by_unknown(Term term) {
  return term->op >= Op::FloorDivide && term->op <= Op::Remainder && !is_choice_of_constants(term[1]);
}

// It has no time limit.
Answer attempt(const Query& query, Encoding encoding);
std::string encoded_text(const Terms& facts, Encoding encoding);
// Whether the inputs are few enough to evaluate the facts on each; and the answer that comes of doing so.
bool can_enumerate(const Terms& facts);
Answer enumerate(const Query& query);
// Call it before forking for either. Setting Z3 up takes longer than most queries, so the forks inherit that.
void prepare_lanes();

}  // namespace understudy::smt
