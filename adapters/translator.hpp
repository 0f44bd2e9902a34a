// Turns the legacy's calls into a program's requests, and its replies back into the legacy's terms.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"
#include "adapters/batch.hpp"

namespace understudy {

// How one of the legacy's operations is called and judged.
struct Route {
  size_t index;
  std::string name;  // "Words.split"
  const Subject* subject;
  const Operation* operation;
  Mapping mapping;
  // Where the legacy had functions and the program has a class: how to make the object to call them on.
  std::optional<Mapping> construction;
  std::optional<Expression> state;
  std::vector<std::string> parameters;  // the program's
  Comparison how;
  std::string sent_subject, sent_op;
  std::string sent_names;  // `"subject":"Words","op":"tokenize"`
  // Whether calls can be passed on, and replies compared, as text.
  bool calls_verbatim, replies_verbatim;
};

// What a program did with one example.
struct Run {
  // One for each step that was reached: none if the unit was not run. After a crash or a hang, the last has `crash` or
  // `hang`.
  std::vector<Observation> seen;
  std::vector<Record> extras;  // the replies' other members

  bool failed() const;
  // What the sandbox refused in the last step, whose observation is then no behaviour of the program's.
  const Value* denial() const;
};

// What a `crash`, `hang` or `denied` member says, without what the program last wrote: "exited with status 1".
std::string failure_phrase(const Value& failure);

// Adds `state`, computed from the members that a shim read.
void project_state(Observation& seen, const Expression& state, const Value& self);

class Translator {
 public:
  // For a replacement. Throws an Error if it lacks an operation. `head` must outlive it.
  Translator(const Head& head, Adapter adapter, const Greeting& greeting);
  // For the legacy itself.
  Translator(const Head& head, const Program& legacy, const Greeting& greeting);

  const Head& head() const { return head_; }
  const std::vector<Route>& routes() const { return routes_; }
  // Both throw an Error for an operation that the head lacks. `guess` is tried first.
  const Route& route(const Call& call) const;
  const Route& route(const StepText& step, const Route* guess) const;

  // Adds a unit. With `cover`, its requests ask for coverage.
  void add(Batch& batch, const Example& example, bool cover = false) const;
  // The same from an example's text, if it needs no more than new names. False if it does.
  bool add_verbatim(Batch& batch, const ExampleText& example, const std::vector<const Route*>& routes) const;
  // The pieces of `add`, for a trace that is run a step at a time.
  void add_step(Batch& batch, const Example& example, size_t index, bool cover = false) const;
  void add_drops(Batch& batch, const Example& example) const;

  Run read(const Batch& batch, const Batch::Unit& unit, const Example& example) const;
  // Adds the next step to `run`, from the unit's replies at `request`, which it moves on.
  void read_step(const Batch& batch, const Batch::Unit& unit, const Example& example, uint32_t& request,
                 Run& run) const;
  // Puts what the legacy's step did to its arguments and externals into the program's shapes, ready to compare.
  void reshape_expected(Step& step) const;

 private:
  Route make_route(const Subject& subject, const Operation& operation, const Greeting& greeting);
  Call reshaped(Call call, const Mapping& mapping, const std::vector<std::string>& parameters) const;
  Value translated_answer(Value answer) const;
  Value sendable(const Value& value) const;
  void send(Batch& batch, const Call& call, const Route& route, bool cover) const;
  static void add_drop(Batch& batch, const Route& route, std::string_view number);
  Observation observation(std::string_view reply, const Call& call, Record& extras) const;

  const Head& head_;
  Adapter adapter_;
  bool shim_, keywords_, same_language_, has_undefined_;
  Audience audience_;
  ClassNames sent_classes_;
  std::vector<Route> routes_;
  std::map<const Operation*, size_t> by_operation_;
  std::map<std::string, size_t, std::less<>> by_text_;
  std::vector<std::string> stored_names_;  // as `sent_names`, in the legacy's terms
};

}  // namespace understudy
