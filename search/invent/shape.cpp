#include "search/invent/shape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "bundles/equality.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "search/invent/columns.hpp"

namespace understudy {
namespace {

using Values = std::vector<const Value*>;

constexpr size_t kMostSeen = 48;
constexpr size_t kMostFields = 200;

int decimals_of(std::string_view text) {
  const size_t dot = text.find('.');
  if (text.find_first_of("eE") != text.npos) return 6;
  return dot == text.npos ? 0 : static_cast<int>(text.size() - dot - 1);
}

std::string contents_key(const Value& value) {
  return value.is(Tag::Object) ? "$" + type_name(value) : std::string(tag_name(value.tag()));
}

// A few short words of one length are more likely chance than a format.
bool has_one_width(const std::set<std::u32string>& texts) {
  const size_t width = texts.begin()->size();
  const auto as_wide = [&](const std::u32string& text) { return text.size() == width; };
  return width > 1 && texts.size() >= (width < 6 ? 4U : 3U) && std::ranges::all_of(texts, as_wide);
}

void describe_leaves(Shape& shape, const Values& values) {
  std::set<std::u32string> texts;
  for (const Value* value : values) {
    if (shape.seen.size() < kMostSeen && std::ranges::count(shape.seen, *value) == 0) shape.seen.push_back(*value);
    if (const std::optional<double> number = number_in(*value)) {
      shape.largest = std::max(shape.largest, std::abs(*number));
      if (value->is(Kind::Float)) shape.decimals = std::max(shape.decimals, decimals_of(float_text(*number)));
      if (value->is(Tag::Decimal)) shape.decimals = std::max(shape.decimals, decimals_of(value->payload().string()));
    } else if (std::optional<std::u32string> text = text_in(*value)) {
      shape.longest = std::max(shape.longest, text->size());
      texts.insert(std::move(*text));
    }
  }
  if (texts.empty()) return;
  shape.fixed_text = has_one_width(texts);
  shape.records = column_records({texts.begin(), texts.end()});
}

// Pairs such as ["apple", 3] have a type for each position.
bool is_positional(const Values& lists, bool tuple) {
  const List& first = lists[0]->list();
  const auto as_long = [&](const Value* list) { return list->list().size() == first.size(); };
  if (first.size() < 2 || first.size() > 16 || !std::ranges::all_of(lists, as_long)) return false;
  const auto mixed = [](const Value* list) {
    const auto unlike = [](const Value& a, const Value& b) {
      return a.kind() != b.kind() && !(is_number(a) && is_number(b));
    };
    return std::ranges::adjacent_find(list->list(), unlike) != list->list().end();
  };
  std::set<std::string> distinct;
  for (size_t i = 0; i < lists.size() && distinct.size() < 5; ++i) distinct.insert(to_json(*lists[i]));
  return tuple || distinct.size() >= (first.size() == 2 ? 4U : 5U) || std::ranges::all_of(lists, mixed);
}

Shape build(const Values& values, uint64_t slot, std::string key) {
  Shape shape{.slot = slot, .key = std::move(key)};
  describe_leaves(shape, values);
  std::map<std::string, Values> below;
  Values lists;
  size_t records = 0;
  for (const Value* value : values) {
    if (const Value* contents = contents_of(*value)) below[contents_key(*value)].push_back(contents);
    if (value->is(Kind::List)) lists.push_back(value);
    if (!value->is(Kind::Record)) continue;
    ++records;
    for (const auto& [name, member] : value->record()) {
      if (below.size() < kMostFields || below.contains("." + name)) below["." + name].push_back(&member);
    }
  }
  shape.fixed_list =
      !lists.empty() && shape.key != "$set" && shape.key != "$map" && is_positional(lists, shape.key == "$tuple");
  for (const Value* list : lists) {
    shape.longest = std::max(shape.longest, list->list().size());
    for (size_t i = 0; i < std::min<size_t>(list->list().size(), 64); ++i) {
      below[shape.fixed_list ? std::to_string(i) : "*"].push_back(&list->list()[i]);
    }
  }
  for (const auto& [name, parts] : below) {
    // A map's entries are pairs, however few were seen.
    Shape part = build(parts, hash_of(name, slot), shape.key == "$map" ? "$tuple" : name);
    part.key = name;
    part.optional = name.starts_with('.') && parts.size() < records;
    shape.parts.push_back(std::move(part));
  }
  return shape;
}

std::string answerer(const Value& answer) { return to_json(answer["to"]); }

}  // namespace

const Shape& Shape::part(std::string_view wanted) const {
  static const Shape none;
  const auto found = std::ranges::lower_bound(parts, wanted, std::less<>(), &Shape::key);
  return found != parts.end() && found->key == wanted ? *found : none;
}

const Shape& Shape::item(size_t index) const { return fixed_list ? part(std::to_string(index)) : part("*"); }

Shape shape_of(const Values& values, uint64_t slot) { return build(values, slot, ""); }

CallShape shape_of(const std::vector<const Call*>& calls) {
  const uint64_t slot = hash_of(calls[0]->name());
  std::vector<Values> args;
  List kwargs;
  List answers;
  CallShape shape{.fewest_args = calls[0]->args.size()};
  for (const Call* call : calls) {
    shape.fewest_args = std::min(shape.fewest_args, call->args.size());
    args.resize(std::max(args.size(), call->args.size()));
    for (size_t i = 0; i < call->args.size(); ++i) args[i].push_back(&call->args[i]);
    kwargs.emplace_back(call->kwargs);
    for (const Value& answer : call->answers) {
      if (const Value* result = answer.find("return")) answers.emplace_back(Record{{answerer(answer), *result}});
    }
  }
  const auto of_all = [&](const List& values, std::string_view name) {
    Values all;
    for (const Value& value : values) all.push_back(&value);
    return shape_of(all, hash_of(name, slot));
  };
  for (const Values& values : args) shape.args.push_back(shape_of(values, slot + shape.args.size()));
  shape.kwargs = of_all(kwargs, "kwargs");
  shape.answers = of_all(answers, "answers");
  return shape;
}

std::optional<std::u32string> text_in(const Value& value) {
  if (value.is(Kind::String)) return code_points(value.string());
  if (value.is(Tag::Unicode)) return text_in(value.payload());
  if (!value.is(Tag::Bytes)) return std::nullopt;
  std::u32string text;
  for (const unsigned char byte : value.payload().string()) text += byte;
  return text;
}

Value with_text(const Value& like, std::u32string_view text) {
  if (like.is(Kind::String)) return from_code_points(text);
  if (like.is(Tag::Unicode)) return {Tag::Unicode, from_code_points(text)};
  std::string bytes;
  for (const char32_t c : text) bytes += static_cast<char>(c);
  return {Tag::Bytes, std::move(bytes)};
}

std::optional<double> number_in(const Value& value) {
  if (value.kind() != Kind::Int && value.kind() != Kind::Float && !value.is(Tag::Decimal) && !value.is(Tag::BigInt))
    return std::nullopt;
  const double number = to_double(value);
  return std::abs(number) <= kMaxSafeInteger ? std::optional(number) : std::nullopt;
}

Value with_number(const Value& like, double number) {
  number = std::clamp<double>(number, -kMaxSafeInteger, kMaxSafeInteger) + 0.0;  // the sum has no -0.0
  if (like.is(Kind::Float)) return number;
  if (like.is(Kind::Int)) return std::llround(number);
  if (like.is(Tag::BigInt)) return {Tag::BigInt, std::to_string(std::llround(number))};
  const std::string text = fmt::format("{:.{}f}", std::abs(number), decimals_of(like.payload().string()));
  return {Tag::Decimal, number < 0 && text.find_first_not_of("0.") != text.npos ? "-" + text : text};
}

const Value* contents_of(const Value& value) {
  if (!value.is(Kind::Tagged)) return nullptr;
  switch (value.tag()) {
    case Tag::Tuple:
    case Tag::Set:
    case Tag::Map:
    case Tag::Symbols: return &value.payload();
    case Tag::Object: return value.payload().find("fields");
    default: return nullptr;
  }
}

Value with_contents(const Value& like, Value contents) {
  if (like.is(Tag::Object)) {
    Record members = like.payload().record();
    set(members, "fields", std::move(contents));
    return {Tag::Object, std::move(members)};
  }
  if (like.is(Tag::Set) || like.is(Tag::Map)) {
    std::set<std::string> keys;
    std::erase_if(contents.list(), [&](const Value& item) {
      return !keys.insert(equality_key(like.is(Tag::Map) ? item.list()[0] : item, false)).second;
    });
  }
  // An empty table has no keys to be symbols.
  if (like.is(Tag::Symbols) && contents.record().empty()) return contents;
  return {like.tag(), std::move(contents)};
}

const Shape& contents_shape(const Value& value, const Shape& shape) { return shape.part(contents_key(value)); }

void for_each_part(Value& value, const Shape& shape, const PartVisitor& visit) {
  if (const Value* inside = contents_of(value)) {
    Value contents = *inside;
    for_each_part(contents, contents_shape(value, shape), visit);
    if (contents != *inside) value = with_contents(value, std::move(contents));
    return;
  }
  visit(value, shape);
  if (value.is(Kind::List)) {
    for (size_t i = 0; i < value.list().size(); ++i) for_each_part(value.list()[i], shape.item(i), visit);
  } else if (value.is(Kind::Record)) {
    for (auto& [key, member] : value.record()) for_each_part(member, shape.part("." + key), visit);
  }
}

void for_each_part(Call& call, const CallShape& shape, const PartVisitor& visit) {
  for (size_t i = 0; i < std::min(call.args.size(), shape.args.size()); ++i)
    for_each_part(call.args[i], shape.args[i], visit);
  for (auto& [key, value] : call.kwargs) for_each_part(value, shape.kwargs.part("." + key), visit);
  for (Value& answer : call.answers) {
    if (answer.find("return"))
      for_each_part(*find(answer.record(), "return"), shape.answers.part("." + answerer(answer)), visit);
  }
}

Call with_part(Call call, const CallShape& shape, size_t index, const Value& value) {
  size_t visited = 0;
  for_each_part(call, shape, [&](Value& part, const Shape&) {
    if (visited++ == index) part = value;
  });
  return call;
}

}  // namespace understudy
