// All that a function may do, as terms over its arguments. Paths are merged, never listed one by one.
#pragma once

#include <chrono>
#include <map>
#include <variant>

#include "prove/symbolic/layout.hpp"
#include "sources/ir/function.hpp"

namespace understudy::symbolic {

// Where the formula ends without a result.
struct Stop {
  enum class Kind : uint8_t {
    Undefined,
    Excluded,  // by --ints. The formula goes on, but means nothing
    Unsupported,
    Cut,  // a loop or recursion was unrolled no further
  };

  Kind kind;
  Term when;
  ir::Place place;
  std::string text;
};

struct Event {
  Term when;
  ir::Callee callee;
  std::vector<Datum> arguments;
};

struct Loop;
// In the order in which they happen.
using Steps = std::vector<std::variant<Stop, Event, std::shared_ptr<const Loop>>>;

// One pass, from an unknown state `head`. What follows the loop takes `head` for the state before its last pass.
struct Loop {
  ir::Place place;
  bool is_recursion;  // each pass is a tail call
  Term entered, continues;
  Leaves entry, head, next;
  Steps steps;
};

// A function that calls itself, whose calls are unknown functions of the leaves of their arguments.
struct Recursion {
  std::string name;
  ir::Place place;
  Terms parameters;
  static int status_of(Stop::Kind kind) { return 2 + static_cast<int>(kind); }
  // 0 for a result, 1 for an error, else the status of a stop; the error's type and message; and the result's leaves.
  Terms outcome;
  std::function<Terms(const Terms& arguments)> called;
  Steps steps;
  struct Call {
    Term when;
    Terms arguments;
  };
  std::vector<Call> calls;  // those that it makes
  Call first;               // the one that is made of it
  bool is_in_loop = false;
};

struct Behaviour {
  Steps steps;
  Term returns, raises;
  Datum result, error_type, error_message;
  std::map<size_t, Datum> changed;  // arguments, as it leaves them
  Term trace;                       // equal for two runs if their events are
  std::vector<std::shared_ptr<const Recursion>> recursions;
  Terms branches;  // conditions that reach each side of each branch, and its borders
};

struct Execution {
  Conventions conventions;
  // How many passes of a loop, or levels of recursion, to unroll where the inputs decide. 0 summarises them instead.
  int depth = 0;
  bool whole_numbers = false;  // --ints
  // The name under which an event counts; empty to leave it out of the trace.
  std::function<std::string(const ir::Callee&)> traced_as;
  // What each call of a callee returns, by its position among that callee's calls.
  std::map<std::string, Items> answers;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

// Throws TooLarge.
Behaviour execute(const ir::Translation& translation, const std::vector<Datum>& arguments, const Execution& how);

// With those within loops.
std::vector<Stop> stops_in(const Steps& steps);
Term stopped(const Steps& steps, Stop::Kind kind);
std::vector<const Loop*> loops_in(const Steps& steps);

}  // namespace understudy::symbolic
