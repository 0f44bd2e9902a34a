// The values of terms, once their inputs have values.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "prove/smt/term.hpp"

namespace understudy::smt {

// By an input's name with its arguments. One that is missing has the value in its range that is nearest to zero.
using Assignment = std::map<std::string, Value>;

std::string key_of(const Node& input, const List& arguments);

class Evaluator {
 public:
  explicit Evaluator(Assignment assignment = {}) : assignment_(std::move(assignment)) {}

  // Both throw TooLarge.
  Value operator()(Term term) { return value_of(term); }
  bool holds(Term term) { return value_of(term).boolean(); }

  std::string key_of(Term input);
  const Assignment& assignment() const { return assignment_; }
  void update(const Assignment& changes);

  // Asked for the inputs that have no value yet. May be empty.
  std::function<std::optional<Value>(const Node& input, const List& arguments)> define;
  // Whether a function was computed whose last bit may differ from a runtime's.
  bool is_approximate = false;

 private:
  const Value& value_of(Term term);
  Value computed(Term term);
  Value of_input(const Node& input, const List& arguments);

  Assignment assignment_;
  // Each with the `version_` of the assignment that it came from.
  std::unordered_map<uint32_t, std::pair<uint64_t, Value>> known_;
  uint64_t version_ = 1;
};

// False also if it cannot be computed.
bool holds_for_sure(Evaluator& evaluate, Term term);

}  // namespace understudy::smt
