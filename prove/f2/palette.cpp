#include "prove/f2/palette.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

List without_repeats(List values) {
  std::set<std::string> known;
  std::erase_if(values, [&](const Value& value) { return !known.insert(to_json(value)).second; });
  return values;
}

List seen_like(const Value& like, const Shape& shape) {
  List seen;
  std::ranges::copy_if(shape.seen, std::back_inserter(seen),
                       [&](const Value& value) { return type_name(value) == type_name(like); });
  return seen;
}

}  // namespace

List types_in(const Shape& shape) {
  std::set<std::string> names;
  List types;
  std::ranges::copy_if(shape.seen, std::back_inserter(types),
                       [&](const Value& value) { return names.insert(type_name(value)).second; });
  return types;
}

Palette::Palette(const Inventor& inventor, const Scope& scope) : inventor_(inventor), scope_(scope) {
  std::set<char32_t> seen;
  for (const Example& seed : inventor.ground().seeds) {
    for (Step step : seed.steps) {
      for_each_part(step.call, inventor.shape(step.call), [&](const Value& part, const Shape& of) {
        const std::optional<std::u32string> text = text_in(part);
        if (!text) return;
        places_[*text].insert(of.slot);
        seen.insert(text->begin(), text->end());
      });
    }
  }
  std::u32string marks;
  std::u32string others;
  for (const char32_t c : seen) (c < 128 && !is_alphanumeric(c) ? marks : others) += c;
  const Dictionary& source = inventor.mutator.dictionary();
  const std::u32string ranked = U"a" + source.marks.substr(0, 3) + U"1" + source.marks + marks + U" 0A" +
                                source.foreign.substr(0, 4) + U"\né" + others + source.foreign;
  for (const char32_t c : scope.alphabet.value_or(ranked)) {
    if (!is_surrogate(c) && alphabet_.find(c) == alphabet_.npos) alphabet_ += c;
  }
}

List Palette::numbers(const Value& like, const Shape& shape, size_t size, bool whole_range) const {
  List values;
  for (const Value& given : scope_.numbers) {
    const std::optional<double> number = number_in(given);
    // An integer's place gets a fraction as it is, since rounding would try another value than the user's.
    const bool fits = number && compare_numbers(with_number(like, *number), given) == std::partial_ordering::equivalent;
    values.push_back(fits ? with_number(like, *number) : given);
  }
  if (!values.empty()) return values;
  const auto add = [&](double number) { values.push_back(with_number(like, std::round(number * 1e8) / 1e8)); };
  const auto add_range = [&] {
    for (size_t i = 0; i <= size; ++i) {
      for (const double sign : {1, -1}) add(sign * static_cast<double>(i));
    }
  };
  const List seen = seen_like(like, shape);
  std::vector<double> constants;
  std::ranges::copy_if(inventor_.mutator.dictionary().numbers, std::back_inserter(constants),
                       [&](double number) { return inventor_.mutator.may_reach(number, shape); });
  const double step = is_integer(like) ? 1 : std::pow(10, -std::clamp(shape.decimals, 1, 6));

  if (whole_range) add_range();
  for (const double number : {1, 2, 0}) add(std::min(number, static_cast<double>(size)));
  values.push_back(seen[0]);
  if (size > 0) add(-1);
  for (const double number : constants) add(number);
  add_range();
  for (const double off : {step, -step}) {
    for (const double number : constants) add(number + off);
  }
  if (!is_integer(like)) add(0.5);
  values.insert(values.end(), seen.begin(), seen.end());
  for (const double number : constants) add(-number);
  return without_repeats(std::move(values));
}

List Palette::words(const Value& like, const Shape& shape) const {
  List values;
  for (const Value& word : scope_.words) values.push_back(with_text(like, code_points(word.string())));
  if (!values.empty() || scope_.alphabet) return values;
  values = seen_like(like, shape);
  // The calls of a sequence must meet on the same few keys, so places that shared one text share all.
  std::set<uint64_t> kin;
  for (const auto& [text, slots] : places_) {
    if (inventor_.ground().traces && slots.contains(shape.slot)) kin.insert(slots.begin(), slots.end());
  }
  List shared;
  for (const auto& [text, slots] : places_) {
    const bool of_kin = std::ranges::any_of(slots, [&](uint64_t slot) { return kin.contains(slot); });
    if (of_kin && (!shape.fixed_text || text.size() == shape.longest)) shared.push_back(with_text(like, text));
  }
  values.insert(values.begin(), shared.begin(), shared.end());
  std::ranges::stable_sort(values, std::greater(), [&](const Value& value) {
    const auto found = places_.find(*text_in(value));
    return found == places_.end() ? 0 : found->second.size();
  });
  for (const std::u32string& word : inventor_.mutator.dictionary().words) {
    if (shape.records.empty() && (!shape.fixed_text || word.size() == shape.longest))
      values.push_back(with_text(like, word));
  }
  return without_repeats(std::move(values));
}

}  // namespace understudy
