// What invariants are made of. A candidate is an expression with a native twin, which is true only where the
// expression is; it is proposed if it holds on the whole sample and chance does not explain that.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/path.hpp"

namespace understudy::mining {

// What chance would bring about more often than this is dropped.
constexpr double kSignificance = 0.001;
// Longer lists might take the evaluator past its limits.
constexpr size_t kLongestList = 2000;

struct Returned {
  const Call* call;
  const Value* result;
};

using Sample = std::vector<Returned>;

// The most telling first.
enum class Rank { Identity, Formula, Choice, Structure, Pattern, Order, Bound, Inequality, Sign, Type };

struct Candidate {
  std::string text;
  std::function<bool(const Returned&)> holds;
  Rank rank;
  std::string about;              // the part of the result
  std::string topic;              // of those about one part, only the first with each topic is kept
  bool settles = false;           // it leaves nothing more to say about that part
  bool settles_measures = false;  // or about its length and its sum
};

// A place that every call of the sample has: `result.total`, `args[0]`.
struct Term {
  enum class Root { Argument, Keyword, Result };
  struct Hop {
    std::string key;  // empty for a position
    size_t position = 0;
  };

  std::string text;
  Root root;
  std::vector<Hop> hops;

  // Unwrapped; nullptr where a call lacks it.
  const Value* in(const Returned& call) const;
};

std::vector<Term> argument_terms(const Sample& sample);
// Without what lies in one of the `loose` places, or holds one.
std::vector<Term> result_terms(const Sample& sample, const std::vector<Path>& loose);
// The fields of a record that can be written after a dot, if it has only a few.
std::vector<std::string> field_names(const Value& value);
// Unwrapped; nullptr if there is none.
const Value* field_of(const Value& value, const std::string& name);

// Only a finite number that a double holds exactly, and on which arithmetic with doubles is the evaluator's.
std::optional<double> number_in(const Value& value);
// Of a list or a string, as `length` gives it.
std::optional<double> length_of(const Value& value);
std::string number_literal(double number);

// Between a part of the result and the arguments, or another part.
std::vector<Candidate> relations(const Sample& sample, const std::vector<Term>& results,
                                 const std::vector<Term>& arguments);

// Something true of one value, such as a part of the result or each item of a list in it.
struct Trait {
  std::string text;                                      // with \1 in place of the value
  std::function<std::optional<bool>(const Value&)> has;  // nothing for a value of another type
  Rank rank;
  std::string topic;
  bool settles = false;
  bool heritable = false;  // a result may have it only because the arguments happened to
};

using Values = std::vector<const Value*>;

// The regular expressions that these strings fit.
std::vector<Trait> patterns(const Values& values);
std::vector<Candidate> traits(const Sample& sample, const std::vector<Term>& results);

}  // namespace understudy::mining
