// Putting terms in for inputs.
#pragma once

#include <functional>
#include <map>

#include "prove/smt/term.hpp"

namespace understudy::smt {

class Substitution {
 public:
  // `replacement` gets the input's arguments, which have been substituted themselves.
  void bind(const std::string& name, std::function<Term(const Terms& arguments)> replacement);
  // Does nothing unless `input` is one.
  void bind(Term input, Term replacement);
  // Of any term. It lasts until the next `bind`.
  void replace(Term term, Term replacement) { known_[term->id] = replacement; }

  Term operator()(Term term);

 private:
  std::map<std::string, std::function<Term(const Terms&)>> bound_;
  std::unordered_map<uint32_t, Term> known_;
};

}  // namespace understudy::smt
