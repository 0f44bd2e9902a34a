// Records, maps and sets: their methods, how they are made, and the functions of Object.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "bundles/expression/access.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/tags.hpp"

namespace understudy::expressions {
namespace {

Value set_of(List items) {
  std::unordered_set<std::string> seen;
  List kept;
  for (Value& item : items) {
    if (seen.insert(identity_of(item)).second) kept.push_back(std::move(item));
  }
  return {Tag::Set, std::move(kept)};
}

Value map_of(List pairs) {
  std::unordered_map<std::string, size_t> places;
  List kept;
  for (Value& pair : pairs) {
    const auto [place, added] = places.emplace(identity_of(pair.list()[0]), kept.size());
    if (added) {
      kept.push_back(std::move(pair));
    } else {
      kept[place->second].list()[1] = std::move(pair.list()[1]);
    }
  }
  return {Tag::Map, std::move(kept)};
}

Value record_of(List pairs) {
  Record members;
  for (Value& pair : pairs) members.push_back({key_text(pair.list()[0]), std::move(pair.list()[1])});
  return without_repeats(std::move(members));
}

List items_given(Call& call) {
  if (!call.has(0)) return {};
  List items = std::move(iterated(call.held(0)).take().list());
  call.budget().step(items.size());
  return items;
}

List pairs_given(Call& call) {
  if (fields_of(call[0]) != nullptr) return entries_of(call[0]);
  List pairs = items_given(call);
  for (Value& pair : pairs) {
    if (!unwrapped(pair).is(Kind::List) || unwrapped(pair).list().size() != 2) fail_type("a [key, value] pair", pair);
    if (pair.is(Kind::Tagged)) pair = unwrapped(pair);
  }
  return pairs;
}

List values_of(const Value& table) {
  List values = entries_of(table);
  for (Value& entry : values) entry = std::move(entry.list()[1]);
  return values;
}

// A table of the receiver's kind.
Value like_self(const Call& call, List pairs) {
  return pairs_of(*call.self()) != nullptr ? map_of(std::move(pairs)) : record_of(std::move(pairs));
}

Held table_with(Call& call) {
  List pairs = entries_of(*call.self());
  pairs.emplace_back(List{call[0], call[1]});
  return like_self(call, std::move(pairs));
}

Held table_without(Call& call) {
  List pairs = entries_of(*call.self());
  const Value key = pairs_of(*call.self()) != nullptr ? call[0] : key_text(call[0]);
  std::erase_if(pairs, [&](const Value& pair) { return same_value(pair.list()[0], key); });
  return like_self(call, std::move(pairs));
}

const List& members(const Value& set) {
  const List* items = items_of(set);
  if (items == nullptr) fail_type("a set", set);
  return *items;
}

// The items of `items` that are, or are not, among `others`.
List sifted(const List& items, const List& others, bool among) {
  std::unordered_set<std::string> identities;
  for (const Value& other : others) identities.insert(identity_of(other));
  List kept;
  std::ranges::copy_if(items, std::back_inserter(kept),
                       [&](const Value& item) { return identities.contains(identity_of(item)) == among; });
  return kept;
}

Value set_with(const Call& call, const List& more) {
  List items = members(*call.self());
  items.insert(items.end(), more.begin(), more.end());
  return set_of(std::move(items));
}

List shared(const Call& call, bool among) { return sifted(members(*call.self()), members(call[0]), among); }

Held has(Call& call) { return has_key(*call.self(), call[0]); }
Held set_items(Call& call) { return iterated(call.self()); }
Held make_set(Call& call) { return set_of(items_given(call)); }
Held make_map(Call& call) { return map_of(pairs_given(call)); }

Held assign(Call& call) {
  List pairs;
  for (size_t i = 0; i < call.count(); ++i) {
    if (!is_nullish(call[i])) std::ranges::move(entries_of(call[i]), std::back_inserter(pairs));
  }
  return record_of(std::move(pairs));
}

constexpr auto kTableMethods = std::to_array<Builtin>({
    {"delete", "v", table_without},
    {"entries", "", [](Call& call) -> Held { return entries_of(*call.self()); }},
    {"get", "v", [](Call& call) { return element_of(call.self(), call[0]); }},
    {"has", "v", has},
    {"hasOwnProperty", "v", has},
    {"keys", "", [](Call& call) -> Held { return keys_of(*call.self()); }},
    {"set", "vv", table_with},
    {"values", "", [](Call& call) -> Held { return values_of(*call.self()); }},
});

constexpr auto kSetMethods = std::to_array<Builtin>({
    {"add", "v", [](Call& call) -> Held { return set_with(call, List{call[0]}); }},
    {"delete", "v",
     [](Call& call) -> Held { return Value(Tag::Set, sifted(members(*call.self()), {call[0]}, false)); }},
    {"difference", "v", [](Call& call) -> Held { return Value(Tag::Set, shared(call, false)); }},
    {"has", "v", has},
    {"intersection", "v", [](Call& call) -> Held { return Value(Tag::Set, shared(call, true)); }},
    {"isDisjointFrom", "v", [](Call& call) -> Held { return shared(call, true).empty(); }},
    {"isSubsetOf", "v", [](Call& call) -> Held { return shared(call, false).empty(); }},
    {"isSupersetOf", "v",
     [](Call& call) -> Held { return sifted(members(call[0]), members(*call.self()), false).empty(); }},
    {"keys", "", set_items},
    {"union", "v", [](Call& call) -> Held { return set_with(call, members(call[0])); }},
    {"values", "", set_items},
});

constexpr auto kFunctions = std::to_array<Builtin>({
    {"Object.assign", "v*", assign},
    {"Object.entries", "v", [](Call& call) -> Held { return entries_of(call[0]); }},
    {"Object.fromEntries", "v", [](Call& call) -> Held { return record_of(pairs_given(call)); }},
    {"Object.hasOwn", "vv", [](Call& call) -> Held { return has_key(call[0], call[1]); }},
    {"Object.keys", "v", [](Call& call) -> Held { return keys_of(call[0]); }},
    {"Object.values", "v", [](Call& call) -> Held { return values_of(call[0]); }},
    {"map", "|v", make_map},
    {"new Map", "|v", make_map},
    {"new Set", "|v", make_set},
    {"set", "|v", make_set},
    {"tuple", "|v", [](Call& call) -> Held { return Value(Tag::Tuple, items_given(call)); }},
});

}  // namespace

std::vector<Family> table_builtins() {
  return {{Receiver::Table, kTableMethods}, {Receiver::Set, kSetMethods}, {Receiver::None, kFunctions}};
}

}  // namespace understudy::expressions
