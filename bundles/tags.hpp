// What the tags mean: which payloads are valid, and the plain form that a program in another language is sent.
#pragma once

#include <map>
#include <string>

#include "bundles/value.hpp"

namespace understudy {

// The value that an object with this one member stands for. Throws an Error if a known tag has a bad payload, so that
// all other code can rely on a payload's shape.
Value read_tag(Member member);

// The value under any tags that only mark a language's own variant: a tuple's list, a symbol's string. It does not look
// inside lists and records.
const Value& unwrapped(const Value& value);

// The members of a record, of an object, or of a map whose keys are all text; the items of a list, tuple or set.
// Both look through what `unwrapped` does.
std::optional<Record> members_of(const Value& value);
const List* items_of(const Value& value);

// The legacy's class names, with the replacement's.
using ClassNames = std::map<std::string, std::string, std::less<>>;
// As a replacement's class name: the replacement uses plain records instead.
constexpr std::string_view kRecordClass = "record";

enum class Audience { SameLanguage, OtherLanguage, Server };

// `value` as it is sent to a program; docs/values.md has the table.
Value for_audience(const Value& value, Audience audience, const ClassNames& classes);

}  // namespace understudy
