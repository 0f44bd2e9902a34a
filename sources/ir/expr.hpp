// The expressions of the intermediate form. They have no effects and raise nothing, and mean the same whatever language
// they came from. Where one is said to need something, the front end tests for it first.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sources/ir/type.hpp"
#include "sources/syntax.hpp"

namespace understudy::ir {

// Thrown for what cannot be translated exactly. Without a node, it is blamed on the statement.
struct Unsupported {
  Node node;
  std::string what;  // a noun phrase: "a regular expression"
};

[[noreturn]] void unsupported(Node node, std::string what);
// Names the construct by its own text.
[[noreturn]] void unsupported(Node node);

enum class Op : uint8_t {
  Constant,  // `value`
  Variable,  // `variable`
  IsSet,     // whether `variable` has been assigned

  Not,
  And,
  Or,
  If,  // condition, then, otherwise
  // Of any two values. Numbers compare by exact value, so NaN equals nothing and 0.0 equals -0.0; lists and records by
  // their contents; other values of two shapes are unequal.
  Equal,
  Less,  // two numbers by exact value, or two strings by their units
  LessEqual,

  // Two integers give the exact, unbounded integer. Two floats of one width follow IEEE 754, to nearest even.
  Add,
  Subtract,
  Multiply,
  Negate,
  Abs,
  Divide,     // two floats; or two integers, the second not 0, whose exact quotient is rounded to a float64
  Remainder,  // with the dividend's sign: of floats it is C's fmod; of integers it needs a divisor that is not 0

  // Of integers, exactly. Bits are those of an endless two's complement.
  FloorDivide,  // these three need a divisor that is not 0
  FloorModulo,
  TruncateDivide,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,  // these three need a second operand that is not negative
  ShiftRight,
  Power,
  Wrap,  // into the range of the expression's type, modulo 2^bits; unchanged if that is unbounded

  // Of a float, giving a float.
  Sqrt,
  Floor,
  Ceiling,
  Truncate,
  RoundEven,
  RoundHalfUp,  // towards +infinity
  RoundAway,
  // Of a float, giving a Boolean.
  IsNan,
  IsInfinite,
  IsNegative,  // true of -0.0, false of NaN

  ToFloat,    // a number, to the nearest float of the expression's type
  ToInteger,  // a float, towards zero, exactly; it needs a finite one

  // Of strings and of lists. Positions count from 0.
  Length,
  Concat,
  Slice,  // (s, from, to); it needs 0 <= from <= to <= length
  At,     // a list's item, or a string's unit as an integer; it needs 0 <= position < length

  StartsWith,  // (string, part)
  EndsWith,
  Contains,
  IndexOf,   // (string, part, from), or -1; it needs 0 <= from <= length
  FromUnit,  // the string of one unit
  Decimal,   // an integer's digits, after "-" if it is negative

  MakeList,
  Repeat,      // (item, count); it needs count >= 0
  Store,       // (list, position, item): a copy with that item replaced; it needs 0 <= position < length
  MakeRecord,  // the fields of the expression's type, in order
  Field,       // `name`

  Is,      // whether the value has the shape of `tested`
  Narrow,  // the same value; it needs to have a shape of the expression's type
  Truthy,  // of an opaque value

  // The pure function `name`, of which a proof knows only that equal arguments give equal results.
  Apply,

  // Only translations for contracts have these. Keys are scalars, and compare as for Equal.
  Position,      // (list or collection, key): of the first item or the entry that has it, or -1
  WithEntry,     // (collection, entry): it replaces the entry that has its key, or else comes last
  WithoutEntry,  // (collection, key)
  Distinct,      // the Set of a list's items
  Reversed,
  SortedBy,  // (list, a key for each item): rising, and stable
};

// What is known of the list or record in a variable. Values are copied in this form, so changing one in place is
// translated only while no other name can see it.
struct Storage {
  int variable;
  int changes = 0;
  bool shared = false;
};

// That an expression is the very object that a variable held after `changes` changes; without storage, an object that
// something else holds.
struct Identity {
  std::shared_ptr<Storage> storage;
  int changes = 0;
};

struct Expression;

class Expr {
 public:
  Expr() = default;
  explicit Expr(Expression expression);

  explicit operator bool() const { return node_ != nullptr; }
  const Expression* operator->() const { return node_.get(); }
  const Expression& operator*() const { return *node_; }
  const Type& type() const;
  bool is(Sort sort) const { return type().is(sort); }

 private:
  std::shared_ptr<const Expression> node_;
};

struct Expression {
  Op op;
  Type type;
  std::vector<Expr> operands;
  Value value;  // null, a Boolean, an integer of any length, a float or a string
  std::string name;
  int variable = -1;
  Type tested;
  std::vector<Identity> identities;
};

// Works out the type. Throws Unsupported if the operands do not suit the operation.
Expr make(Op op, std::vector<Expr> operands);
// For Wrap, ToFloat, FromUnit, Decimal, MakeRecord and Narrow, which are told their type.
Expr make(Op op, Type type, std::vector<Expr> operands);

Expr constant(Type type, Value value = {});
Expr truth(bool value);
Expr integer(int64_t value);
// A value that is never computed, because control does not get there.
Expr never();
Expr field(const Expr& record, std::string_view name);
Expr has_shape(const Expr& value, Type shape);
// docs/intermediate-form.md lists the names.
Expr apply(std::string name, Type result, std::vector<Expr> operands);
// A copy, as C makes of a struct.
Expr copied(const Expr& value);
// Throws Unsupported if the object has been changed since `value` was read.
void require_current(const Expr& value);
// Notes that something else now holds the object too.
void share(const Expr& value);

inline Expr operator!(const Expr& a) { return make(Op::Not, {a}); }
inline Expr operator-(const Expr& a) { return make(Op::Negate, {a}); }
inline Expr operator&&(const Expr& a, const Expr& b) { return make(Op::And, {a, b}); }
inline Expr operator||(const Expr& a, const Expr& b) { return make(Op::Or, {a, b}); }
inline Expr operator+(const Expr& a, const Expr& b) { return make(Op::Add, {a, b}); }
inline Expr operator-(const Expr& a, const Expr& b) { return make(Op::Subtract, {a, b}); }
inline Expr operator*(const Expr& a, const Expr& b) { return make(Op::Multiply, {a, b}); }
inline Expr operator<(const Expr& a, const Expr& b) { return make(Op::Less, {a, b}); }
inline Expr operator<=(const Expr& a, const Expr& b) { return make(Op::LessEqual, {a, b}); }
inline Expr operator>(const Expr& a, const Expr& b) { return b < a; }
inline Expr operator>=(const Expr& a, const Expr& b) { return b <= a; }
inline Expr equal(const Expr& a, const Expr& b) { return make(Op::Equal, {a, b}); }
inline Expr pick(const Expr& condition, const Expr& a, const Expr& b) { return make(Op::If, {condition, a, b}); }
inline Expr length(const Expr& a) { return make(Op::Length, {a}); }
inline Expr wrap(const Expr& a, Type type) { return make(Op::Wrap, std::move(type), {a}); }

}  // namespace understudy::ir
