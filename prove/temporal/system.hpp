// A transition system, as a file's `state`, `init`, `action`, `action_when` and `always` directives give it.
#pragma once

#include "prove/check/checker.hpp"
#include "prove/contracts/formula.hpp"

namespace understudy::temporal {

using contracts::Clause;
using smt::Term;
using smt::Terms;

bool is_temporal(const Directive& directive);

struct Variable {
  std::string name;
  smt::Sort sort;
  std::optional<Clause> start;  // without one, it starts with any value
};

struct Action {
  std::string name;
  ir::Place place;
  std::vector<Clause> guards;
  std::map<size_t, Clause> updates;  // by variable
};

struct Property {
  std::string name;
  Clause clause;
};

struct Move {
  Term is_enabled;
  Terms next;
  Term is_faulty;  // a value is not of its variable's type, as after a division by zero
};

// A state is a term for each variable. What gives terms throws an Obstacle if a directive has no exact formula.
struct System {
  // Throws an Error for a malformed directive.
  explicit System(const CheckedFile& file);

  Terms any_state(const std::string& suffix) const;
  Term is_initial(const Terms& state) const;
  Move move(const Action& action, const Terms& state) const;
  Term truth_in(const Clause& clause, const Terms& state) const;
  // Its value, and the condition under which it has none of that sort.
  std::pair<Term, Term> value_in(const Clause& clause, smt::Sort sort, const Terms& state) const;

  std::vector<Variable> variables;
  std::vector<Action> actions;
  std::vector<Property> properties;
};

std::string quint_module(const System& system, const std::string& name);

}  // namespace understudy::temporal
