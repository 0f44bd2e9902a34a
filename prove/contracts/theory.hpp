// Quantifiers and lazy definitions, on top of formulas that have neither. Each is a Boolean unknown, about which true
// facts are added as a query needs them. So "unsatisfiable" is a proof, and a model is only a suspect.
#pragma once

#include <functional>
#include <map>

#include "prove/smt/solver.hpp"

namespace understudy::contracts {

using smt::Answer;
using smt::Term;
using smt::Terms;
using Predicate = std::function<Term(Term)>;

// A sum of multiples of terms that are no sums.
struct Linear {
  explicit Linear(Term term);
  Term sum() const;

  std::map<uint32_t, std::pair<Term, Term>> parts;  // by id: the term and its factor
  Term constant;

 private:
  void add(Term term, Term factor);
};

inline Term normalised(Term term) { return term.is(smt::Sort::Int) ? Linear(term).sum() : term; }
Term fresh_truth();

class Theory {
 public:
  static constexpr int kDeepest = 5;

  // With `expands`, a quantifier that is confined to a few integers becomes a conjunction.
  explicit Theory(bool expands) : expands_(expands) {}

  Term forall(smt::Sort sort, const Predicate& body);
  Term each_position(Term length, const Predicate& body);
  // The fact must hold of every state, given suitable values of the unknowns that it introduces.
  void define(Term unknown, std::function<Term()> fact);
  void define(Term unknown, Term fact) { definitions_.try_emplace(unknown->id, Definition{{}, fact}); }
  // With `watched`, the model may be a rough one, and the answer says which of those hold in it.
  smt::Answer decide(const Terms& facts, smt::Deadline deadline, int depth = kDeepest, const Terms& watched = {});

  // The sums that have been given a name, with their addends and the range of those.
  std::map<std::string, std::pair<Predicate, smt::Range>> sums;
  bool has_two_readings = false;  // a condition means one thing as an expression, and another in the checked language
  bool has_unknown_objects = false;  // whose fields are known by their type alone
  bool lists_fields = false;         // a condition goes through all the fields of an object
  int nesting = 0;                   // how many predicates are being given a name

 private:
  friend class Grounding;

  // An application `name(..., factor * k + offset, ...)` in a quantifier's body.
  struct Trigger {
    std::string name;
    size_t operand;
    Term factor, offset;
  };
  struct Quantifier {
    smt::Sort sort;
    Predicate body;
    Term witness;
    bool is_searched = false;
    bool compares = false;  // whether the variable itself is tested for equality
    std::vector<Trigger> triggers;
    Terms points, edges;  // what the variable is said to equal; and the values where an inequality turns
    std::map<uint32_t, Term> instances;

    Term at(Term value);
  };
  struct Definition {
    std::function<Term()> make;
    Term fact;
  };

  void find_triggers(Quantifier& quantifier);
  void find_triggers(Quantifier& quantifier, Term body, Terms& bound);

  bool expands_;
  std::map<uint32_t, Quantifier> quantifiers_;
  std::map<uint32_t, Definition> definitions_;
};

}  // namespace understudy::contracts
