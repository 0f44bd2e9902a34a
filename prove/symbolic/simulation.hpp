// What a behaviour's formula says that the function does on one input.
#pragma once

#include <optional>

#include "bundles/example.hpp"
#include "prove/symbolic/behaviour.hpp"

namespace understudy::symbolic {

// A run with no more fuel than this keeps the states of each loop's first few passes.
constexpr size_t kTracingFuel = 60, kPassesKept = 7;

struct Prediction {
  enum class Fate : uint8_t {
    Ends,
    Stops,
    Long,          // it needs more passes or calls than it was allowed
    Endless,       // a loop came back to a state that it had been in
    Deep,          // it recurses so far that a real stack may overflow
    Incomputable,  // a value is too large, or only the runtime knows it
  };

  Fate fate = Fate::Ends;
  std::optional<Stop> stop;
  Observation seen;  // without what it prints
  bool prints = false, is_approximate = false;
  // The inputs, with each loop's last state and the results of recursive calls.
  smt::Assignment state;
  // From each loop's first run.
  std::map<const Loop*, std::vector<smt::Assignment>> passes;
  size_t work = 0;

  bool stops(Stop::Kind kind) const { return stop && stop->kind == kind; }
};

// `fuel` is in passes and calls. `arguments` are those that it was executed with.
Prediction simulate(const Behaviour& behaviour, const std::vector<Datum>& arguments, const smt::Assignment& inputs,
                    size_t fuel);
// The states of the first few passes of a loop that has none within it, after a run that ended in `state`.
std::vector<smt::Assignment> first_passes(const Loop& loop, const smt::Assignment& state);
// Lets `evaluate` compute calls to these functions, for as long as they and `inputs` live. It may throw TooLarge.
void define_recursions(smt::Evaluator& evaluate, const std::vector<std::shared_ptr<const Recursion>>& recursions,
                       const smt::Assignment& inputs, size_t fuel);

}  // namespace understudy::symbolic
