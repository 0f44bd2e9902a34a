// Numbers, texts and tables as Python and Ruby both have them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/ir/idioms.hpp"

namespace understudy::scripting {

using namespace ir;

Expr real(double value);
Expr null();
// What an unknown call returns. Null is a member of its own, except in a contract, where an opaque value may be
// anything.
Type unknown_result(Builder& builder);
Expr number_literal(Node node);
// Nothing unless it is a constant.
std::optional<int64_t> known_integer(const Expr& value);
std::optional<std::string> known_text(const Expr& value);

// Of that sort, and no enum member, symbol or the like.
bool is_plain(const Expr& value, Sort sort);
bool is_plain_number(const Expr& value);
// Whether the type, or one within it, passes.
bool holds(const Type& type, const std::function<bool(const Type&)>& test);
// The value, where it is known not to be null.
Expr without_null(const Expr& value);
// Gives up on an operation for operands of these types.
[[noreturn]] void unsuited(std::string_view operation, const std::vector<Expr>& operands);

Expr to_float(const Expr& number);
Expr negated(const Expr& number);
Expr is_zero(const Expr& number);
// + - * & | ^, or // and % as they floor.
std::optional<Op> operation_named(std::string_view symbol);
// < <= > >= of two numbers or two strings.
Expr ordered(std::string_view symbol, const Expr& a, const Expr& b);
// Notes that a shift or a power is taken not to exhaust memory, unless its second operand is a small constant.
Expr grown(Builder& builder, Op op, const Expr& a, const Expr& b);

Expr concatenated(const Expr& a, const Expr& b);
// `text`, with `fill`, which is one unit, before or after it up to `width`.
Expr padded(Builder& builder, const Expr& text, int64_t width, std::string_view fill, bool before);
// An integer's digits, with zeros after its sign up to `width`.
Expr zero_padded(Builder& builder, const Expr& number, int64_t width);
// What `template % values` gives, for %%, %s, %d and %f with a width and a precision.
using Conversion = std::function<Expr(char letter, const Expr& value, int64_t precision)>;
Expr percent_formatted(Builder& builder, const Expr& pattern, const std::vector<Expr>& values,
                       const Conversion& convert);

// A value that the form has no type for, such as a range, is a record with a name in brackets. It must not be output.
Expr internal(std::string_view what, std::vector<Expr> parts);
bool is_internal(const Expr& value, std::string_view what);
// The value, unless it holds an internal one.
Expr outward(const Expr& value);
Expr part(const Expr& record, size_t position);
std::vector<Expr> parts_of(const Expr& record);

// A dict or hash with constant keys: a record if all are strings or all are symbols, else an internal value.
Expr table(const std::vector<Expr>& keys, const std::vector<Expr>& values);
bool is_table(const Expr& value);
struct Entry {
  Expr key, value;  // the value may be absent
};
std::vector<Entry> entries_of(Builder& builder, const Expr& table);
// In the order written. Unsupported where that is not known.
std::vector<Entry> ordered_entries_of(Builder& builder, const Expr& table);

using Binary = std::function<Expr(const Expr&, const Expr&)>;
using Unary = std::function<Expr(const Expr&)>;
// What `found` makes of the value whose key is the `same` as `key`, else `missing`.
Expr looked_up(Builder& builder, const Expr& table, const Expr& key, const Binary& same, const Unary& found,
               const Yield& missing);
// Equality of two lists or records, whose items are equal if they are one object, even NaN.
Expr same_contents(Builder& builder, const Expr& a, const Expr& b);

}  // namespace understudy::scripting
