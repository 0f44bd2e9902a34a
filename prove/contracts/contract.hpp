// A function's contract, as its comments give it, and the translated functions that a proof walks through.
#pragma once

#include <list>
#include <set>

#include "prove/contracts/formula.hpp"
#include "sources/ir/front_end.hpp"

namespace understudy::contracts {

// A directive that stands at a statement or in a loop.
struct Step {
  std::string name;
  ir::Place place;
  std::optional<Clause> clause;
  std::string ghost;  // the variable that it assigns
};

struct Contract {
  std::vector<Clause> preconditions, postconditions;
  std::vector<Clause> fields;  // that `type` names
  std::optional<Clause> measure;
  std::map<std::string, std::string> types;  // "nat" or "real", or all of an undeclared parameter's type
  std::map<const char*, Step> steps;         // by where the comment starts
  std::set<std::string> called;              // the names of the functions and methods that its conditions call
  bool speaks_of_null = false;
  std::set<int> lines;  // of all its directives
  bool is_stated = false, is_marked = false, is_pure = false, is_extern = false;
  std::optional<Obstacle> obstacle;

  // Also for a list of that type.
  bool has_type(const std::string& name, std::string_view type) const;
};

// Throws an Error for a malformed directive.
Contract read_contract(const ir::Sources& sources, Node function);

struct Routine {
  const ir::Translation* translation;
  const ir::Function* function;
  const Contract* contract;
  const ir::FrontEnd* language;
  std::vector<std::string> parameters;
  std::vector<ir::Type> declared;  // as the contract refines them; empty with `undeclared`
  std::optional<Obstacle> undeclared;
  bool leaves_out_null = false;  // from a parameter's type
  std::map<const ir::Statement*, std::vector<const Step*>> loop_steps;
  std::vector<const Step*> misplaced;
  std::map<std::string, ir::Var> ghosts;  // numbered after the function's variables
  // These hold of it together with all that it calls.
  std::vector<Node> callees;
  bool has_loops = false, has_open_loops = false, is_deterministic = true;
  bool lists_fields = false;  // it may copy, count or test an object's fields without naming them

  bool reaches(Node other) const;
  bool is_recursive() const { return reaches(function->node); }
  ir::Definition definition() const { return {function->name, function->node}; }
  // The variable that counts the passes of a loop over a list or a range, which is sure to end; else -1.
  ir::Var counter_of(const ir::Statement& loop) const;
  // The named variables that a loop changes, and that outlive a pass.
  std::vector<ir::Var> written_by(const ir::Statement& loop) const;
  std::vector<const Step*> steps_at(const ir::Statement& note) const;
  // Whether some `return` gives just that variable.
  bool returns(ir::Var variable) const;
};

// As C and Java do.
inline bool has_fixed_types(const ir::FrontEnd& language) {
  return language.integer.is(ir::Sort::Int) && language.integer.bits > 0;
}

// Of a definition: a constant's node is its name.
inline bool is_constant(Node definition) { return definition.is_any({"identifier", "constant"}); }

// Throws an Error for a member or a literal in a `requires` or `ensures` that the declared types rule out.
void check_spelling(ir::Sources& sources, const Routine& routine);

// Reads and translates each function once.
class Library {
 public:
  explicit Library(const fs::path& project);

  const Contract& contract(Node function);
  // Whether its contract goes unproved, because only other functions of its file have `verify`.
  bool is_passed_over(Node function);
  const Routine& routine(const ir::Translation& translation, size_t index);
  const Routine& translated(const ir::Definition& definition, const std::vector<ir::Type>& arguments);
  // For its declared parameter types. Throws an Obstacle if it has none.
  const Routine& translated(const ir::Definition& definition);
  // Its functions and methods, each once.
  const std::vector<ir::Definition>& definitions_in(const fs::path& file);
  // A function or constant that the file which holds `function` can name.
  const std::optional<ir::Definition>& named(Node function, const std::string& name, bool is_called);

  ir::Sources sources;

 private:
  struct Translated {
    std::vector<ir::Type> arguments;
    ir::Translation translation;
  };

  std::optional<ir::Definition> look_up(Node function, const std::string& name, bool is_called);
  void read_parameters(Routine& routine, const ir::Definition& definition);

  std::map<fs::path, std::vector<ir::Definition>> definitions_;
  std::map<fs::path, bool> has_marks_;
  std::map<const char*, Contract> contracts_;
  std::map<std::tuple<const char*, std::string, bool>, std::optional<ir::Definition>> names_;
  std::map<const char*, std::list<Translated>> translations_;
  std::map<const ir::Function*, Routine> routines_;
};

}  // namespace understudy::contracts
