#include "bundles/expression/quantifier.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/linear.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

using Form = Syntax::Form;
using enum Syntax::Operator;

// That `node` is truthy, or that it is falsy.
struct Claim {
  const Syntax* node;
  bool truth;
};

bool is_quantifier(const Syntax& node) { return node.form == Form::Forall || node.form == Form::Exists; }

// What a value must make of the body to settle the quantifier: a counterexample, or a witness.
Claim deciding_claim(const Syntax& quantifier) { return {quantifier.operands.data(), quantifier.form == Form::Exists}; }

Claim without_negation(Claim claim) {
  while (claim.node->form == Form::Unary && claim.node->op == Not) claim = {claim.node->operands.data(), !claim.truth};
  return claim;
}

struct Junction {
  Claim left, right;
  bool both;  // else either
};

std::optional<Junction> junction_of(Claim claim) {
  const Syntax& node = *claim.node;
  if (node.form != Form::Binary || (node.op != And && node.op != Or && node.op != Implies)) return std::nullopt;
  return Junction{{&node.operands[0], claim.truth != (node.op == Implies)},
                  {&node.operands[1], claim.truth},
                  claim.truth == (node.op == And)};
}

bool has_integer_type(const Syntax& quantifier) {
  const std::string& type = quantifier.type;
  return type.empty() || type == "int" || type == "nat" || type == "number" || type == "bigint";
}

// The `m` of `m.has(k)`, `m.includes(k)` or `k in m`; and of `k === m`, if k is no integer. Else nullptr.
const Syntax* source_of_keys(Claim claim, const Syntax& quantifier) {
  const Syntax& node = *claim.node;
  if (node.operands.size() != 2) return nullptr;
  const auto pair = [&](size_t key) -> const Syntax* {
    const bool is_key = node.operands[key].form == Form::Variable && node.operands[key].slot == quantifier.slot;
    const Syntax& source = node.operands[1 - key];
    return is_key && !Unknowns{quantifier.slot}.occur_in(source) ? &source : nullptr;
  };
  if (node.form == Form::Method && claim.truth && (node.name == "has" || node.name == "includes")) return pair(1);
  if (node.form != Form::Binary) return nullptr;
  if (node.op == In && claim.truth) return pair(0);
  if (node.op != (claim.truth ? Equal : NotEqual) || has_integer_type(quantifier)) return nullptr;
  return pair(0) != nullptr ? pair(0) : pair(1);
}

// Whether the claim can hold only for keys of some collections.
bool is_keyed(Claim claim, const Syntax& quantifier) {
  claim = without_negation(claim);
  if (is_quantifier(*claim.node)) return is_keyed({claim.node->operands.data(), claim.truth}, quantifier);
  const std::optional<Junction> junction = junction_of(claim);
  if (!junction) return source_of_keys(claim, quantifier) != nullptr;
  return is_keyed(junction->left, quantifier) == junction->both ? junction->both
                                                                : is_keyed(junction->right, quantifier);
}

bool counts_integers(const Syntax& quantifier) {
  return has_integer_type(quantifier) && !is_keyed(deciding_claim(quantifier), quantifier);
}

// `key` as a value of the quantifier's type, if it is one.
std::optional<Value> as_typed(const Value& key, const std::string& type) {
  const Value& inner = unwrapped(key);
  if (type.empty()) return key;
  if (type == "string") return inner.is(Kind::String) ? std::optional(key) : std::nullopt;
  // A record's keys are text, but `1 in record` finds "1".
  std::optional<Value> number = inner.is(Kind::String) ? read_number_text(inner.string()) : inner;
  if (!number || !is_number(*number)) return std::nullopt;
  if (type == "number" || type == "real") return number;
  if (!is_whole(*number) || (type == "nat" && is_negative(*number))) return std::nullopt;
  const Value integer = rounded(*number, Rounding::Down);
  return type == "bigint" ? to_bigint(integer) : integer;
}

// All values for which a claim can hold, and perhaps more.
struct Range {
  bool empty = false;
  std::optional<List> keys;
  std::vector<Interval> intervals;  // the variable's, then those of the quantifiers within

  bool is_finite() const { return empty || keys || std::isfinite(intervals[0].high - intervals[0].low); }
};

Range united(Range a, Range b) {
  if (a.empty || b.empty) return a.empty ? std::move(b) : std::move(a);
  if (a.keys && b.keys) {
    std::ranges::move(*b.keys, std::back_inserter(*a.keys));
  } else {
    a.keys.reset();
  }
  for (size_t i = 0; i < a.intervals.size(); ++i) {
    a.intervals[i] = {std::min(a.intervals[i].low, b.intervals[i].low),
                      std::max(a.intervals[i].high, b.intervals[i].high)};
  }
  return a;
}

class RangeFinder {
 public:
  RangeFinder(const Syntax& quantifier, Evaluator& evaluator)
      : quantifier_(quantifier), evaluator_(evaluator), integers_(counts_integers(quantifier)) {}

  Range find() {
    Range range = within(quantifier_, deciding_claim(quantifier_).truth, {});
    evaluator_.set_place(&quantifier_);
    if (range.is_finite()) return range;
    if (fault_) {
      evaluator_.set_place(fault_place_);
      throw Error(*fault_);
    }
    fail(
        "found no finite range for {0}; bound it, as in {1}({0}, 0 <= {0} && {0} < xs.length {2} ...) or "
        "{1}({0}, m.has({0}) {2} ...)",
        quantifier_.name, quantifier_.form == Form::Forall ? "forall" : "exists",
        quantifier_.form == Form::Forall ? "==>" : "&&");
  }

