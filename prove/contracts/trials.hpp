// Running the real function: to check the translation against it, and to confirm a violation.
#pragma once

#include <future>

#include "adapters/host.hpp"
#include "prove/check/checker.hpp"
#include "prove/contracts/walker.hpp"
#include "search/invent/random.hpp"

namespace understudy::contracts {

// With constants for all its parts. Throws TooLarge for a very long list.
Symbolic settled(const Symbolic& value, smt::Evaluator& evaluate);
// Of a settled value, as the shims write it; and back.
Value wire_form(const Symbolic& value);
Symbolic from_wire(const Value& value, const ir::FrontEnd& language);

// Makes up arguments, each a little larger than the last. It favours the numbers and strings of the function.
class Sampler {
 public:
  Sampler(const Routine& routine, uint64_t seed);

  // Nothing unless `wanted` holds of them.
  std::optional<Values> next(const Values& parameters, Term wanted = smt::truth(true));

 private:
  Value made_up(const smt::Node& input);

  std::vector<Value> literals_;
  Random random_;
  size_t count_ = 0;
};

// The functions of one file, in the sandbox. It starts in the background.
class Stand {
 public:
  Stand(const fs::path& file, const std::vector<ir::Definition>& definitions, const CheckOptions& options);

  // Each reply's members; {"hang": …} or {"crash": …} where there is none, and null if it was not run. Throws an Error
  // if the program does not start.
  std::vector<Value> run(const ir::Definition& definition, const std::vector<List>& calls);

 private:
  std::optional<Host> host_;
  std::unique_ptr<Session> session_;
  std::shared_future<void> started_;
};

struct Violation {
  List arguments;
  Value reply;
  ir::Place place;
  std::string rule, failure;
};

// What the translation does with one input.
struct Prediction {
  std::unique_ptr<Attempt> attempt;
  std::optional<Walker> walker;
  Values inputs;
  List arguments;
  Term is_allowed;
  std::optional<Value> result;
  List finals;
  bool throws = false, is_approximate = false, is_too_long = false;
};

// Inputs are followed through the translation as they are added, so the program need not have started.
class Trials {
 public:
  Trials(Library& library, const Routine& routine) : library_(library), routine_(routine) {}

  void add(const Values& inputs);
  bool is_full() const;
  // A violation that takes the solver to judge is looked for only until `deadline`. Throws an Obstacle if there is
  // none, and the function does not run or gives other than its translation.
  std::optional<Violation> run(const ir::Definition& definition, Stand& stand, smt::Deadline deadline);

  size_t allowed = 0;  // inputs that surely meet the `requires`
  size_t agreed = 0;   // runs that gave what the translation gives
  bool may_be_allowed = false, expects_violation = false, left_code = false;

 private:
  Library& library_;
  const Routine& routine_;
  std::vector<Prediction> predictions_;
  std::set<std::string> seen_;
  size_t outside_ = 0, unfinished_ = 0;
};

// "f(1, [2]) returns 3".
std::string call_text(const std::string& name, const List& arguments, const Value& reply);

}  // namespace understudy::contracts
