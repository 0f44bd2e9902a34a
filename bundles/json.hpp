// Values to and from tagged JSON. What is written is canonical: compact, on one line, and read to the same values by
// any YAML 1.1 or 1.2 reader.
#pragma once

#include <string>
#include <string_view>

#include "bundles/value.hpp"

namespace understudy {

// In JSON's own levels, of which a tag takes up to three.
constexpr size_t kMaxNesting = 1000;

// Throws an Error that gives the cause and the column, for the caller to add the file and line to.
Value parse_json(std::string_view text);
// The same for the members of an object without its braces: `"op":"split","args":[]`.
Record parse_members(std::string_view text);

std::string to_json(const Value& value);
void write_json(std::string& out, const Value& value);
// Appends `"key":value`, after a comma unless `out` is empty or ends with a brace that opens.
void write_member(std::string& out, std::string_view key, const Value& value);
// For a program that knows no tags: integers of any length are bare numbers.
void write_bare_json(std::string& out, const Value& value);

// The shortest text that reads back exactly, with a dot; or "NaN", "Infinity", "-Infinity".
std::string float_text(double number);

}  // namespace understudy
