// Symbolic execution of the intermediate form. Its parts are in files by theme; behaviour.hpp is the way in.
#pragma once

#include <map>
#include <set>

#include "prove/symbolic/behaviour.hpp"
#include "prove/symbolic/path.hpp"

namespace understudy::symbolic {

// The same function, in which calls to itself that end it are passes of a loop with this label.
constexpr ir::Label kTailLoop = -2;
ir::Function with_tail_calls_as_loop(ir::Function function, size_t index);

class Executor {
 public:
  Executor(const ir::Translation& translation, const Execution& how);

  Behaviour run(const std::vector<Datum>& arguments);

 private:
  // The paths that have jumped ahead in a function, and wait there.
  struct Frame {
    const ir::Function* function;
    std::map<ir::Label, std::vector<Path>> left;
    std::vector<Path> returned, raised;
  };
  struct Ending {
    Path returned, raised;
  };
  // A recursive function that is being summarised.
  struct Summary;

  // A path's values start with these, then a count of calls for each callee that has answers, then the variables.
  enum Slot : uint8_t { kResult, kMessage, kTrace, kCounts };

  // statements.cpp
  void run(const ir::Block& block);
  void run(const ir::Statement& statement);
  void branch(const ir::Statement& statement);
  void attempt(const ir::Statement& statement);
  void jump(std::vector<Path>& waiting);
  void rejoin(std::vector<Path> waiting);
  void stop(Stop::Kind kind, Term condition, std::string text);
  void note_branch(Term condition, const void* where);
  Datum& variable(ir::Var variable) { return path_.values[first_variable_ + variable]; }

  // loops.cpp
  void unroll(const ir::Statement& loop);
  void summarise(const ir::Statement& loop);

  // calls.cpp
  void call(const ir::Statement& statement);
  Ending enter(size_t function, const std::vector<Datum>& arguments);
  Ending invoke(size_t function, const std::vector<Datum>& arguments);
  void event(const ir::Statement& statement);

  // recursion.cpp
  bool is_recursive(size_t function) const;
  Ending summarised_call(size_t function, const std::vector<Datum>& arguments);
  Ending unknown_call(Summary& summary, const std::vector<Datum>& arguments);
  void describe(Summary& summary, size_t function);

  // expressions.cpp
  std::vector<Datum> values(const std::vector<ir::Expr>& expressions);
  Datum value(const ir::Expr& expression);
  Datum compute(const ir::Expr& expression);
  Datum conditional(const ir::Expr& expression);
  Piece piece(const ir::Expr& expression);
  Term term(const ir::Expr& expression) { return piece(expression).term; }
  Term logical(const ir::Expr& expression);

  // numbers.cpp
  Term of_integers(const ir::Expr& expression);
  Term of_reals(const ir::Expr& expression);
  Term applied(const ir::Expr& expression);

  // sequences.cpp
  Datum of_lists(const ir::Expr& expression);
  Datum of_collections(const ir::Expr& expression);
  Term of_strings(const ir::Expr& expression);
  Term surplus(const ir::Expr& text);
  Term ordered_strings(const ir::Expr& a, const ir::Expr& b);

  std::vector<ir::Function> functions_;
  const Execution& how_;
  const Conventions& conventions_;
  size_t first_variable_;

  Path path_;
  Frame frame_{};
  Behaviour behaviour_;
  ir::Place place_;
  Term ambient_;  // the condition on which the part of an expression that is being lowered counts
  std::map<const ir::Expression*, Datum> known_;
  std::map<const void*, int> times_noted_;
  std::vector<std::pair<size_t, size_t>> stack_;  // each function that is running, and its guard's size on entry
  std::map<size_t, Summary*> summaries_;
  int open_loops_ = 0;
  size_t work_ = 0;
};

}  // namespace understudy::symbolic
