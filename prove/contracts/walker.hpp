// Walks a function along all of its paths at once, and gathers what must be shown. What has been shown or is trusted
// becomes part of the path, so nothing is used before its place.
#pragma once

#include <span>

#include "prove/contracts/computation.hpp"
#include "prove/contracts/contract.hpp"

namespace understudy::contracts {

using Values = std::vector<Symbolic>;

struct Obligation {
  Term fails;
  ir::Place place;
  std::string rule;     // "untranslated" if failing says nothing against the code
  std::string failure;  // "`assert x > 0` is false"
  Names state;          // the variables before the pass of a loop that it follows
};

// An invariant that may be assumed where `is_on`, if `fails` is then impossible.
struct Guess {
  Term is_on, fails;
};

// Termination, which is an assumption unless one of `failures` is impossible.
struct Hope {
  Terms failures;
  std::string assumption;
};

enum class Mode {
  Prove,   // loops and calls are known by their invariants and contracts
  Search,  // they are followed a few times, and longer paths are dropped
  Run,     // on known arguments; it goes on after a failure, as the real function does
};

// What all the walks of one attempt share.
struct Attempt {
  Attempt(Library& library, const Routine& proved, Mode mode)
      : library(library), proved(proved), mode(mode), theory(mode != Mode::Prove) {}

  struct ResultType {
    const Routine* routine;
    std::vector<ir::Type> arguments;
    ir::Type type;
    bool has_gap = false;
  };

  Library& library;
  const Routine& proved;
  Mode mode;
  Theory theory;
  std::vector<Obligation> obligations;
  std::vector<Guess> guesses;
  std::vector<Hope> hopes;
  std::set<std::string> assumptions;
  std::vector<ir::Definition> relied_on;
  bool left_code = false;  // a path went where the real function need not follow the translation, by trust or overflow
  Terms overflows;         // where a `number` leaves ±2^53
  size_t steps = 0;
  std::map<std::pair<const ir::Statement*, ir::Var>, ir::Type> loop_types;
  std::deque<ResultType> result_types;
  bool is_typing = false;
  std::map<const char*, std::pair<int, int>>
      measures;  // by function: the arguments whose sizes are added and taken away
};

struct State {
  Term reach;
  std::vector<Slot> slots;

  void merge(const State& other);
  void set(ir::Var variable, Symbolic value);
};

struct Raised {
  State state;
  Symbolic type, message;
  ir::Place place;
};

class Walker {
 public:
  // The arguments are those of a call that is reached where `reach` holds.
  Walker(Attempt& attempt, const Routine& routine, Values arguments, Term reach);

  void walk();
  Term precondition() const;
  // On `finals`, which are the arguments as the call left them.
  Term postcondition(const Clause& clause, const Symbolic& result, const Values& finals) const;
  // Adds the obligations of the contract, after `walk`.
  void conclude();

  Term returns() const { return returned_.reach; }
  Symbolic result() const;
  Values finals() const;
  const std::vector<Raised>& raised() const { return raised_; }

 private:
  friend class Induction;

  struct Frame {
    const ir::Statement* loop;
    Term start;  // of its counter
    Term test;   // the first condition in a pass
  };

  // walker.cpp
  Theory& theory() const { return attempt_->theory; }
  void run(std::span<const ir::Statement> block);
  void perform(const ir::Statement& statement);
  Symbolic value(const ir::Expr& expression, const ir::Place& place);
  void require(Term holds, const ir::Place& place, std::string rule, std::string failure);
  void require(const Clause& clause, const Vocabulary& words, const std::string& when = "");
  void give_up(const ir::Place& place, const std::string& what, Term unless = smt::truth(false));
  void trust(Term holds);
  void branch(const ir::Statement& statement);
  void arrive(ir::Label label);
  void catch_errors(const ir::Statement& statement);
  void event(const ir::Statement& statement);
  void note(const ir::Statement& statement);

  // vocabulary.cpp
  Vocabulary vocabulary(Names names) const;
  Vocabulary vocabulary(const ir::Scope& scope) const;
  Names parameters(const Values& values) const;

  // loops.cpp
  std::vector<const Clause*> clauses_of(const ir::Statement& loop, std::string_view rule) const;
  void require_invariants(const ir::Statement& loop, const std::string& when);
  size_t start_of_test(const ir::Statement& loop) const;
  void run_body(const ir::Statement& loop);
  void run_pass(const ir::Statement& loop);
  bool is_short(const ir::Statement& loop) const;
  void unroll(const ir::Statement& loop);
  void loop(const ir::Statement& statement);

  // calls.cpp
  Walker aside(const Routine& routine, Values arguments) const;
  void call(const ir::Statement& statement);
  void call_inline(const ir::Statement& statement, Walker& callee);
  void call_by_contract(const ir::Statement& statement, const Walker& callee);
  void require_progress(const ir::Statement& statement, const Walker& callee);
  Term guessed_measure(const Values& arguments, const Values& next) const;
  const Attempt::ResultType& result_type(const std::vector<ir::Type>& arguments) const;
  ir::Type type_within_range() const;
  bool is_pure() const;
  void list_trust() const;
  Signature signature() const;
  Term unfolding(const Symbolic& result) const;
  Symbolic in_contract() const;

  Attempt* attempt_;
  const Routine* routine_;
  Values arguments_;
  State state_, returned_;
  std::map<ir::Label, State> leaving_;
  std::vector<Raised> raised_;
  std::vector<Frame> frames_;
  Names last_head_;
  const char* last_note_ = nullptr;
  int depth_ = 0;
  // A quiet walk adds no obligations: where one would fail goes into `failed_`.
  bool is_quiet_ = false;
  // It is for a call in a contract: integers are exact, and no other contract is used.
  bool is_exact_ = false;
  bool is_caught_ = false;  // it is within a `try`, its own or a caller's
  bool has_gap_ = false;
  Term failed_;
};

Term decreases(const Symbolic& before, const Symbolic& after);
// An integer itself, or a list's or string's length; nothing for another value.
Term size_of(const Symbolic& value);

}  // namespace understudy::contracts
