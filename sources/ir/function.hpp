// Statements and functions of the intermediate form. Control stays structured, and every effect is a statement.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sources/ir/expr.hpp"

namespace understudy::ir {

struct Place {
  fs::path file;
  int line = 0, column = 0;

  // "lib/tax.py:12".
  std::string text() const;
};

// Positions in Function::variables, and numbers that are unique in a function.
using Var = int;
using Label = int;
// The variables that the source can name at some point.
using Scope = std::map<std::string, Var, std::less<>>;

// A call that leaves the translated code.
struct Callee {
  // As `externals:` names it. Without a target, it prints, and is left to run.
  std::string target, operation;

  std::string name() const { return target.empty() ? operation : target + "." + operation; }
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    Assign,       // variables[0] = values[0]; with no value, it is unset again
    If,           // values[0] ? body : otherwise
    Labelled,     // body, which Leave can end
    Loop,         // body, again and again until Leave ends it. `scope` is that before each pass
    Leave,        // goes to the end of the enclosing Labelled or Loop with this `label`
    Return,       // values[0]
    Raise,        // an error whose type is named by the string values[0], with the message values[1]
    Try,          // body; if that raises, the type and message go to variables[0] and [1], and `otherwise` runs
    Call,         // variables[0] = functions[function](values); variables[1 + i], unless -1, gets argument i as changed
    Event,        // variables[0] = callee(values), which may be any value of that variable's type
    Undefined,    // the language does not say what happens from here on; `text` is why
    Unsupported,  // what happens from here on was not translated; `text` names it
    Note,         // does nothing: `comments` stand here, and `scope` is what they can name; or `text` is a hazard
  };

  Kind kind;
  Place place;
  std::vector<Var> variables;
  std::vector<Expr> values;
  Block body, otherwise;
  Label label = -1;
  size_t function = 0;
  Callee callee;
  std::string text;
  std::vector<Comment> comments;
  Scope scope;
};

struct Variable {
  std::string name;  // empty for one that holds a value within a statement
  Type type;
};

// One for each list of argument types that it is called with. Every path through it ends in a statement that leaves it.
struct Function {
  std::string name;
  Place place;
  Node node;
  size_t parameters = 0;  // its first variables
  std::vector<Variable> variables;
  std::vector<bool> changes;  // for each parameter, whether its list or record is changed in place
  Type result;
  Block body;
};

// A function, which comes first, and all that it calls.
struct Translation {
  std::deque<Function> functions;
  std::vector<std::string> assumptions;
};

// Outermost first.
void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit);

}  // namespace understudy::ir
