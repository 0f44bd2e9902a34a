// The steps by which an input shrinks. Each keeps to the shape, and makes the input shorter or plainer.
#include <rapidcheck/Seq.h>
#include <rapidcheck/seq/Operations.h>
#include <rapidcheck/shrink/Shrink.h>

#include <algorithm>
#include <cmath>

#include "bundles/number.hpp"
#include "search/invent/columns.hpp"
#include "search/invent/inventor.hpp"

namespace understudy {
namespace {

constexpr size_t kMostCandidates = 600;

template <typename Number>
std::vector<Number> towards_zero(Number number) {
  std::vector<Number> all;
  rc::seq::forEach(rc::shrink::towards(number, Number{0}), [&](Number each) { all.push_back(each); });
  return all;
}

// Without all of it, without each half, each quarter and so on, down to each item.
template <typename Items>
std::vector<Items> without_chunks(const Items& items, size_t first = 0) {
  std::vector<Items> all;
  for (size_t size = items.size() - first; size > 0 && all.size() < kMostCandidates / 4;
       size = size == 3 ? 2 : size / 2) {
    for (size_t at = first; at + size <= items.size(); at += size <= 2 ? 1 : size) {
      Items& rest = all.emplace_back(items);
      rest.erase(rest.begin() + at, rest.begin() + at + size);
    }
  }
  return all;
}

std::vector<std::u32string> smaller_texts(const std::u32string& text, const Shape& shape) {
  std::vector<std::u32string> all;
  if (!shape.fixed_text && shape.records.empty()) all = without_chunks(text);
  if (!shape.fixed_text && !shape.records.empty()) {
    std::vector<std::u32string> lines = lines_of(text);
    const std::u32string last = lines.back();
    lines.pop_back();
    for (std::vector<std::u32string>& fewer : without_chunks(lines)) {
      fewer.push_back(last);
      all.push_back(text_of_lines(fewer));
    }
  }
  for (size_t i = 0; i < text.size() && text.size() <= 200; ++i) {
    const char32_t plain = is_digit(text[i]) ? U'0' : !shape.records.empty() ? text[i] : U'a';
    if (text[i] != plain) all.emplace_back(text)[i] = plain;
    const char32_t next_plainest = is_digit(text[i]) ? U'1' : is_upper(text[i]) ? U'A' : U'b';
    if (is_alphanumeric(text[i]) && text[i] > next_plainest && plain != text[i])
      all.emplace_back(text)[i] = next_plainest;
  }
  return all;
}

List smaller_values(const Value& value, const Shape& shape) {
  List all;
  if (const std::optional<double> number = number_in(value)) {
    if (*number < 0) all.push_back(with_number(value, -*number));
    const auto whole = static_cast<int64_t>(*number);
    const double fraction = *number - static_cast<double>(whole);
    for (const int64_t less : towards_zero(whole))
      all.push_back(with_number(value, fraction == 0 ? static_cast<double>(less)
                                                     : std::round((static_cast<double>(less) + fraction) * 1e8) / 1e8));
    for (const double scale : {1, 10, 100, 1000}) {
      const double cut = std::trunc(*number * scale) / scale;
      if (std::abs(cut) < std::abs(*number)) all.push_back(with_number(value, cut));
    }
  } else if (const std::optional<std::u32string> text = text_in(value)) {
    for (const std::u32string& less : smaller_texts(*text, shape)) all.push_back(with_text(value, less));
  } else if (value.is(Kind::List) && !shape.fixed_list) {
    for (List& fewer : without_chunks(value.list())) all.emplace_back(std::move(fewer));
  } else if (value.is(Kind::Record)) {
    for (const Member& member : value.record()) {
      if (shape.part("." + member.key).optional) take(all.emplace_back(value).record(), member.key);
    }
  }
  return all;
}

std::vector<Call> smaller_calls(Call call, const CallShape& shape) {
  std::vector<std::pair<size_t, Value>> changes;
  size_t index = 0;
  for_each_part(call, shape, [&](const Value& part, const Shape& of) {
    if (changes.size() > kMostCandidates) return;
    for (Value& less : smaller_values(part, of)) changes.emplace_back(index, std::move(less));
    ++index;
  });
  std::vector<Call> all;
  if (call.args.size() > shape.fewest_args) all.emplace_back(call).args.pop_back();
  for (const Member& member : call.kwargs) {
    if (shape.kwargs.part("." + member.key).optional) take(all.emplace_back(call).kwargs, member.key);
  }
  for (const auto& [at, value] : changes) all.push_back(with_part(call, shape, at, value));
  return all;
}

}  // namespace

std::vector<Example> Inventor::smaller(const Example& example) const {
  const Example inputs = inputs_of(example);
  std::vector<Example> all;
  if (inputs.trace) {
    for (std::vector<Step>& fewer : without_chunks(inputs.steps, inputs.steps[0].call.op == kNew ? 1 : 0)) {
      if (!fewer.empty()) all.push_back({std::move(fewer), true, inputs.from});
    }
  }
  for (size_t i = inputs.steps.size(); i-- > 0 && all.size() < kMostCandidates;) {
    const auto known = shapes_.find(inputs.steps[i].call.name());
    if (known == shapes_.end()) continue;
    for (Call& call : smaller_calls(inputs.steps[i].call, known->second))
      all.emplace_back(inputs).steps[i].call = std::move(call);
  }
  std::vector<std::pair<size_t, size_t>> order;
  for (size_t i = 0; i < all.size(); ++i) {
    if (admit(all[i]) && measure(all[i]).hash != measure(inputs).hash) order.emplace_back(measure(all[i]).size, i);
  }
  std::ranges::sort(order);
  std::vector<Example> sorted;
  sorted.reserve(order.size());
  for (const auto& [size, i] : order) sorted.push_back(std::move(all[i]));
  return sorted;
}

}  // namespace understudy
