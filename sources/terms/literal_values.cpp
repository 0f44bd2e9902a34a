#include "sources/terms/literal_values.hpp"

#include <algorithm>
#include <set>

#include "bundles/equality.hpp"

namespace understudy::terms {
namespace {

bool are_distinct(const List& items, size_t stride) {
  std::set<std::string> keys;
  for (size_t i = 0; i < items.size(); i += stride) {
    const Value key = items[i].is(Kind::Bool) ? Value(items[i].boolean() ? 1 : 0) : items[i];
    if (!keys.insert(equality_key(key, false)).second) return false;
  }
  return true;
}

Value table(const List& items) {
  Record by_string, by_symbol;
  List pairs;
  for (size_t i = 0; i < items.size(); i += 2) {
    if (items[i].is(Kind::String)) by_string.push_back({items[i].string(), items[i + 1]});
    if (items[i].is(Tag::Symbol)) by_symbol.push_back({items[i].payload().string(), items[i + 1]});
    pairs.emplace_back(List{items[i], items[i + 1]});
  }
  if (by_string.size() == pairs.size()) return by_string;
  return by_symbol.size() == pairs.size() ? Value(Tag::Symbols, by_symbol) : Value(Tag::Map, pairs);
}

}  // namespace

std::optional<Value> literal_value(const Term& term, const std::function<std::optional<Value>(const Term&)>& item) {
  if (term.is(Form::Literal)) return term.value;
  if (!term.is(Form::Sequence) && !term.is(Form::Table)) return std::nullopt;
  List items;
  for (const Term& part : term.parts) {
    std::optional<Value> value = item(part);
    if (!value) return std::nullopt;
    items.push_back(std::move(*value));
  }
  if (term.is(Form::Table)) return are_distinct(items, 2) ? std::optional(table(items)) : std::nullopt;
  if (term.text == "set") return are_distinct(items, 1) ? std::optional(Value(Tag::Set, items)) : std::nullopt;
  return term.text == "tuple" ? Value(Tag::Tuple, items) : Value(items);
}

}  // namespace understudy::terms
