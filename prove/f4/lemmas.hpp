// What can be said of recursive functions, which are unknown functions to a solver.
#pragma once

#include "prove/f4/product.hpp"

namespace understudy::f4 {

class Lemmas {
 public:
  // Looks for measures that shrink with each call, and for functions of the two sides that agree by induction.
  Lemmas(const Claim& claim, Term assumed, smt::Deadline deadline);

  // True facts about the calls that `facts` mention.
  Terms about(const Terms& facts) const;

 private:
  // A fact about a function's parameters, which holds of any arguments in their ranges.
  struct Lemma {
    const symbolic::Recursion* recursion;
    std::vector<std::string> triggers;  // the functions at whose calls it is of use
    Term fact;
  };

  void unfold(const symbolic::Recursion& recursion);
  void relate(const symbolic::Recursion& legacy, const symbolic::Recursion& replacement);
  bool is_valid(Terms facts, Term claim) const;

  Term assumed_;
  smt::Deadline deadline_;
  std::vector<Lemma> lemmas_;
};

}  // namespace understudy::f4
