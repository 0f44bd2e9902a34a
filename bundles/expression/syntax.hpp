// The syntax tree of the expression language, which the evaluator and the prover both walk.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

namespace expressions {
class Pattern;
struct Overloads;
}  // namespace expressions

struct Syntax {
  // With the fields that each uses; `operands` are in brackets.
  enum class Form : uint8_t {
    Literal,        // value; also undefined, NaN and Infinity
    Name,           // name: a free name, or a constant such as "Math.PI"; `\result` is "result"
    Variable,       // name, slot: bound by an Arrow or a quantifier around it
    Template,       // [Literal text and expressions, in order]
    Regex,          // name: the pattern; value: the flags
    Array,          // [items and Spreads]
    Record,         // [Properties and Spreads]
    Property,       // [key, value]; a key that is not computed is a Literal string
    Spread,         // [source]
    Member,         // name, optional [object]
    Index,          // optional [object, key]
    Method,         // name, optional [receiver, arguments...]
    OptionalChain,  // [the last link of a chain that holds `?.`], which is how far that short-circuits
    Call,           // name [arguments...]: "perm", "Math.floor", "new Set", or a function of the user's
    Unary,          // op [operand]
    Binary,         // op [left, right]
    Conditional,    // [condition, then, else]
    Arrow,          // parameters, slot [body]
    Forall,         // name, type, slot [body]
    Exists,         // likewise
  };

  // `==` and `===` are both Equal.
  // clang-format off
  enum class Operator : uint8_t {
    Not, Negate, Plus, BitNot, Typeof,
    Iff, Implies, Coalesce, Or, And,
    Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, In,
    Add, Subtract, Multiply, Divide, Remainder, Power,
    BitOr, BitXor, BitAnd, ShiftLeft, ShiftRight, ShiftRightUnsigned,
  };
  // clang-format on

  // In `(sum, [key, {price}]) => ...`, `price` is at the path [1, "price"] in argument 1.
  struct Parameter {
    std::string name;
    size_t argument = 0;
    List path;
  };

  Form form = Form::Literal;
  Operator op = Operator::Not;
  bool optional = false;      // reached by `?.`
  size_t begin = 0, end = 0;  // byte offsets in the text
  std::string name;
  std::string type;  // as written after `k:`; empty if there is none
  Value value;
  std::vector<Syntax> operands;
  std::vector<Parameter> parameters;

  // Bound variables are numbered from the outermost inwards; an Arrow's parameters take `slot` and those after it.
  size_t slot = 0;
  uint64_t slots_read = 0;  // one bit for each variable that is read within and bound outside
  size_t height = 1;

  // Only in the tree of an Expression.
  const expressions::Overloads* builtin = nullptr;
  std::shared_ptr<const expressions::Pattern> pattern;
};

constexpr size_t kMaxExpressionHeight = 200;
constexpr size_t kMaxBoundVariables = 64;

// Checks the grammar alone: any name, function and method passes. Throws an Error with the column and the cause.
Syntax parse_syntax(std::string_view text);

// "===", "typeof".
std::string_view spelling(Syntax::Operator op);

// Throws an Error that starts with the column of `offset` in `text`.
[[noreturn]] void fail_at(std::string_view text, size_t offset, std::string_view cause);

}  // namespace understudy
