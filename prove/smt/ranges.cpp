// What range a term's value lies in, given those of its operands.
#include <algorithm>
#include <cfloat>

#include "bundles/number.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {
namespace {

constexpr Range kAnyFloat{-INFINITY, INFINITY, true};

Range outwards(Range range) {
  if (std::abs(range.low) >= 0x1p64L) range.low = std::nextafter(range.low, -HUGE_VALL);
  if (std::abs(range.high) >= 0x1p64L) range.high = std::nextafter(range.high, HUGE_VALL);
  return range;
}

long double magnitude(const Range& range) { return std::max(-range.low, range.high); }

Range product(const Range& a, const Range& b) {
  const auto times = [](long double x, long double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] =
      std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

Range of_bits(Op op, const Range& a, const Range& b) {
  if (op == Op::BitAnd && (a.low >= 0 || b.low >= 0)) {
    return {0, std::min(a.low >= 0 ? a.high : HUGE_VALL, b.low >= 0 ? b.high : HUGE_VALL)};
  }
  const Range both = hull(a, b);
  if (!both.is_bounded()) return {both.low >= 0 ? 0 : -HUGE_VALL, HUGE_VALL};
  long double limit = 1;
  while (limit <= both.high || -limit > both.low) limit *= 2;
  return outwards({both.low >= 0 ? 0 : -limit, limit - 1});
}

Range of_quotient(const Range& a, const Range& b) {
  if (b.low < 1) return {a.low >= 0 && b.low >= 0 ? 0 : -magnitude(a), magnitude(a)};
  // One further than need be, so that rounding here cannot matter.
  const auto over = [&](long double end) { return std::ceil(end / b.low * (1 + 0x1p-60L)); };
  return {a.low >= 0 ? 0 : std::max(a.low, -over(-a.low)), a.high <= 0 ? 0 : std::min(a.high, over(a.high))};
}

Range of_integer(const Node& node, const std::vector<Range>& all) {
  const Range a = all.empty() ? Range() : all[0], b = all.size() > 1 ? all[1] : Range();
  switch (node.op) {
    case Op::Add: return outwards({a.low + b.low, a.high + b.high});
    case Op::Multiply: return outwards(product(a, b));
    case Op::FloorDivide:
    case Op::TruncateDivide: return of_quotient(a, b);
    case Op::FloorModulo: return outwards({std::min(b.low + 1, 0.0L), std::max(b.high - 1, 0.0L)});
    case Op::Remainder: {
      const long double most = std::max(magnitude(b) - 1, 0.0L);
      return outwards({std::clamp(a.low, -most, 0.0L), std::clamp(a.high, 0.0L, most)});
    }
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor: return of_bits(node.op, a, b);
    case Op::ShiftLeft: return product(a, {1, b.high > 8000 ? HUGE_VALL : std::ldexp(1.0L, std::max<int>(b.high, 0))});
    case Op::ShiftRight: return of_quotient(a, {std::ldexp(1.0L, static_cast<int>(std::clamp(b.low, 0.0L, 8000.0L)))});
    case Op::ToInteger:
      return {std::trunc(std::clamp<long double>(a.low, -DBL_MAX, DBL_MAX)),
              std::trunc(std::clamp<long double>(a.high, -DBL_MAX, DBL_MAX))};
    default: return node.range;
  }
}

// Leaves room for rounding and for overflow.
Range rounded(Range range, Sort sort, bool nan) {
  const long double most = sort == Sort::Float32 ? FLT_MAX : DBL_MAX;
  const auto up = [&](long double end) {
    if (end == 0 || std::isinf(end)) return end;
    const long double moved = end + std::abs(end) * 0x1p-22L + 0x1p-126L;
    return moved > most ? HUGE_VALL : std::max(moved, -most);
  };
  return {-up(-range.low), up(range.high), nan};
}

Range of_float(const Node& node, const std::vector<Range>& all) {
  const Range a = all.empty() ? Range() : all[0], b = all.size() > 1 ? all[1] : Range();
  const bool nan = a.nan || b.nan;
  switch (node.op) {
    case Op::Input:
    case Op::Apply: return node.range;
    case Op::Whole: return hull(overlap(a, kExactInDouble), {0, 0});
    case Op::ToFloat: return rounded(a, node.sort, a.nan);
    case Op::Negate: return {-a.high, -a.low, a.nan};
    case Op::Abs: return {0, magnitude(a), a.nan};
    case Op::Sqrt: return {0, std::max(a.high, 1.0L), a.nan || a.low < 0};
    case Op::Add:
      if (!a.is_bounded() && !b.is_bounded()) return kAnyFloat;
      return rounded({a.low + b.low, a.high + b.high}, node.sort, nan);
    case Op::Multiply:
      return rounded(product(a, b), node.sort,
                     nan || (!a.is_bounded() && b.holds(0)) || (!b.is_bounded() && a.holds(0)));
    case Op::Divide:
      if (b.holds(0) || !b.is_bounded()) return kAnyFloat;
      return rounded(product(a, {1 / b.high, 1 / b.low}), node.sort, nan);
    default: return {std::floor(a.low), std::ceil(a.high), a.nan};
  }
}

}  // namespace

Range range_of_bits(int bits, bool is_signed) {
  if (bits == 0) return {};
  const long double limit = std::ldexp(1.0L, bits - is_signed);
  return {is_signed ? -limit : 0, limit - 1};
}

Range hull(const Range& a, const Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.nan || b.nan};
}

Range overlap(const Range& a, const Range& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high), a.nan && b.nan};
}

Range range_from(const Node& node, const std::vector<Range>& operands) {
  if (node.sort != Sort::Int && !is_float(node.sort)) return {};
  if (node.op == Op::If) return hull(operands[1], operands[2]);
  if (node.op != Op::Constant) return (node.sort == Sort::Int ? of_integer : of_float)(node, operands);
  if (node.value.is(Kind::Int))
    return {static_cast<long double>(node.value.integer()), static_cast<long double>(node.value.integer())};
  if (node.value.is(Kind::Float))
    return std::isnan(node.value.real()) ? kAnyFloat : Range{node.value.real(), node.value.real()};
  const long double number = std::strtold(node.value.payload().string().c_str(), nullptr);
  return outwards({number, number});
}

}  // namespace understudy::smt
