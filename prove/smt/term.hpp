// Formulas, free of any solver. Equal terms are one object, constants fold, and every number knows a range that holds
// it. Integers are mathematical: how many bits to give them is an encoding's choice.
#pragma once

#include <cmath>
#include <deque>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "bundles/value.hpp"

namespace understudy::smt {

// A Ratio is an exact fraction. It is taken apart by whatever uses it, and never reaches a solver.
enum class Sort : uint8_t { Bool, Int, Float32, Float64, Ratio, String };

// Those that the intermediate form has too mean the same, and need the same. Where that need is not met, or a promise
// is broken, the term has some value or other, so it may be used only under a condition that rules that out.
// clang-format off
enum class Op : uint8_t {
  Constant,
  Input,  // the unknown `name`, or unknown function of the operands
  Apply,  // the function `name`, which evaluation computes and a solver takes for unknown
  Not, And, If,
  Same,  // NaN is NaN, and 0.0 is not -0.0
  Less, LessEqual, Equal,  // the last two only of floats
  Add, Multiply,
  FloorDivide, FloorModulo, TruncateDivide, Remainder, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
  Wrap,    // into its range
  Within,  // its operand, with the promise that this lies in its range
  Whole,   // (integer, whether it is -0.0) as a float, with the promise that the float holds it exactly
  Fraction,  // (numerator, positive denominator)
  ToFloat, ToInteger, Negate, Abs, Divide, Sqrt, Floor, Ceiling, Truncate, RoundEven, RoundAway,
  IsNan, IsInfinite, IsNegative,
  Length, Concat, Slice, At, StartsWith, EndsWith, Contains, IndexOf, FromUnit,
};
// clang-format on

// Both ends are included. It is exact for integers of up to 64 bits, and rounded outwards beyond.
struct Range {
  long double low = -INFINITY, high = INFINITY;
  bool nan = false;

  bool within(const Range& other) const { return low >= other.low && high <= other.high; }
  bool holds(long double number) const { return low <= number && number <= high; }
  bool is_bounded() const { return std::isfinite(low) && std::isfinite(high); }
  bool operator==(const Range&) const = default;
};

Range range_of_bits(int bits, bool is_signed);
Range hull(const Range& a, const Range& b);
Range overlap(const Range& a, const Range& b);
constexpr Range kExactInDouble{-0x1p53L, 0x1p53L};
constexpr Range kLengths{0, 0x1p31L - 1};

struct Node;

class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  bool exists() const { return node_ != nullptr; }
  const Node* operator->() const { return node_; }
  const Node& operator*() const { return *node_; }
  Term operator[](size_t operand) const;
  bool operator==(const Term&) const = default;

  bool is(Op op) const;
  bool is(Sort sort) const;
  bool is_true() const;
  bool is_false() const;

 private:
  const Node* node_ = nullptr;
};

using Terms = std::vector<Term>;

struct Node {
  Op op;
  Sort sort;
  Terms operands;
  Value value;  // a string holds one code point for each unit
  std::string name;
  Range range;
  uint32_t id = 0, height = 0;  // a node's id is greater than its operands'
};

inline Term Term::operator[](size_t operand) const { return node_->operands[operand]; }
inline bool Term::is(Op op) const { return node_->op == op; }
inline bool Term::is(Sort sort) const { return node_->sort == sort; }
inline bool Term::is_true() const { return is(Op::Constant) && is(Sort::Bool) && node_->value.boolean(); }
inline bool Term::is_false() const { return is(Op::Constant) && is(Sort::Bool) && !node_->value.boolean(); }

// A formula, or a number in one, has outgrown what can be worked with.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Owns the terms that its thread makes while it lives.
class Pool {
 public:
  Pool();
  Pool(const Pool&) = delete;
  ~Pool();

  static Term intern(Node node);
  // "name!7".
  static std::string fresh(std::string_view name);

 private:
  Pool* outer_;
  std::deque<Node> nodes_;
  std::unordered_multimap<size_t, const Node*> by_hash_;
  size_t names_ = 0;
};

// Folds constants and works out the range, and rewrites nothing. `range` is for the operations that are told one.
Term raw(Op op, Sort sort, Terms operands, Range range = {}, std::string name = "");
// From the ranges of its operands.
Range range_from(const Node& node, const std::vector<Range>& operands);
// Every term within these, each after its operands.
Terms subterms(const Terms& roots);

Term constant(Sort sort, Value value);
Term truth(bool value);
Term integer(int64_t value);
// An end of a range, which is finite and whole.
Term integer_at(long double value);
Term zero_of(Sort sort);
Term input(std::string name, Sort sort, Range range = {}, Terms arguments = {});
Term apply(std::string name, Sort sort, Terms arguments, Range range = {});

Term operator!(Term a);
Term operator&&(Term a, Term b);
inline Term operator||(Term a, Term b) { return !(!a && !b); }
inline Term implies(Term a, Term b) { return !a || b; }
Term all_of(const Terms& terms);
Term any_of(const Terms& terms);
Term pick(Term condition, Term a, Term b);
Term same(Term a, Term b);
// Whether it is a constant, or chooses among a few.
bool is_choice_of_constants(Term term);

// Of integers.
Term operator+(Term a, Term b);
Term operator*(Term a, Term b);
inline Term operator-(Term a) { return integer(-1) * a; }
inline Term operator-(Term a, Term b) { return a + -b; }
Term operator<(Term a, Term b);
inline Term operator<=(Term a, Term b) { return !(b < a); }
// FloorDivide to ShiftRight.
Term integer_operation(Op op, Term a, Term b);
Term power(Term base, Term exponent);
Term wrap(Term a, Range range);
Term promise(Term a, Range range);
Term lies_in(Term a, Range range);
// The same, but it trusts no promise: a number on a path that is not taken may be anything.
Term is_really_in(Term number, const Range& range);

// Length to FromUnit. `most` is the greatest unit.
Term string_operation(Op op, Terms operands, char32_t most = 0x10FFFF);

}  // namespace understudy::smt
