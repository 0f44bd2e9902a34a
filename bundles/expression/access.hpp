// How an expression sees a value: its truth, its text, its members and its items, all through any tags.
#pragma once

#include <string>
#include <string_view>

#include "bundles/expression/held.hpp"

namespace understudy::expressions {

const Value& undefined_value();
Held undefined();
bool is_nullish(const Value& value);
bool is_truthy(const Value& value);
std::string_view type_of(const Value& value);

// For messages: `the string "a"`, `undefined`.
std::string described(const Value& value);
[[noreturn]] void fail_type(std::string_view wanted, const Value& found);

// These throw an Error for a value of another type.
const std::string& require_text(const Value& value);
const Value& require_number(const Value& value);
// A string or a number, as the key of a record.
std::string key_text(const Value& key);
// A string, number, boolean or time, as a template shows it.
std::string scalar_text(const Value& value);
// What String() gives, which also takes null, undefined and lists.
std::string any_text(const Value& value);
std::string joined_text(const List& items, std::string_view separator);
// Joins a surrogate pair that meets at the seam.
void append_text(std::string& text, std::string_view more);

// Of a record, $symbols, $object or $ref; else nullptr.
const Record* fields_of(const Value& value);
// The [key, value] pairs of a $map; else nullptr.
const List* pairs_of(const Value& value);
// The value under `key` in a $map or among fields; nullptr if there is none.
const Value* look_up(const Value& table, const Value& key);

// `object.name`, `object[key]` and `key in object`.
Held member_of(const Held& object, std::string_view name);
Held element_of(const Held& object, const Value& key);
bool has_key(const Value& object, const Value& key);

// What `[...value]` gives: a list.
Held iterated(const Held& value);
// What Object.keys and Object.entries give.
List keys_of(const Value& value);
List entries_of(const Value& value);
// Of members with one key, the first gives the place and the last the value.
Record without_repeats(Record members);

}  // namespace understudy::expressions
