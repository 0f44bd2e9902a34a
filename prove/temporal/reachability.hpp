// Whether a system can reach a state of some kind.
#pragma once

#include <deque>
#include <set>

#include "prove/temporal/system.hpp"

namespace understudy::temporal {

struct Visit {
  const Action* action;  // none for the first
  List values;
};

struct Reachability {
  std::vector<Visit> trace;  // a shortest one, if such a state is reached
  std::string proof;         // how it was shown that none is
  size_t depth = 0;          // otherwise, how many steps are known to reach none
};

using Condition = std::function<Term(const Terms& state)>;

class Explorer {
 public:
  explicit Explorer(const System& system);

  // What it proves, it uses for later questions.
  Reachability reach(const Condition& is_sought, double seconds);
  size_t states_seen() const { return states_.size(); }

 private:
  struct Seen {
    Visit visit;
    size_t from, depth;
  };

  smt::Evaluator evaluator(const List& values) const;
  void explore(size_t most, smt::Deadline deadline);
  bool is_exhausted() const { return !states_.empty() && expanded_ == states_.size(); }
  Reachability among_seen(Term is_sought, size_t& searched) const;
  bool is_inductive(const Condition& is_sought, smt::Deadline deadline) const;
  void learn(smt::Deadline deadline);
  Reachability unroll(const Condition& is_sought, size_t depth, smt::Deadline deadline) const;
  Reachability replayed(const smt::Assignment& model, size_t steps, Term is_sought) const;

  const System& system_;
  Terms state_;
  Term is_initial_;
  std::vector<Move> moves_;
  Term known_;  // true of every reachable state
  // Breadth first. There are none unless there is just one initial state.
  std::deque<Seen> states_;
  std::set<std::string> keys_;
  size_t expanded_ = 0;
  bool has_learned_ = false;
};

}  // namespace understudy::temporal
