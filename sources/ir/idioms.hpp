// What several languages do alike, spelled out once in the primitives.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sources/ir/builder.hpp"

namespace understudy::ir {

// Whether an integer is in the range of an integer type.
Expr fits(const Expr& number, const Type& type);
Expr is_finite(const Expr& number);
// The first unless the second is less, or greater: so NaN and the zeros go by position.
Expr lesser(const Expr& a, const Expr& b);
Expr greater(const Expr& a, const Expr& b);
// Of two floats: NaN if either is, and -0.0 is less than 0.0.
Expr float_minimum(const Expr& a, const Expr& b);
Expr float_maximum(const Expr& a, const Expr& b);
// The nearest whole float, halves towards +infinity, with the sign of the operand.
Expr round_half_up(const Expr& number);

Expr is_within(const Expr& position, const Expr& sequence);
// A negative position counts from the end.
Expr from_either_end(const Expr& position, const Expr& sequence);
// As Python and JavaScript slice: either end may be negative or too far, or missing.
Expr clamped_slice(const Expr& sequence, const Expr& from, const Expr& to);
// The string of the one unit there.
Expr character_at(const Expr& text, const Expr& position);
Expr appended(const Expr& list, const Expr& item);
// A copy with the field replaced, or added.
Expr with_field(const Expr& record, std::string_view name, const Expr& value);
// The field that the string `key` names, else `missing`.
Expr lookup(Builder& builder, const Expr& record, const Expr& key, const Yield& missing);

// Where `break` and `continue` go.
struct Exits {
  Label end, next;
};
using Pass = std::function<void(Exits)>;

// while, for and do: `test` and `step` may be empty.
void while_loop(Builder& builder, const Yield& test, const Pass& pass, const Body& step = {});
void do_while_loop(Builder& builder, const Pass& pass, const Yield& test);
// From `from` up to but not including `to`, which is computed once; downwards if `step` is negative.
void count_loop(Builder& builder, Node where, const Expr& from, const Expr& to, int64_t step,
                const std::function<void(const Expr& number, Exits)>& pass);
// Over a list's items, or a string's units as strings. The list may not change meanwhile.
void each_item(Builder& builder, Node where, const Expr& sequence,
               const std::function<void(const Expr& item, const Expr& position, Exits)>& pass);
// After any other loop over a list that was read before it.
void require_unchanged(Builder& builder, Node where, const Expr& sequence);

using PerItem = std::function<Expr(const Expr& item, const Expr& position)>;
using Fold = std::function<Expr(const Expr& so_far, const Expr& item, const Expr& position)>;
Expr folded(Builder& builder, Node where, const Expr& sequence, const Expr& start, const Fold& step);
Expr mapped(Builder& builder, Node where, const Expr& sequence, const PerItem& change);
Expr filtered(Builder& builder, Node where, const Expr& sequence, const PerItem& test);
// The position of the first item that passes, or -1.
Expr first_position(Builder& builder, Node where, const Expr& sequence, const PerItem& test);

struct Case {
  Yield matches;  // empty for the default
  std::function<void(Label end)> body;
};
// A switch whose cases fall through. The tests run in order until one passes.
void fall_through(Builder& builder, const std::vector<Case>& cases);

}  // namespace understudy::ir
