#include "search/guide/border.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "search/invent/calendar.hpp"

namespace understudy {
namespace {

// Each probe runs the whole trace, so only a short one is worth it.
constexpr size_t kLongestTrace = 12;
constexpr size_t kMostDigits = 9;
constexpr int64_t kDrawSteps = 1'000'000;

}  // namespace

std::optional<BorderSearch::Knob> BorderSearch::text_knob(const Value& part, const Shape& shape, Inventor& inventor) {
  Random& random = inventor.random;
  const bool time = part.is(Tag::Time);
  const std::u32string text = time ? code_points(part.payload().string()) : text_in(part).value_or(U"");
  const auto made = [=](const std::u32string& changed) {
    return time ? Value(Tag::Time, from_code_points(changed)) : with_text(part, changed);
  };
  if (const std::optional<DateInText> date = find_date(text); date && (time || random.chance(70))) {
    return Knob{date->day, telling_day(date->day, random), [=, changed = text](int64_t day) mutable {
                  write_date(changed, date->at, day);
                  return made(changed);
                }};
  }
  std::vector<std::u32string_view> runs = tokens_of(text);
  std::erase_if(runs, [](std::u32string_view token) { return !is_digit(token[0]); });
  const bool fixed = shape.fixed_text || !shape.records.empty();
  if (!runs.empty() && !time && (fixed || random.chance(85))) {
    std::u32string_view run = random.pick(runs);
    // Fields of fixed width may stand side by side.
    if (fixed && run.size() > 4 && random.chance(60)) run = run.substr(0, 1 + random.below(run.size()));
    run.remove_prefix(run.size() - std::min(run.size(), fixed ? 2 + random.below(kMostDigits - 1) : kMostDigits));
    const size_t at = run.data() - text.data();
    const size_t size = run.size();
    const size_t width = fixed || (size > 1 && run[0] == '0') || (size == 2 && random.chance(50)) ? size : 0;
    const double number = std::stod(from_code_points(run));
    const double most = std::pow(10, width > 0 ? width : kMostDigits) - 1;
    const double other = fixed ? std::floor(std::pow(most, random.fraction()))
                               : std::abs(inventor.mutator.number_near(number, {.largest = number}, true));
    return Knob{std::llround(number), std::llround(std::min(other, most)), [=](int64_t position) {
                  const std::u32string digits = code_points(std::to_string(position));
                  const std::u32string zeros(width - std::min(width, digits.size()), U'0');
                  return made(std::u32string(text).replace(at, size, zeros + digits));
                }};
  }
  if (fixed || time || text.empty() || !random.chance(30)) return std::nullopt;
  const size_t at = random.below(text.size());
  const auto size = static_cast<int64_t>(text.size());
  const double longer = std::abs(inventor.mutator.number_near(static_cast<double>(size), {.largest = 1}, true));
  return Knob{size, std::clamp<int64_t>(std::llround(longer), size, std::max<int64_t>(size, kLongestText)),
              [=](int64_t length) { return made(std::u32string(text).insert(at, length - size, text[at])); }};
}

std::optional<BorderSearch::Knob> BorderSearch::knob_of(const Value& part, const Shape& shape, Inventor& inventor) {
  if (const std::optional<double> number = number_in(part)) {
    const double scale =
        is_integer(part) ? 1 : std::pow(10, std::clamp(shape.decimals + (part.is(Kind::Float) ? 1 : 0), 0, 6));
    const double other = inventor.mutator.number_near(*number, shape, is_integer(part));
    if (std::max(std::abs(*number), std::abs(other)) * scale > 1e15) return std::nullopt;
    return Knob{std::llround(*number * scale), std::llround(other * scale),
                [=](int64_t position) { return with_number(part, static_cast<double>(position) / scale); }, scale};
  }
  if (part.is(Kind::List) && !shape.fixed_list && !part.list().empty() && inventor.random.chance(15)) {
    const auto size = static_cast<int64_t>(part.list().size());
    return Knob{size, std::max(size, inventor.random.between(1, kLongestList / 2)), [=](int64_t length) {
                  List items = part.list();
                  for (int64_t i = size; i < length; ++i) items.push_back(part.list()[i % size]);
                  return Value(items);
                }};
  }
  return text_in(part) || part.is(Tag::Time) ? text_knob(part, shape, inventor) : std::nullopt;
}

bool BorderSearch::choose_read(const Call& call) {
  Random& random = inventor_->random;
  const auto& [sort, readings] = random.pick(call.reads);
  if (!readings.is(Kind::List) || readings.list().empty()) return false;
  const size_t which = random.below(readings.list().size());
  const Value& reading = readings.list()[which];
  if (sort == "clock" && reading.is(Kind::Int)) {
    knob_ = {reading.integer() / 1000, telling_moment(reading.integer(), random) / 1000,
             [](int64_t milliseconds) { return Value(List{milliseconds * 1000}); }};
  } else if (sort == "random" && is_number(reading)) {
    knob_ = {static_cast<int64_t>(to_double(reading) * kDrawSteps), random.between(0, kDrawSteps - 1),
             [which, draws = readings.list()](int64_t step) mutable {
               draws[which] = static_cast<double>(step) / kDrawSteps;
               return Value(draws);
             }};
  } else {
    return false;
  }
  slot_ = hash_of(read_ = sort);
  return knob_.at != knob_.other;
}

std::optional<BorderSearch> BorderSearch::from(const EntryRef& start, Inventor& inventor) {
  BorderSearch search(start, inventor);
  search.base_ = inputs_of(start->example);
  std::vector<Step>& steps = search.base_.steps;
  search.step_ = inventor.random.below(std::min(steps.size(), kLongestTrace - 2));
  steps.resize(std::min(steps.size(), search.step_ + 4));
  Call& call = steps[search.step_].call;
  std::vector<std::pair<Value, const Shape*>> parts;
  inventor.mutator.forget_nearby();
  inventor.mutator.add_nearby(call.args);
  for_each_part(call, inventor.shape(call),
                [&](const Value& part, const Shape& shape) { parts.emplace_back(part, &shape); });
  // In a trace, a time that is turned might run backwards.
  if (!search.base_.trace && !call.reads.empty() && inventor.random.below(2 * parts.size() + 1) == 0)
    return search.choose_read(call) ? std::optional(search) : std::nullopt;
  for (size_t tries = 0; tries < std::min<size_t>(parts.size(), 4); ++tries) {
    search.part_ = inventor.random.below(parts.size());
    const auto& [part, shape] = parts[search.part_];
    std::optional<Knob> knob = knob_of(part, *shape, inventor);
    if (!knob || knob->at == knob->other) continue;
    search.knob_ = std::move(*knob);
    search.slot_ = shape->slot;
    return search;
  }
  return std::nullopt;
}

Example BorderSearch::next_probe() {
  const auto [low, high] = std::minmax(knob_.at, knob_.other);
  trying_ = far_ ? low + (high - low) / 2 : knob_.other;
  // A border mostly lies at a constant of the source.
  std::vector<int64_t> likely;
  for (const double number : inventor_->mutator.dictionary().numbers) {
    if (!far_ || by_output_ || std::abs(number * knob_.scale) > 1e15) continue;
    const int64_t position = std::llround(number * knob_.scale);
    for (const int64_t each : {position - 1, position, position + 1}) {
      if (each > low && each < high) likely.push_back(each);
    }
  }
  if (!likely.empty()) trying_ = likely[likely.size() / 2];
  Example probe = base_;
  Call& call = probe.steps[step_].call;
  if (read_.empty()) {
    call = with_part(call, inventor_->shape(call), part_, knob_.turned(trying_));
  } else {
    set(call.reads, read_, knob_.turned(trying_));
  }
  return probe;
}

uint64_t BorderSearch::side_of(const Entry& entry, bool by_output) const {
  uint64_t side = 0;
  for (size_t i = step_; i < std::min(entry.paths.size(), base_.steps.size()); ++i)
    side = mixed(side, by_output ? hash_of(to_json(entry.example.steps[i].seen)) : entry.paths[i]);
  return side;
}

bool BorderSearch::learn(const EntryRef& probe, Archive& archive) {
  if (!probe) return false;
  if (!far_ && side_of(*probe, false) == side_of(*near_, false)) {
    by_output_ = true;
    if (probe->failed || side_of(*probe, true) == side_of(*near_, true) || inventor_->random.chance(50)) return false;
  }
  const uint64_t side = side_of(*probe, by_output_);
  const bool as_near = side == side_of(*near_, by_output_);
  // Where there are several borders between, any of them will do.
  const bool third = far_ && !as_near && side != side_of(*far_, by_output_);
  if (as_near || (third && inventor_->random.chance(50))) {
    near_ = probe;
    knob_.at = trying_;
  } else {
    far_ = probe;
    knob_.other = trying_;
  }
  if (std::abs(knob_.at - knob_.other) > 1) return true;
  archive.add_border(mixed(slot_, side_of(*near_, false) + side_of(*far_, false)), near_, far_);
  return false;
}

}  // namespace understudy
