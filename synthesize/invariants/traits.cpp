// What a part of the result, or each item of it, is like: its type, its few values, its range, length and order.
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>

#include "bundles/error.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"
#include "synthesize/invariants/candidate.hpp"

namespace understudy::mining {
namespace {

// So many tosses of a coin all come out alike less often than kSignificance.
constexpr size_t kLeastEvidence = 10;
constexpr size_t kLeastRepeats = 3;
constexpr size_t kMostChoices = 5;

using Verdict = std::optional<bool>;

void add_type(const Values& values, std::vector<Trait>& found) {
  using Test = bool (*)(const Value&);
  static const std::vector<std::pair<const char*, Test>> kTypes = {
      {"Number.isInteger(\1)", [](const Value& value) { return value.is(Kind::Int); }},
      {"typeof \1 === \"number\"", [](const Value& value) { return value.is(Kind::Int) || value.is(Kind::Float); }},
      {"typeof \1 === \"string\"", [](const Value& value) { return value.is(Kind::String); }},
      {"typeof \1 === \"boolean\"", [](const Value& value) { return value.is(Kind::Bool); }},
      {"Array.isArray(\1)", [](const Value& value) { return value.is(Kind::List); }},
  };
  for (const auto& [text, test] : kTypes) {
    if (test(*values[0])) found.push_back({text, test, Rank::Type, "type"});
  }
}

bool is_literal(const Value& value) {
  if (!value.is(Kind::String)) return value.is(Kind::Null) || value.is(Kind::Bool) || number_in(value);
  return value.string().size() <= 40 &&
         std::ranges::all_of(value.string(), [](char c) { return c >= ' ' && c <= '~'; });
}

void add_choices(const Values& values, std::vector<Trait>& found) {
  std::map<std::string, std::pair<const Value*, size_t>> seen;
  for (const Value* value : values) {
    if (!is_literal(*value) || seen.size() > kMostChoices) return;
    ++seen.try_emplace(to_json(*value), value, 0).first->second.second;
  }
  const bool truths = seen.size() == 2 && seen.contains("true") && seen.contains("false");
  if (truths || seen.size() > kMostChoices || values.size() < kLeastEvidence * seen.size()) return;
  List choices;
  std::vector<std::string> texts;
  for (const auto& [text, entry] : seen) {
    if (entry.second < kLeastRepeats) return;
    choices.push_back(*entry.first);
    texts.push_back(text);
  }
  found.push_back({texts.size() == 1 ? "\1 === " + texts[0] : "[" + joined(texts, ", ") + "].includes(\1)",
                   [choices](const Value& value) { return expressions::contains(choices, value); }, Rank::Choice,
                   "choice", true, true});
}

// A bound is believed where values pile up against it. Zero is believed as soon as enough values keep to one side.
void add_bounds(const Values& values, bool of_length, std::vector<Trait>& found) {
  const auto measure = of_length ? length_of : number_in;
  const std::string text = of_length ? "\1.length" : "\1";
  std::map<double, size_t> counts;
  for (const Value* value : values) {
    const std::optional<double> amount = measure(*value);
    if (!amount) return;
    ++counts[*amount];
  }
  const auto add = [&](const char* relation, double bound, auto compare, Rank rank) {
    const auto has = [=](const Value& value) -> Verdict {
      const std::optional<double> amount = measure(value);
      return amount ? Verdict(compare(*amount, bound)) : std::nullopt;
    };
    found.push_back({fmt::format("{} {} {}", text, relation, number_literal(bound)), has, rank,
                     fmt::format("{}{}", text, relation[0]), false, true});
  };
  const auto [least, at_least] = *counts.begin();
  const auto [most, at_most] = *counts.rbegin();
  if (of_length && counts.size() == 1) return add("===", least, std::equal_to(), Rank::Structure);
  const auto piled = [&](size_t count) {
    return counts.size() > kMostChoices && count >= kLeastEvidence && count * counts.size() >= 4 * values.size();
  };
  if (piled(at_least) && !(of_length && least == 0)) add(">=", least, std::greater_equal(), Rank::Bound);
  if (piled(at_most)) add("<=", most, std::less_equal(), Rank::Bound);
  if (of_length && least == 1 && at_least >= kLeastEvidence) add(">", 0, std::greater(), Rank::Sign);
  if (of_length || counts.size() < kLeastEvidence) return;
  least >= 0 ? add(">=", 0, std::greater_equal(), Rank::Sign) : add("<=", 0, std::less_equal(), Rank::Sign);
}

// Whether each item stands in this order to the next. Only lists of numbers, or of strings, have one.
Verdict is_ordered(const Value& value, bool (*wanted)(std::partial_ordering)) {
  if (!value.is(Kind::List) || value.list().size() > kLongestList) return std::nullopt;
  for (size_t i = 1; i < value.list().size(); ++i) {
    const Value& a = unwrapped(value.list()[i - 1]);
    const Value& b = unwrapped(value.list()[i]);
    if (!(number_in(a) && number_in(b)) && !(a.is(Kind::String) && b.is(Kind::String))) return std::nullopt;
    if (!wanted(expressions::order_of(a, b))) return false;
  }
  return true;
}

void add_orders(const Values& values, std::vector<Trait>& found) {
  double log_chance = 0;  // k unlike items are in order once in k! times
  size_t with_neighbours = 0;
  for (const Value* value : values) {
    if (!value->is(Kind::List)) return;
    const List& items = value->list();
    double unlike = 1;
    for (size_t i = 1; i < items.size(); ++i) log_chance -= items[i] == items[i - 1] ? 0 : std::log(++unlike);
    with_neighbours += unlike > 1 ? 1 : 0;
  }
  if (with_neighbours < kLeastRepeats || log_chance > std::log(kSignificance)) return;
  using Order = std::partial_ordering;
  static const std::vector<std::pair<const char*, bool (*)(Order)>> kOrders = {
      {"<", [](Order order) { return std::is_lt(order); }},
      {">", [](Order order) { return std::is_gt(order); }},
      {"<=", [](Order order) { return std::is_lteq(order); }},
      {">=", [](Order order) { return std::is_gteq(order); }}};
  for (const auto& [relation, wanted] : kOrders) {
    // Ties may just have been rare.
    if (relation[1] == '\0' && with_neighbours < 5 * kLeastEvidence) continue;
    found.push_back({fmt::format("forall(i, 0 < i && i < \1.length ==> \1[i - 1] {} \1[i])", relation),
                     [test = wanted](const Value& value) { return is_ordered(value, test); }, Rank::Order, "order",
                     false, true});
  }
}

// Whether the arguments hold values that could lack the trait, and hardly ever do.
bool inherited(const Trait& trait, const Sample& sample) {
  size_t comparable = 0;
  size_t lacking = 0;
  for (const Returned& each : sample) {
    bool lacks = false;
    const auto look = [&](const Value& value) {
      const Verdict verdict = trait.has(value);
      comparable += verdict ? 1 : 0;
      lacks = lacks || verdict == false;
    };
    for (const Value& argument : each.call->args) for_each_value(argument, look);
    for (const Member& keyword : each.call->kwargs) for_each_value(keyword.value, look);
    if (lacks && ++lacking == kLeastRepeats) return false;
  }
  return comparable > 0;
}

// A term itself, each of its items, or one field of each.
struct Reach {
  Term term;
  bool items = false;
  std::string field;

