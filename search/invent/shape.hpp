// What was seen at one place of an operation's input. Invented values keep to it: to its types, its record keys and its
// fixed widths.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bundles/example.hpp"

namespace understudy {

struct Shape {
  uint64_t slot = 0;        // names the place
  std::string key;          // within its parent: a field, a position, a tag, or "*" for any item
  bool optional = false;    // a field that some record lacked
  List seen;                // a sample, without repeats
  double largest = 0;       // of the numbers, without their signs
  int decimals = 0;         // the most that a number had
  size_t longest = 0;       // of the texts or lists
  bool fixed_text = false;  // every text had one width
  bool fixed_list = false;  // every list had one length
  // The lines of texts that are laid out in columns, one record a line. Empty for any other text.
  std::vector<std::u32string> records;
  std::vector<Shape> parts;

  // An empty shape if there is none.
  const Shape& part(std::string_view wanted) const;
  const Shape& item(size_t index) const;
};

Shape shape_of(const std::vector<const Value*>& values, uint64_t slot);

struct CallShape {
  std::vector<Shape> args;
  size_t fewest_args = 0;
  Shape kwargs;   // of a record
  Shape answers;  // of a record, keyed by who answered
};

// `calls` are of one operation.
CallShape shape_of(const std::vector<const Call*>& calls);

// Of a string, bytes or Python 2's unicode. Each byte is one character.
std::optional<std::u32string> text_in(const Value& value);
Value with_text(const Value& like, std::u32string_view text);

// Of a finite number that a double holds well.
std::optional<double> number_in(const Value& value);
// Rounds it if `like` is an integer, and to the decimals of `like` if that is a decimal.
Value with_number(const Value& like, double number);

// The list or record inside a tuple, set, map or object; else nullptr.
const Value* contents_of(const Value& value);
// Drops repeats from a set, and repeated keys from a map.
Value with_contents(const Value& like, Value contents);
// The shape of `contents_of(value)`.
const Shape& contents_shape(const Value& value, const Shape& shape);

// Calls `visit` on each part of a call's input, outermost first. A tagged container is visited as its contents.
using PartVisitor = std::function<void(Value& part, const Shape& shape)>;
void for_each_part(Value& value, const Shape& shape, const PartVisitor& visit);
void for_each_part(Call& call, const CallShape& shape, const PartVisitor& visit);
// A copy in which the part that is visited as number `index` is `value`.
Call with_part(Call call, const CallShape& shape, size_t index, const Value& value);

}  // namespace understudy
