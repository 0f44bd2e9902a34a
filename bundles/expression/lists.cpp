// The methods of lists, and the functions of Array. None changes its receiver.
#include <algorithm>
#include <numeric>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/tags.hpp"

namespace understudy::expressions {
namespace {

const List& self(const Call& call) { return unwrapped(*call.self()).list(); }

Held item_at(const Call& call, int64_t index) {
  return static_cast<size_t>(index) < self(call).size() ? call.self().part(self(call)[index]) : undefined();
}

int64_t from_either_end(const Call& call, size_t argument, int64_t absent = 0) {
  const int64_t index = call.integer(argument, absent);
  return index < 0 ? index + std::ssize(self(call)) : index;
}

bool passes(Call& call, size_t index) {
  const Value position = index;
  return is_truthy(*call.apply(0, std::array{&self(call)[index], &position, &*call.self()}));
}

// Of the first or last item for which the function gives `truth`; -1 if there is none.
int64_t find_index(Call& call, bool last, bool truth = true) {
  const int64_t size = std::ssize(self(call));
  for (int64_t i = 0; i < size; ++i) {
    const int64_t index = last ? size - 1 - i : i;
    if (passes(call, index) == truth) return index;
  }
  return -1;
}

int64_t index_of(Call& call, bool (*equal)(const Value&, const Value&)) {
  const List& items = self(call);
  for (size_t i = call.position(1, items.size(), 0); i < items.size(); ++i) {
    call.budget().scan(1);
    if (equal(items[i], call[0])) return static_cast<int64_t>(i);
  }
  return -1;
}

Held last_index_of(Call& call) {
  int64_t index = std::min(from_either_end(call, 1, -1), std::ssize(self(call)) - 1);
  while (index >= 0 && !strictly_equal(self(call)[index], call[0])) --index;
  call.budget().scan(self(call).size());
  return std::max<int64_t>(index, -1);
}

List mapped(Call& call, const Value& list, size_t function) {
  const List& items = unwrapped(list).list();
  List results;
  results.reserve(items.size());
  for (const Value& item : items) {
    const Value position = results.size();
    results.push_back(call.produce(function, std::array{&item, &position, &list}));
  }
  return results;
}

void flatten(const Value& value, int64_t depth, List& out) {
  const Value& inner = unwrapped(value);
  if (depth <= 0 || !inner.is(Kind::List)) return out.push_back(value);
  for (const Value& item : inner.list()) flatten(item, depth - 1, out);
}

List flattened(const Value& list, int64_t depth) {
  List out;
  flatten(list, std::max<int64_t>(depth, 0) + 1, out);
  return out;
}

Held filter(Call& call) {
  List kept;
  for (size_t i = 0; i < self(call).size(); ++i) {
    if (passes(call, i)) kept.push_back(self(call)[i]);
  }
  return kept;
}

Held reduce(Call& call, bool backwards) {
  const List& items = self(call);
  const bool seeded = call.count() > 1;
  if (!seeded && items.empty()) fail("an empty list has no first item to start from; give a second argument");
  Value total = seeded ? call.take(1) : (backwards ? items.back() : items.front());
  for (size_t i = seeded ? 0 : 1; i < items.size(); ++i) {
    const size_t index = backwards ? items.size() - 1 - i : i;
    const Value position = index;
    total = call.produce(0, std::array<const Value*, 4>{&total, &items[index], &position, &*call.self()});
  }
  return total;
}

Held sort(Call& call) {
  std::vector<const Value*> order;
  for (const Value& item : self(call)) {
    if (call.count() == 0 && !unwrapped(item).is(Kind::String)) {
      fail("without a function only strings are sorted, not {}; write sort((a, b) => a - b)", described(item));
    }
    order.push_back(&item);
  }
  std::ranges::stable_sort(order, [&](const Value* a, const Value* b) {
    if (call.count() == 0) return std::is_lt(order_of(*a, *b));
    return is_negative(require_number(*call.apply(0, std::array{a, b})));
  });
  List sorted;
  sorted.reserve(order.size());
  for (const Value* item : order) sorted.push_back(*item);
  return sorted;
}

Held reverse(Call& call) { return List(self(call).rbegin(), self(call).rend()); }

Held slice(Call& call) {
  const List& items = self(call);
  const size_t begin = call.position(0, items.size(), 0);
  const size_t end = std::max(call.position(1, items.size(), items.size()), begin);
  return List(items.data() + begin, items.data() + end);
}

Held appended(Call& call, int64_t depth) {
  List items = self(call);
  for (size_t i = 0; i < call.count(); ++i) flatten(call[i], depth, items);
  return items;
}

Held with(Call& call) {
  List items = self(call);
  const auto index = static_cast<size_t>(from_either_end(call, 0));
  if (index >= items.size()) fail_type("a position within the list", call[0]);
  items[index] = call.take(1);
  return items;
}

Held numbered(Call& call, bool with_items) {
  List out;
  for (const Value& item : self(call)) out.push_back(with_items ? Value(List{out.size(), item}) : Value(out.size()));
  return out;
}

Held array_from(Call& call) {
  Held items;
  if (fields_of(call[0]) != nullptr) {
    const Held length = member_of(call.held(0), "length");
    const int64_t count = small_integer(require_number(*length)).value_or(-1);
    if (count < 0) fail_type("a length", *length);
    call.budget().step(count);
    items = List(count, undefined_value());
  } else {
    items = iterated(call.held(0));
  }
  return call.count() == 1 ? std::move(items) : mapped(call, *items, 1);
}

constexpr auto kMethods = std::to_array<Builtin>({
    {"at", "v", [](Call& call) { return item_at(call, from_either_end(call, 0)); }},
    {"concat", "*", [](Call& call) { return appended(call, 1); }},
    {"entries", "", [](Call& call) { return numbered(call, true); }},
    {"every", "f", [](Call& call) -> Held { return find_index(call, false, false) < 0; }},
    {"filter", "f", filter},
    {"find", "f", [](Call& call) { return item_at(call, find_index(call, false)); }},
    {"findIndex", "f", [](Call& call) -> Held { return find_index(call, false); }},
    {"findLast", "f", [](Call& call) { return item_at(call, find_index(call, true)); }},
    {"findLastIndex", "f", [](Call& call) -> Held { return find_index(call, true); }},
    {"flat", "|v", [](Call& call) -> Held { return flattened(*call.self(), call.integer(0, 1)); }},
    {"flatMap", "f", [](Call& call) -> Held { return flattened(mapped(call, *call.self(), 0), 1); }},
    {"includes", "v|v", [](Call& call) -> Held { return index_of(call, same_value) >= 0; }},
    {"indexOf", "v|v", [](Call& call) -> Held { return index_of(call, strictly_equal); }},
    {"join", "|v", [](Call& call) -> Held { return joined_text(self(call), call.has(0) ? call.text(0) : ","); }},
    {"keys", "", [](Call& call) { return numbered(call, false); }},
    {"lastIndexOf", "v|v", last_index_of},
    {"map", "f", [](Call& call) -> Held { return mapped(call, *call.self(), 0); }},
    {"push", "*", [](Call& call) { return appended(call, 0); }},
    {"reduce", "f|v", [](Call& call) { return reduce(call, false); }},
    {"reduceRight", "f|v", [](Call& call) { return reduce(call, true); }},
    {"reverse", "", reverse},
    {"slice", "|vv", slice},
    {"some", "f", [](Call& call) -> Held { return find_index(call, false) >= 0; }},
    {"sort", "|f", sort},
    {"toReversed", "", reverse},
    {"toSorted", "|f", sort},
    {"toString", "", [](Call& call) -> Held { return any_text(*call.self()); }},
    {"values", "", [](Call& call) { return iterated(call.self()); }},
    {"with", "vv", with},
});

constexpr auto kFunctions = std::to_array<Builtin>({
    {"Array.from", "v|f", array_from},
    {"Array.isArray", "v", [](Call& call) -> Held { return unwrapped(call[0]).is(Kind::List); }},
    {"Array.of", "*",
     [](Call& call) -> Held {
       List items;
       while (items.size() < call.count()) items.push_back(call.take(items.size()));
       return items;
     }},
    {"perm", "vv",
     [](Call& call) -> Held {
       const Held a = iterated(call.held(0));
       call.budget().step(a->list().size());
       return same_items(a->list(), iterated(call.held(1))->list());
     }},
});

}  // namespace

std::vector<Family> list_builtins() { return {{Receiver::List, kMethods}, {Receiver::None, kFunctions}}; }

}  // namespace understudy::expressions
