// The one input generator: it makes new calls and traces out of known ones, and keeps to their shapes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bundles/head.hpp"
#include "bundles/requirements.hpp"
#include "search/invent/grounds.hpp"
#include "search/invent/mutator.hpp"

namespace understudy {

// The length of an example's inputs as text, and the hash of those and of its clock and random reads.
struct Measure {
  size_t size;
  uint64_t hash;
};
Measure measure(const Example& example);

class Inventor {
 public:
  // The head, the ground and the dictionary must outlive it.
  Inventor(const Head& head, const Ground& ground, const Dictionary& dictionary, uint64_t seed);
  Inventor(const Inventor&) = delete;

  // What comes from these has no observations, and may not be admitted. `focus` is the step at which a trace did
  // something rare, or 0.
  Example vary(const Example& parent, const Example& other, size_t focus);
  // The calls that differ from a stateless one in one telling character or constant; at most `limit`, at random.
  std::vector<Example> neighbours(const Example& example, size_t limit);
  // For each of a few operations, a trace that calls it some hundreds of times, to run a counter over.
  std::vector<Example> marathons();
  // Simpler ones, the simplest first.
  std::vector<Example> smaller(const Example& example) const;

  // Ends a trace before its first call that breaks a `requires`. False if nothing is left.
  bool admit(Example& example) const;
  // From now on every call comes with a time, since one read the clock.
  void give_clock();

  const Ground& ground() const { return ground_; }
  const CallShape& shape(const Call& call) const { return shapes_.at(call.name()); }

  Random random;
  Mutator mutator;

 private:
  friend class TraceWalk;
  // Places in the calls of a trace that hold the same sort of thing, such as the key of `put` and of `get`.
  struct Family {
    List seen;
    bool ascends = false;  // along each trace, as a time does
  };

  void find_families();
  void vary_call(Call& call, const Call& other);
  void vary_arguments(Call& call, const Call& other);
  void finish_call(Call& call);
  Example vary_trace(const Example& parent, size_t focus);

  const Head& head_;
  const Ground& ground_;
  std::map<std::string, std::vector<const Call*>> calls_;  // by name
  std::map<std::string, CallShape> shapes_;
  std::map<std::string, std::string> hands_out_;  // by name: the subject of the new object that it was seen to return
  std::vector<Family> families_;
  std::map<uint64_t, size_t> family_of_;  // by slot
  std::optional<int64_t> clock_;
};

// A copy with inputs only.
Example inputs_of(const Example& example);

// Drops the answers that the calls of a finished example did not ask for. False if one asked for more than it had.
bool trim_answers(Step& step);

}  // namespace understudy
