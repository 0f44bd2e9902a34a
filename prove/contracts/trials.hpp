// Running the real function: to check the translation against it, and to confirm a violation.
#pragma once

#include <future>

#include "adapters/host.hpp"
#include "prove/check/checker.hpp"
#include "prove/contracts/walker.hpp"

namespace understudy::contracts {

// With constants for all its parts. Throws TooLarge for a very long list.
Symbolic settled(const Symbolic& value, smt::Evaluator& evaluate);
// Of a settled value, as the shims write it; and back.
Value wire_form(const Symbolic& value);
Symbolic from_wire(const Value& value, const ir::FrontEnd& language);
// Small arguments, the smallest first. `literals` are numbers and strings of the source.
std::vector<Values> samples(const Values& parameters, const std::vector<Value>& literals, uint64_t seed);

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

struct Trials {
  size_t agreed = 0;  // runs that gave what the translation gives
  bool left_code = false;
  std::optional<Violation> violation;
  std::optional<std::string> mismatch;
};

// A violation that takes the solver to judge is looked for only until `deadline`.
Trials try_out(Library& library, const Routine& routine, const ir::Definition& definition, Stand& stand,
               const std::vector<Values>& inputs, smt::Deadline deadline);

// "f(1, [2]) returns 3".
std::string call_text(const std::string& name, const List& arguments, const Value& reply);

}  // namespace understudy::contracts