  template <typename Test>
  bool all(const Returned& call, const Test& test) const {
    const Value* whole = term.in(call);
    if (!whole || !items) return whole && test(*whole);
    if (!whole->is(Kind::List) || whole->list().size() > kLongestList) return false;
    return std::ranges::all_of(whole->list(), [&](const Value& item) {
      const Value* part = field.empty() ? &unwrapped(item) : field_of(item, field);
      return part && test(*part);
    });
  }
};

// Returns the first value that it reaches, if any.
const Value* describe(const Reach& reach, const Sample& sample, std::vector<Candidate>& candidates) {
  Values values;
  size_t calls = 0;
  for (const Returned& call : sample) {
    const size_t before = values.size();
    if (!reach.all(call, [&](const Value& value) { return values.emplace_back(&value) != nullptr; })) return nullptr;
    calls += values.size() > before ? 1 : 0;
  }
  if (calls < kLeastEvidence) return nullptr;
  std::vector<Trait> found = patterns(values);
  add_choices(values, found);
  add_bounds(values, false, found);
  add_bounds(values, true, found);
  add_orders(values, found);
  // The head's inferred types have the rest.
  if (reach.term.hops.empty() && reach.field.empty()) add_type(values, found);

  const std::string item = reach.field.empty() ? "x" : "x." + reach.field;
  for (const Trait& trait : found) {
    const auto has = [test = trait.has](const Value& value) { return test(value).value_or(false); };
    if (!std::ranges::all_of(values, [&](const Value* value) { return has(*value); })) continue;
    if (trait.heritable && inherited(trait, sample)) continue;
    const std::string text = boost::replace_all_copy(trait.text, "\1", reach.items ? item : reach.term.text);
    candidates.push_back({reach.items ? fmt::format("{}.every(x => {})", reach.term.text, text) : text,
                          [reach, has](const Returned& call) { return reach.all(call, has); }, trait.rank,
                          reach.term.text + (reach.items ? "[*]" + item.substr(1) : ""), trait.topic, trait.settles});
  }
  return values[0];
}

}  // namespace

std::vector<Candidate> traits(const Sample& sample, const std::vector<Term>& results) {
  std::vector<Candidate> candidates;
  for (const Term& term : results) {
    describe({term}, sample, candidates);
    // The items of a tuple are terms of their own.
    if (std::ranges::count(results, term.text + "[0]", &Term::text) > 0) continue;
    const Value* item = describe({term, true}, sample, candidates);
    if (!item) continue;
    for (const std::string& name : field_names(*item)) describe({term, true, name}, sample, candidates);
  }
  return candidates;
}

}  // namespace understudy::mining
