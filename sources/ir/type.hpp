// The types of the intermediate form. A type is a set of values that holds every value an expression can have.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/value.hpp"

namespace understudy::ir {

enum class Sort : uint8_t { Never, Null, Bool, Int, Float, String, List, Record, Union, Opaque };

// What a string's length and positions count.
enum class Units : uint8_t { CodePoints, Utf16, Bytes };

// How the shim writes a value, where its sort does not say (docs/values.md).
enum class Wire : uint8_t {
  Plain,
  Undefined,   // Null
  Absent,      // Null: a field that the record lacks
  Character,   // Int: a string of one unit
  BigInt,      // Int
  Number,      // Float: an integer where it is a safe one
  Symbol,      // String
  Tuple,       // Record: its fields are "0", "1" and so on
  Sequence,    // Record: likewise, but written as a list
  Symbols,     // Record
  Object,      // Record: an instance of the class `name`
  Typed,       // any: {"$typed": [name, value]}
  Collection,  // Record: a "Set", "Map" or "Record" by `name`, whose one field lists its items or its pairs
};

struct Type {
  Sort sort = Sort::Never;
  Wire wire = Wire::Plain;
  int bits = 0;  // Int: 0 if unbounded. Float: 32 or 64
  bool is_signed = true;
  Units units = Units::CodePoints;
  std::string name;
  std::vector<Type> parts;          // List: the item. Record: the fields. Union: the members
  std::vector<std::string> fields;  // Record
  // A parameter's only values, if it is a literal union or an enum: plain integers, floats, strings or Booleans.
  std::vector<Value> among;

  bool is(Sort wanted) const { return sort == wanted; }
  bool is_number() const { return is(Sort::Int) || is(Sort::Float); }
  const Type& item() const { return parts.front(); }
  std::optional<size_t> field(std::string_view wanted) const;
  Type written_as(Wire how, std::string class_name = "") const;
  bool operator==(const Type&) const = default;
};

Type null_type(Wire wire = Wire::Plain);
Type bool_type();
Type int_type(int bits = 0, bool is_signed = true);
Type float_type(int bits = 64);
Type string_type(Units units);
Type list_type(Type item);
Type record_type(std::vector<std::string> fields, std::vector<Type> types);
Type tuple_type(std::vector<Type> types, Wire wire = Wire::Tuple);
Type collection_type(std::string name, Type entry);
// What an unknown call returns.
Type opaque_type();
// A declared union. Unlike `join`, it holds no more than its members do.
Type one_of(const std::vector<Type>& members);

// Whether the two are one member of a union: the same sort, wire form and name, and for records the same fields.
bool same_shape(const Type& a, const Type& b);
// A type that holds both, without `among`. Integers of two widths give an unbounded one.
Type join(const Type& a, const Type& b);
// One type for each shape that it holds; none for Never.
std::vector<Type> shapes_of(const Type& type);
// Whether it may be a list or a record, which a program can change in place.
bool is_reference(const Type& type);

// "int32", "list of string", "float64 | null".
std::string describe(const Type& type);

}  // namespace understudy::ir
