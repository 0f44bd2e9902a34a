// Iteration without a list in between: what Python's generators and Ruby's enumerators do, and the loops built on it.
#pragma once

#include "sources/scripting/values.hpp"

namespace understudy::scripting {

using Visit = std::function<void(const Expr& item)>;
// Builds a loop around what `visit` builds. It may call `visit` more than once, or leave the loop unrolled.
using Walk = std::function<void(const Visit& visit)>;

// Builds the loops of one construct of the source.
class Loops {
 public:
  Loops(Builder& builder, Node where) : builder_(builder), where_(where) {}

  // A list's items, a string's characters or a tuple's parts.
  Walk over(const Expr& sequence) const;
  Walk backwards(const Expr& sequence) const;
  // From `from` up or down to `to`, which is left out. `step` is not 0.
  Walk range(const Expr& from, const Expr& to, const Expr& step) const;
  // What `pair` makes of each item and its number.
  Walk numbered(const Walk& walk, const Expr& first, const Binary& pair) const;
  static Walk mapped(const Walk& walk, const Unary& change);
  Walk filtered(const Walk& walk, const Unary& test) const;

  Expr fold(const Walk& walk, const Expr& start, const Binary& step) const;
  // Starts from the first item.
  Expr reduce(const Walk& walk, const Binary& step, const Yield& empty) const;
  Expr list(const Walk& walk) const;
  Expr count(const Walk& walk) const;
  // The first item, else `missing`.
  Expr first(const Walk& walk, const Yield& missing) const;
  Expr any(const Walk& walk, const Unary& test) const;
  Expr position(const Walk& walk, const Unary& test, const Yield& missing) const;
  // The first item whose key no other's `beats`. Without `key`, an item is its own.
  Expr best(const Walk& walk, const Unary& key, const Binary& beats, const Yield& empty) const;
  // Stably.
  Expr sorted(const Walk& walk, const Binary& precedes) const;

  Expr joined(const Walk& texts, const Expr& separator) const;
  Expr reversed(const Expr& sequence) const;
  // A string or list, `times` times over, or empty.
  Expr repeated(const Expr& sequence, const Expr& times) const;
  // The pieces of `text` between the occurrences of `separator`, which is not empty.
  Walk pieces(const Expr& text, const Expr& separator) const;

  Expr greatest_common_divisor(const Expr& a, const Expr& b) const;

  // A variable that holds `start`.
  Var variable(std::string_view name, const Expr& start) const;

 private:
  Var variable(std::string_view name) const;

  Builder& builder_;
  Node where_;
};

// Builds `with` for each shape that the value may have.
void each_shape(Builder& builder, const Expr& value, const Visit& with);
Expr item_at(const Expr& sequence, const Expr& position);

}  // namespace understudy::scripting
