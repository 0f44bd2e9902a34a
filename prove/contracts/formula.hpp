// The expression language as formulas. Integers are exact. What would be an error or NaN when evaluated, such as a
// member of `undefined`, is a value that makes every comparison false.
#pragma once

#include <optional>

#include "bundles/expression/syntax.hpp"
#include "prove/contracts/symbolic.hpp"
#include "sources/ir/function.hpp"

namespace understudy::contracts {

using understudy::Node;

struct Clause {
  // Throws an Error, with the place, if it does not parse.
  Clause(std::string rule, std::string text, ir::Place place);

  std::string rule, text;
  ir::Place place;
  Syntax syntax;

  bool names_result() const;
  // "ensures \result > 0", in backticks.
  std::string quoted() const { return "`" + rule + " " + text + "`"; }
};

// What keeps something from being proved.
struct Obstacle {
  ir::Place place;
  std::string message;
};

[[noreturn]] void malformed(const ir::Place& place, std::string_view cause);

using Names = std::map<std::string, Symbolic, std::less<>>;

struct Vocabulary {
  Theory* theory;
  ir::Type text;  // of a string literal
  Names names;
  // The result of a function of the program's, or without arguments the value of a constant; nothing if there is none.
  std::function<std::optional<Symbolic>(const std::string& name, const std::vector<Symbolic>* arguments)> outer;
  std::string_view language;  // the name of the checked file's grammar
};

// Both throw an Obstacle, or an Error for a name that means nothing. The clause must outlive the theory.
Symbolic value_of(const Clause& clause, Vocabulary vocabulary);
Term truth_of(const Clause& clause, Vocabulary vocabulary);

// Structurally. Unless `strictly`, null equals undefined.
Term are_equal(Theory& theory, const Symbolic& a, const Symbolic& b, bool strictly);
inline Symbolic anything() { return scalar(ir::opaque_type()); }

}  // namespace understudy::contracts
