// Which operation on terms each one of the intermediate form is, for f4 and for contracts.
#pragma once

#include <map>

#include "prove/smt/term.hpp"
#include "sources/ir/expr.hpp"

namespace understudy {

// Of those on numbers and strings that need no more than that. A subtraction adds, once its operand is negated.
inline smt::Op counterpart(ir::Op op) {
  using enum smt::Op;
  using Op = ir::Op;
  // clang-format off
  static const std::map<Op, smt::Op> all = {
      {Op::Add, Add}, {Op::Subtract, Add}, {Op::Multiply, Multiply}, {Op::Negate, Negate}, {Op::Abs, Abs},
      {Op::Divide, Divide}, {Op::Remainder, Remainder}, {Op::FloorDivide, FloorDivide}, {Op::FloorModulo, FloorModulo},
      {Op::TruncateDivide, TruncateDivide}, {Op::BitAnd, BitAnd}, {Op::BitOr, BitOr}, {Op::BitXor, BitXor},
      {Op::ShiftLeft, ShiftLeft}, {Op::ShiftRight, ShiftRight}, {Op::Sqrt, Sqrt}, {Op::Floor, Floor},
      {Op::Ceiling, Ceiling}, {Op::Truncate, Truncate}, {Op::RoundEven, RoundEven}, {Op::RoundAway, RoundAway},
      {Op::IsNan, IsNan}, {Op::IsInfinite, IsInfinite}, {Op::IsNegative, IsNegative}, {Op::Length, Length},
      {Op::Concat, Concat}, {Op::Slice, Slice}, {Op::At, At}, {Op::StartsWith, StartsWith}, {Op::EndsWith, EndsWith},
      {Op::Contains, Contains}, {Op::IndexOf, IndexOf}, {Op::FromUnit, FromUnit}};
  // clang-format on
  return all.at(op);
}

}  // namespace understudy
