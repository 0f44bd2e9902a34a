// Terms as Z3's expressions, in one encoding. Only the files of this folder that need Z3 include it.
#pragma once

#include <z3++.h>

#include <map>
#include <unordered_map>

#include "prove/smt/lane.hpp"

namespace understudy::smt {

class Encoder {
 public:
  Encoder(z3::context& context, Encoding encoding) : side_conditions(context), z3_(context), encoding_(encoding) {}

  // Throws TooLarge if an integer needs too many bits.
  z3::expr operator()(Term term);
  z3::expr literal(const Value& value, const z3::sort& sort);
  Value value_of(Term term, const z3::expr& evaluated);

  // What is true of the unknowns whatever they are.
  z3::expr_vector side_conditions;
  // Each term that became an unknown, or an unknown function's application.
  std::vector<std::pair<Term, z3::expr>> unknowns;
  // Whether every value of every input is represented.
  bool is_complete = true;

 private:
  // encoder.cpp
  z3::expr encode(Term term);
  z3::expr made(Z3_ast ast);
  z3::sort sort_of(Sort sort);
  z3::expr unknown(Term term);
  z3::expr of_floats(Term term);
  z3::expr of_strings(Term term);
  z3::expr as_integer(Term term);

  // encoder_ordinals.cpp
  z3::expr of_ordinals(Term term);
  z3::expr converted_to_ordinal(Term term);
  z3::expr ordinal_within(const z3::expr& number, const Range& range);
  z3::expr ordinal(double number);

  // encoder_integers.cpp
  z3::expr of_integers(Term term);
  z3::expr bitwise(Term term);
  z3::expr divided_by_unknown(Term term);
  void state_of(Term term, const z3::expr& fact);
  z3::expr integer_at(long double number);
  const Range& range(Term term);
  // The lowest bits of its two's complement.
  z3::expr bits(Term term, unsigned width);
  z3::expr lowest_bits(Term term, unsigned width);
  z3::expr divided_bits(Term term);
  z3::expr compared_bits(Term term);
  z3::expr bounded(const z3::expr& number, const Range& range);
  unsigned width_of(const Range& range, bool with_sign = false);

  z3::context& z3_;
  Encoding encoding_;
  std::map<std::pair<uint32_t, unsigned>, z3::expr> known_;  // by id and width, which is 0 for the term's own form
  std::unordered_map<uint32_t, Range> ranges_;
};

// Whether Z3's form of the facts and of `observed` gives, on each probe, the values that evaluation gives.
bool agrees_on_probes(z3::context& context, Encoder& encoder, const Query& query);

}  // namespace understudy::smt
