// Follows something that a function owes, a promise to await or a file to close, along each path through its
// statements.
#pragma once

#include "sources/effects/code.hpp"

namespace understudy::effects {

struct Debt {
  Node start;
  std::vector<Node> ends;               // where it is settled or handed on
  std::vector<Node> exits;              // where it is lost
  std::vector<Node> caught;             // where an error goes to one of the function's own handlers
  std::vector<std::string_view> names;  // of the variables that hold it
  bool is_listed = false;               // a collection holds it, so it may start again before it ends
  bool is_chained = false;              // each start takes over the one before
};

// Where an operation takes effect. An assignment's target is written first, and runs last.
Node moment_of(const Op& op);

// Whether a `try` around it has a handler.
bool is_guarded(const Op& op);

// Where it is first lost: an exit, its start, or `body` for the end of that. Absent if every path settles it.
// Without `wary`, a loop or a test that may well settle it does.
Node first_loss(const Debt& debt, Node body, bool wary);

}  // namespace understudy::effects
