// What Python's operators and conversions do to values.
#pragma once

#include "sources/python/classes.hpp"

namespace understudy::python {

// For one construct of the source, whose file decides between Python 2 and 3.
class Operators {
 public:
  Operators(Builder& builder, Node where) : b_(builder), where_(where), loops_(builder, where) {}

  Expr truthy(const Expr& value) const;
  Expr unary(std::string_view symbol, const Expr& value) const;
  Expr binary(std::string_view symbol, const Expr& a, const Expr& b) const;
  Expr compare(std::string_view symbol, const Expr& a, const Expr& b) const;
  Expr same(const Expr& a, const Expr& b) const;
  Expr contains(const Expr& container, const Expr& item) const;
  Expr item(const Expr& container, const Expr& key) const;
  // The position that `index` names in `sequence`; raises IndexError with `message` if there is none.
  Expr position(const Expr& sequence, const Expr& index, std::string_view message) const;

  // A Boolean as an integer, and the member of an IntEnum or StrEnum as its value. It takes one shape.
  Expr plain(const Expr& value) const;
  // Calls `with` on each shape, made plain.
  Expr on_plain(const Expr& value, const Unary& with) const;
  Expr enum_part(const Expr& member, std::string_view name) const;
  Expr as_float(const Expr& number) const;
  // `rounding` takes a float to a whole one.
  Expr as_integer(const Expr& number, Op rounding) const;
  Expr float_power(const Expr& a, const Expr& b, std::string_view overflow) const;

  // formats.cpp: str(), format(), str.format() and %.
  Expr text(const Expr& value) const;
  Expr formatted(const Expr& value, std::string_view spec) const;
  Expr filled(const Expr& pattern, const std::vector<Expr>& values) const;
  Expr percent(const Expr& pattern, const Expr& values) const;

 private:
  Expr of_integers(std::string_view symbol, const Expr& a, const Expr& b) const;
  Expr of_floats(std::string_view symbol, const Expr& a, const Expr& b) const;
  Expr of_sequences(std::string_view symbol, const Expr& a, const Expr& b) const;
  Expr same_records(const Expr& a, const Expr& b) const;
  Expr identical(const Expr& a, const Expr& b) const;
  void require_index(const Expr& index, std::string_view error) const;
  Expr fixed(const Expr& number, int64_t digits) const;

  Builder& b_;
  Node where_;
  Loops loops_;
};

bool is_tuple(const Expr& value);
Expr tuple(std::vector<Expr> parts);

}  // namespace understudy::python
