// Making an input simpler, within its domain.
#include <algorithm>
#include <set>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/f4/samples.hpp"
#include "prove/smt/compute.hpp"

namespace understudy::f4 {

using symbolic::Leaf;
using symbolic::Leaves;

namespace {

constexpr int64_t kMaxItems = 3000, kItemsShrunk = 12;
constexpr int64_t kAnswersKept = 24;

long double exactly(const Value& number) {
  if (number.is(Kind::Float)) return number.real();
  return number.is(Kind::Int) ? number.integer() : std::strtold(number.payload().string().c_str(), nullptr);
}

// Fewer digits first, then nearer to zero, then positive.
auto plainness(const Value& number) {
  const std::string text = number.is(Kind::Float) ? float_text(std::abs(number.real())) : "";
  const size_t decimals = text.empty() || text.ends_with(".0") ? 0 : text.size() - text.find('.');
  return std::tuple(decimals, std::abs(exactly(number)), std::signbit(exactly(number)));
}

List simpler_numbers(const Value& value, Term leaf) {
  const long double number = exactly(value), origin = std::clamp(0.0L, leaf->range.low, leaf->range.high);
  std::vector<long double> found = {origin, origin + 1, -number, std::trunc(number),
                                    0.5L,   -0.5L,      0.1L,    std::trunc(number) + 0.5L};
  long double step = std::trunc((number - origin) / 2);
  while (std::abs(step) >= 1 && found.size() < 72) {
    found.push_back(number - step);
    step = std::trunc(step / 2);
  }
  found.push_back(number - (number > 0 ? 1 : -1));
  for (int digits = 0; digits < 8; ++digits) found.push_back(std::stold(fmt::format("{:.{}e}", number, digits)));
  for (const long double modulus : {10.0L, 100.0L, 1e4L, 0x1p32L}) found.push_back(std::fmod(number, modulus));
  List values;
  for (const long double each : found) {
    if (!leaf->range.holds(each)) continue;
    Value made = leaf.is(smt::Sort::Int)       ? smt::whole_value(std::trunc(each))
                 : leaf.is(smt::Sort::Float32) ? static_cast<float>(each)
                                               : static_cast<double>(each);
    if (plainness(made) < plainness(value) && !std::ranges::count(values, made)) values.push_back(std::move(made));
  }
  std::ranges::sort(values, {}, plainness);
  return values;
}

List simpler_values(const Value& value, Term leaf) {
  if (value.is(Kind::Bool)) return value.boolean() ? List{false} : List();
  if (!value.is(Kind::String)) return simpler_numbers(value, leaf);
  const std::u32string units = code_points(value.string());
  List found(!units.empty(), "");
  if (units.size() > 3) found.emplace_back(from_code_points(units.substr(0, units.size() / 2)));
  for (const bool removes : {true, false}) {
    for (size_t at = 0; at < std::min<size_t>(units.size(), 40); ++at) {
      if (removes || units[at] != 'a')
        found.emplace_back(from_code_points(std::u32string(units).replace(at, 1, removes ? U"" : U"a")));
    }
  }
  return found;
}

void add_simpler(const Leaves& leaves, const Assignment& inputs, smt::Evaluator& evaluate,
                 std::vector<Assignment>& found) {
  for (const Leaf& leaf : leaves) {
    if (!leaf.term.is(smt::Op::Input)) continue;
    const std::string key = evaluate.key_of(leaf.term);
    const Value value = evaluate(leaf.term);
    for (Value& each : simpler_values(value, leaf.term)) found.emplace_back(inputs)[key] = std::move(each);
    const int64_t length = leaf.items ? std::min(value.integer(), kItemsShrunk) : 0;
    // Of a long list, runs of items are set to zero together.
    const int64_t whole = length == kItemsShrunk ? value.integer() : 0;
    for (int64_t run = whole - 1; run * kItemsShrunk > whole; run /= 2) {
      for (int64_t from = 0; from + run <= whole; from += run) {
        Assignment plainer = inputs;
        for (int64_t at = from; at < from + run; ++at) {
          for (const Leaf& part : leaf.items(smt::integer(at))) plainer.erase(evaluate.key_of(part.term));
        }
        if (plainer.size() < inputs.size()) found.push_back(std::move(plainer));
      }
    }
    for (int64_t gone = 0; gone < length; ++gone) {
      Assignment& shorter = found.emplace_back(inputs);
      shorter[key] = value.integer() - 1;
      for (int64_t at = gone + 1; at < value.integer(); ++at)
        store(leaf.items(smt::integer(at)), leaf.items(smt::integer(at - 1)), evaluate, shorter);
    }
    for (int64_t at = 0; at < length; ++at) add_simpler(leaf.items(smt::integer(at)), inputs, evaluate, found);
  }
}

std::set<std::string> names_of_lengths(const Leaves& leaves) {
  std::set<std::string> names;
  for (const Leaf& leaf : leaves) {
    if (!leaf.items) continue;
    names.insert(leaf.term->name);
    names.merge(names_of_lengths(leaf.items(smt::integer(0))));
  }
  return names;
}

void keep(const Leaves& leaves, smt::Evaluator& evaluate, Assignment& kept, bool are_answers) {
  for (const Leaf& leaf : leaves) {
    Value value = are_answers ? kAnswersKept : evaluate(leaf.term);
    if (value.is(Kind::String)) {
      std::u32string units = code_points(value.string());
      std::ranges::replace(units, 0, '?');
      value = from_code_points(units);
    }
    if (leaf.items && value.integer() > kMaxItems) throw smt::TooLarge("a list is too long");
    for (int64_t at = 0; leaf.items && at < value.integer(); ++at)
      keep(leaf.items(smt::integer(at)), evaluate, kept, false);
    if (leaf.term.is(smt::Op::Input)) kept[evaluate.key_of(leaf.term)] = std::move(value);
  }
}

}  // namespace

Assignment tidied(const Product& product, const Assignment& model) {
  Assignment kept;
  smt::Evaluator evaluate(model);
  for (const Product::Input& input : product.parameters) keep(input.leaves, evaluate, kept, false);
  for (const Product::Input& input : product.answers) keep(input.leaves, evaluate, kept, true);
  return kept;
}

std::vector<Assignment> simpler(const Product& product, const Assignment& inputs) {
  std::vector<Assignment> found;
  smt::Evaluator evaluate(inputs);
  for (const Product::Input& input : product.parameters) add_simpler(input.leaves, inputs, evaluate, found);
  return found;
}

int64_t longest_list(const Product& product, const Assignment& model) {
  int64_t longest = 0;
  const std::set<std::string> names = names_of_lengths(product.leaves);
  for (const auto& [key, value] : model) {
    if (value.is(Kind::Int) && names.contains(key.substr(0, key.rfind('['))))
      longest = std::max(longest, value.integer());
  }
  return longest;
}

Term lists_within(const Product& product, const Terms& facts, int most) {
  Terms limits;
  const std::set<std::string> names = names_of_lengths(product.leaves);
  for (const Term term : smt::subterms(facts)) {
    if (names.contains(term->name)) limits.push_back(term <= smt::integer(most));
  }
  return all_of(limits);
}

double magnitude(const Assignment& inputs) {
  double most = 0;
  for (const auto& [key, value] : inputs) most = is_number(value) ? std::max(most, std::abs(to_double(value))) : most;
  return most;
}

}  // namespace understudy::f4
