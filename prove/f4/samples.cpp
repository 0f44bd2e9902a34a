#include "prove/f4/samples.hpp"

#include <algorithm>
#include <cfloat>

#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"
#include "sources/lexicon.hpp"

namespace understudy::f4 {

using symbolic::Leaf;
using symbolic::Leaves;

namespace {

constexpr size_t kMaxConstants = 400, kMaxWide = 16, kLongestWide = 4096;
constexpr std::array kLengths = {0, 1, 1, 2, 2, 3, 3, 4, 5, 8};
constexpr std::array kBorderBits = {7, 8, 15, 16, 24, 31, 31, 32, 53, 63, 63, 64};
constexpr std::array kCharacters = {"a", "b", "A", "Z", "0", "7", " ", "-", "_", ".", ",", "a", "\t", "é", "€", "😀"};

}  // namespace

Sampler::Sampler(const Pair& pair, const Product& product, const Claim& claim, uint64_t seed)
    : product_(product), random_(seed), numbers_{0, 1, 10, 100}, texts_{"", "a"} {
  const ir::Type& text = pair.halves[kLegacy].front_end->text;
  units_ = text.units == pair.halves[kReplacement].front_end->text.units ? text.units : ir::Units::CodePoints;
  for (const Half& half : pair.halves) {
    for (const ir::Function& function : half.translation.functions) {
      for (const Node node : function.node.descendants()) {
        if (const std::optional<Value> found = node.child(0) ? std::nullopt : number_of(node)) add_constant(*found);
        if (const std::optional<std::string> found = text_of(node)) add_constant(*found);
      }
    }
  }
  for (const Term term : smt::subterms({claim.differs, claim.assumed})) {
    if (term.is(smt::Op::Constant) && !term.is(smt::Sort::String)) add_constant(term->value);
  }
}

void Sampler::add_constant(const Value& value) {
  if (value.is(Kind::String) && value.string().size() < 40 && texts_.size() < kMaxConstants) {
    if (!std::ranges::count(texts_, value.string())) texts_.push_back(value.string());
  } else if (is_number(value) && std::isfinite(to_double(value)) && numbers_.size() < kMaxConstants) {
    const long double number = value.is(Kind::Int) ? value.integer() : static_cast<long double>(to_double(value));
    if (!std::ranges::count(numbers_, number)) numbers_.push_back(number);
  }
}

long double Sampler::number(bool small, bool is_whole, const smt::Range& range) {
  const auto near = [&](long double centre) {
    const int64_t step = random_.between(-1, 1);
    if (is_whole || random_.chance(40)) return centre + step;
    return random_.chance(60) ? centre + step * 0.5L : std::nextafter(static_cast<double>(centre), centre + step);
  };
  // In a narrow range, most other draws would be round numbers, on which floats are exact.
  if (!small && !is_whole && range.high - range.low < 1e6 && random_.chance(40)) {
    const double coarse = random_.fraction();
    return range.low + (range.high - range.low) * (coarse + random_.fraction() * 0x1p-32);
  }
  const size_t kind = small ? random_.below(4) : 3 + random_.below(12);
  const long double sign = range.low < 0 && random_.chance(25) ? -1 : 1;
  if (kind < 3) return near(std::clamp(0.0L, range.low, range.high) + random_.between(-2, 11));
  if (kind == 3) return earlier_.empty() ? sign * 0.0L : near(random_.pick(earlier_));
  if (kind < 9) return near(sign * random_.pick(numbers_));
  if (kind == 9) return near(sign * std::ldexp(1.0L, random_.pick(kBorderBits)));
  if (kind == 10 && range.is_bounded()) return near(random_.chance(50) ? range.low : range.high);
  if (kind == 11 && range.is_bounded())
    return range.low + (range.high - range.low) * (random_.fraction() + 0x1p-32 * random_.fraction());
  if (kind == 12) return sign * random_.between(0, 200'000) / 100;
  return sign * std::ldexp(1 + random_.fraction() + 0x1p-32 * random_.fraction(),
                           static_cast<int>(random_.between(is_whole ? 2 : -8, kind == 13 ? 14 : 66)));
}

std::string Sampler::text() {
  std::string made;
  for (size_t parts = random_.chance(50) ? 1 : random_.below(5); parts > 0; --parts) {
    made += random_.chance(50) ? random_.pick(texts_) : random_.pick(kCharacters);
  }
  return symbolic::literal({}, ir::string_type(units_), made).pieces()[0].term->value.string();
}

void Sampler::fill(const Leaves& leaves, bool small, bool are_answers, Assignment& values) {
  for (const Leaf& leaf : leaves) {
    const Term term = leaf.term;
    Value value = random_.chance(50);
    if (leaf.items) {
      value = are_answers ? kLengths.back() : random_.pick(kLengths);
      for (int64_t at = 0; at < value.integer(); ++at) fill(leaf.items(smt::integer(at)), small, false, values);
    } else if (term.is(smt::Sort::String)) {
      value = text();
    } else if (!term.is(smt::Sort::Bool)) {
      const smt::Range& range = term->range;
      const bool is_whole = term.is(smt::Sort::Int);
      long double drawn =
          range.high - range.low < 16 && is_whole ? range.low + random_.below(range.high - range.low + 1) : NAN;
      for (int tries = 0; !range.holds(drawn) && tries < 4; ++tries)
        drawn = number(small || random_.chance(20), is_whole, range);
      drawn = std::clamp(drawn, range.low, range.high);
      earlier_.push_back(drawn);
      value = is_whole                      ? smt::whole_value(std::floor(drawn))
              : term.is(smt::Sort::Float32) ? static_cast<float>(drawn)
                                            : static_cast<double>(drawn);
    }
    if (term.is(smt::Op::Input)) values[smt::Evaluator().key_of(term)] = value;
  }
}

Assignment Sampler::next(bool small) {
  Assignment values;
  earlier_.clear();
  for (const Product::Input& input : product_.parameters) fill(input.leaves, small, false, values);
  for (const Product::Input& input : product_.answers) fill(input.leaves, small, true, values);
  return values;
}

Assignment Sampler::stretched(size_t leaf, int number, int length) {
  Assignment values = next(true);
  const auto& [term, items] = product_.leaves[leaf];
  if (!term.is(smt::Op::Input) || term.is(smt::Sort::Bool) || term.is(smt::Sort::String)) return values;
  const long double size = std::clamp<long double>(items ? length : number, term->range.low, term->range.high);
  values[term->name] = term.is(smt::Sort::Int) ? smt::whole_value(size) : Value(static_cast<double>(size));
  for (int at = 0; items && at < length; ++at) fill(items(smt::integer(at)), true, false, values);
  return values;
}

std::vector<Assignment> with_wide_characters(const Assignment& inputs) {
  std::vector<Assignment> found;
  for (const auto& [key, value] : inputs) {
    if (!value.is(Kind::String)) continue;
    const std::u32string units = code_points(value.string());
    for (size_t count = 1; count <= kMaxWide; ++count) {
      for (const std::u32string& start : {units, units.substr(0, units.size() - 1)})
        found.emplace_back(inputs)[key] = from_code_points(start + std::u32string(count, U'😀'));
    }
    // One of these is within any limit on code points, and beyond it in other units.
    for (size_t count = 1; count <= kLongestWide; count *= 2)
      found.emplace_back(inputs)[key] = from_code_points(std::u32string(count, U'😀'));
  }
  return found;
}

std::optional<std::vector<Assignment>> every_input(const Product& product, size_t limit) {
  std::vector<Assignment> all(1);
  for (const Leaf& leaf : product.leaves) {
    const bool is_bool = leaf.term.is(smt::Sort::Bool);
    const smt::Range range = is_bool ? smt::Range{0, 1} : leaf.term->range;
    if (leaf.items || !(is_bool || leaf.term.is(smt::Sort::Int)) || (range.high - range.low + 1) * all.size() > limit)
      return std::nullopt;
    if (!leaf.term.is(smt::Op::Input)) continue;
    for (Assignment& each : std::exchange(all, {})) {
      for (int64_t step = 0; step <= range.high - range.low; ++step) {
        each[leaf.term->name] = is_bool ? Value(step == 1) : smt::whole_value(range.low + step);
        all.push_back(each);
      }
    }
  }
  return all;
}

}  // namespace understudy::f4
