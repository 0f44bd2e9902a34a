// Containers, and the choice of what to change. Numbers and texts have files of their own.
#include "search/invent/mutator.hpp"

#include <algorithm>

#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "search/invent/calendar.hpp"

namespace understudy {
namespace {

constexpr size_t kMostNearby = 32;

template <typename Items, typename Item>
void keep_recent(Items& items, Item item) {
  if (items.size() == kMostNearby) items.erase(items.begin());
  items.push_back(std::move(item));
}

}  // namespace

void Mutator::forget_nearby() {
  numbers_.clear();
  texts_.clear();
  days_.clear();
}

void Mutator::add_nearby(const Value& value) {
  for_each_value(value, [&](const Value& part) {
    if (const std::optional<double> number = number_in(part)) keep_recent(numbers_, *number);
    if (part.is(Kind::List) && !part.list().empty()) keep_recent(numbers_, static_cast<double>(part.list().size()));
    if (!part.is(Kind::String) || part.string().size() > 60) return;
    std::u32string text = code_points(part.string());
    if (const std::optional<DateInText> date = find_date(text)) keep_recent(days_, date->day);
    if (text.size() > 2) keep_recent(numbers_, static_cast<double>(text.size()));
    for (const std::u32string_view token : tokens_of(text)) {
      if (is_digit(token[0]) && token.size() < 10) keep_recent(numbers_, std::stod(from_code_points(token)));
    }
    keep_recent(texts_, std::move(text));
  });
}

Value Mutator::fresh(const Shape& shape) {
  Value value = random_.pick(shape.seen);
  for (size_t changes = random_.below(value.kind() > Kind::String ? 4 : 2); changes > 0; --changes)
    mutate(value, shape);
  return value;
}

void Mutator::mutate(Value& value, const Shape& shape) {
  if (shape.seen.empty() || value.is(Tag::Callback) || value.is(Tag::Block) || value.is(Tag::Ref)) return;
  if (value.is(Kind::Null) || value.is(Tag::Undefined) || random_.chance(10)) {
    value = random_.pick(shape.seen);
    if (random_.chance(50)) return;
  }
  if (value.is(Kind::Bool)) {
    value = !value.boolean();
  } else if (value.is(Kind::List)) {
    mutate_list(value.list(), shape);
  } else if (value.is(Kind::Record)) {
    mutate(value.record(), shape);
  } else if (const std::optional<double> number = number_in(value)) {
    value = with_number(value, number_near(*number, shape, is_integer(value)));
  } else if (std::optional<std::u32string> text = text_in(value)) {
    mutate_text(*text, shape);
    if (value.is(Tag::Bytes) && !text->empty() && shape.records.empty() && random_.chance(20))
      (*text)[random_.below(text->size())] = random_.pick(std::array<char32_t, 4>{0, 0x7F, 0x80, 0xFF});
    value = with_text(value, *text);
  } else if (value.is(Kind::Tagged)) {
    mutate_tagged(value, shape);
  }
}

void Mutator::mutate_tagged(Value& value, const Shape& shape) {
  if (const Value* inside = contents_of(value)) {
    Value contents = *inside;
    mutate(contents, contents_shape(value, shape));
    value = with_contents(value, std::move(contents));
  } else if (value.is(Tag::Time)) {
    std::u32string text = code_points(value.payload().string());
    if (edit_date_in(text)) value = {Tag::Time, from_code_points(text)};
  } else if (value.is(Tag::Symbol) && !dictionary_.words.empty() && random_.chance(60)) {
    value = {Tag::Symbol, from_code_points(random_.pick(dictionary_.words))};
  } else {
    value = random_.pick(shape.seen);
  }
}

void Mutator::mutate(Record& members, const Shape& shape) {
  if (!shape.parts.empty() && (members.empty() || random_.chance(25))) {
    const Shape& field = random_.pick(shape.parts);
    if (field.optional) {
      const std::string key = field.key.substr(1);
      if (!take(members, key)) members.insert(members.begin() + random_.below(members.size() + 1), {key, fresh(field)});
      return;
    }
  }
  if (members.empty()) return;
  Member& member = members[random_.below(members.size())];
  mutate(member.value, shape.part("." + member.key));
}

void Mutator::mutate_list(List& items, const Shape& shape) {
  const size_t way = shape.fixed_list ? 0 : random_.below(20);
  const size_t at = random_.below(std::max<size_t>(items.size(), 1));
  const Shape& item = shape.item(at);
  if (item.seen.empty()) return;
  const auto anywhere = [&] { return items.begin() + random_.below(items.size() + 1); };
  const size_t most = std::max(kLongestList >> std::min(reined_, 3), shape.longest);
  if (items.empty() || (way >= 9 && way < 12 && items.size() < most)) {
    if (!shape.fixed_list) items.insert(anywhere(), fresh(item));
  } else if (way >= 12 && way < 15 && items.size() < most) {
    // An item that is the same as another, or nearly, makes a tie.
    Value twin = items[at];
    if (random_.chance(60)) mutate(twin, item);
    items.insert(anywhere(), std::move(twin));
  } else if (way == 15 || way == 16) {
    items.erase(items.begin() + at);
  } else if (way == 17) {
    random_.chance(50) ? random_.shuffle(items) : void(std::ranges::reverse(items));
  } else if (way > 17) {
    const double wanted = random_.chance(70) ? static_cast<double>(random_.below(8)) : telling_number(0, 12);
    const size_t size = wanted >= 0 && wanted <= static_cast<double>(most) ? static_cast<size_t>(wanted) : 1;
    while (items.size() < size) items.push_back(fresh(item));
    items.resize(size);
  } else {
    mutate(items[at], item);
  }
}

}  // namespace understudy