 private:
  // Narrows `range` to where the body of `quantifier` comes out as `truth` for some value of its variable.
  Range within(const Syntax& quantifier, bool truth, Range range) {
    const uint64_t outer_slots = unknowns_.integer_slots;
    if (integers_ && counts_integers(quantifier)) unknowns_.integer_slots |= uint64_t{1} << quantifier.slot;
    range.intervals.emplace_back();
    if (quantifier.type == "nat") range.intervals.back().low = 0;
    // In `0 <= i && i < j && j < n`, a bound moves one variable along in each pass.
    for (size_t pass = 0; pass < range.intervals.size() && !range.empty; ++pass) {
      const std::vector<Interval> before = range.intervals;
      range = narrowed({quantifier.operands.data(), truth}, std::move(range));
      if (range.intervals == before) break;
    }
    if (&quantifier != &quantifier_) range.intervals.pop_back();
    unknowns_.integer_slots = outer_slots;
    return range;
  }

  Range narrowed(Claim claim, Range range) {
    evaluator_.budget().step();
    claim = without_negation(claim);
    const Syntax& node = *claim.node;
    if (range.empty || range.keys) return range;
    if (const std::optional<Junction> junction = junction_of(claim)) {
      if (junction->both) return narrowed(junction->right, narrowed(junction->left, std::move(range)));
      Range left = narrowed(junction->left, range);
      return united(std::move(left), narrowed(junction->right, std::move(range)));
    }
    if (is_quantifier(node) && unknowns_.occur_in(node)) return within(node, claim.truth, std::move(range));
    try {
      narrow_by_atom(claim, range);
    } catch (const Error& error) {
      // The body may never reach this part, as a guard may come first. If it does, it throws this again.
      if (!fault_) std::tie(fault_, fault_place_) = std::pair(error.what(), evaluator_.place());
    }
    return range;
  }

  void narrow_by_atom(Claim claim, Range& range) {
    const Syntax& node = *claim.node;
    if (!unknowns_.occur_in(node)) {
      range.empty = !range.is_finite() && evaluator_.test(node) != claim.truth;
    } else if (!integers_) {
      if (const Syntax* source = source_of_keys(claim, quantifier_)) range.keys = keys(node, *source);
    } else if (node.form == Form::Binary) {
      narrow_by_comparison(node, claim.truth, unknowns_, evaluator_, range.intervals);
      range.empty = std::ranges::any_of(range.intervals, [](const Interval& it) { return it.low > it.high; });
    }
  }

  List keys(const Syntax& test, const Syntax& source) {
    const Held held = evaluator_.evaluate(source);
    if (test.form == Form::Binary && test.op != In) return {*held};
    evaluator_.set_place(&test);
    const List* items = items_of(*held);
    if (test.name == "includes" && !unwrapped(*held).is(Kind::List)) fail_type("a list to range over", *held);
    if (test.name == "includes" || unwrapped(*held).is(Tag::Set)) return *items;
    if (test.name == "has" && items != nullptr) fail_type("a set, map or record", *held);
    List found = keys_of(*held);
    for (size_t i = 0; items != nullptr && i < found.size(); ++i) found[i] = i;
    return found;
  }

  const Syntax& quantifier_;
  Evaluator& evaluator_;
  bool integers_;
  Unknowns unknowns_{quantifier_.slot};
  std::optional<std::string> fault_;
  const Syntax* fault_place_ = nullptr;
};

// Whether some value is a counterexample to a `forall`, or a witness to an `exists`.
bool is_decided(const Syntax& quantifier, Evaluator& evaluator) {
  const Claim claim = deciding_claim(quantifier);
  const auto decides = [&](const Value& value) {
    evaluator.budget().step();
    evaluator.bind(quantifier.slot, value);
    return evaluator.test(*claim.node) == claim.truth;
  };
  if (quantifier.type.starts_with("bool")) return decides(false) || decides(true);
  const Range range = RangeFinder(quantifier, evaluator).find();
  if (range.empty) return false;
  if (range.keys) {
    return std::ranges::any_of(*range.keys, [&](const Value& key) {
      const std::optional<Value> value = as_typed(key, quantifier.type);
      return value && decides(*value);
    });
  }
  const auto low = static_cast<int64_t>(range.intervals[0].low);
  const auto high = static_cast<int64_t>(range.intervals[0].high);
  if (high - low >= static_cast<int64_t>(kMaxSteps)) {
    fail("{} ranges from {} to {}, past the limit of {}", quantifier.name, low, high, counted(kMaxSteps, "step"));
  }
  const bool bigint = quantifier.type == "bigint";
  for (int64_t k = low; k <= high; ++k) {
    if (decides(bigint ? to_bigint(k) : Value(k))) return true;
  }
  return false;
}

}  // namespace

bool quantify(const Syntax& quantifier, Evaluator& evaluator) {
  return is_decided(quantifier, evaluator) == (quantifier.form == Form::Exists);
}

const std::vector<std::string>& quantifier_types() {
  static const std::vector<std::string> kTypes = {"int",  "nat",    "number",  "bigint",
                                                  "real", "string", "boolean", "bool"};
  return kTypes;
}

}  // namespace understudy::expressions
