// Encoding integers: as Z3's own, or as bit-vectors that are just wide enough for their ranges.
#include <algorithm>

#include "prove/smt/compute.hpp"
#include "prove/smt/encoder.hpp"

namespace understudy::smt {
namespace {

constexpr unsigned kMaxWidth = 1100;

z3::expr resized(const z3::expr& number, unsigned width, bool is_signed) {
  const unsigned own = number.get_sort().bv_size();
  if (width <= own) return width == own ? number : number.extract(width - 1, 0);
  return is_signed ? z3::sext(number, width - own) : z3::zext(number, width - own);
}

// Its logarithm, if it is a positive constant that has one; else -1.
int exponent_of(Term term) {
  if (!term.is(Op::Constant) || term->range.low < 1 || term->range.low != term->range.high) return -1;
  const int exponent = std::ilogb(term->range.low);
  return std::ldexp(1.0L, exponent) == term->range.low ? exponent : -1;
}

}  // namespace

z3::expr Encoder::integer_at(long double number) { return literal(whole_value(number), z3_.int_sort()); }

z3::expr Encoder::bounded(const z3::expr& number, const Range& range) {
  z3::expr holds = z3_.bool_val(true);
  const bool is_unsigned = number.is_bv() && range.low >= 0;
  const auto at_most = [&](const z3::expr& a, const z3::expr& b) { return is_unsigned ? z3::ule(a, b) : a <= b; };
  if (std::isfinite(range.low)) holds = at_most(literal(whole_value(range.low), number.get_sort()), number);
  if (std::isfinite(range.high)) holds = holds && at_most(number, literal(whole_value(range.high), number.get_sort()));
  return holds;
}

// On a path that is not taken, an operand may lie outside its range, and nothing is known of the result.
void Encoder::state_of(Term term, const z3::expr& fact) {
  const z3::expr are_in_range = bounded((*this)(term[0]), term[0]->range) && bounded((*this)(term[1]), term[1]->range);
  side_conditions.push_back(z3::implies(are_in_range, fact));
}

// All four come of one quotient and one remainder, of which only linear facts are stated.
z3::expr Encoder::divided_by_unknown(Term term) {
  z3::expr result = unknown(term);
  const z3::expr a = (*this)(term[0]), b = (*this)(term[1]), size = z3::ite(b < 0, -b, b);
  const auto of_both = [&](const char* name) { return z3_.function(name, a.get_sort(), a.get_sort(), a.get_sort()); };
  const z3::expr times = of_both("quotient")(a, size), rest = of_both("remainder")(a, size);
  z3::expr facts = 0 <= rest && rest < size && z3::ite(a < 0, a <= times && times < 0, 0 <= times && times <= a);
  for (const int count : {-2, -1, 0, 1}) {
    const z3::expr left = a - count * size;
    facts = facts && z3::ite(0 <= left && left < size, times == count && rest == left, times != count);
  }
  const bool floors = term.is(Op::FloorDivide) || term.is(Op::FloorModulo);
  const z3::expr is_short = rest != 0 && (floors ? b : a) < 0, steps = z3::ite(is_short, times + 1, times);
  const z3::expr own = term.is(Op::FloorModulo) || term.is(Op::Remainder) ? z3::ite(is_short, rest - size, rest)
                                                                          : z3::ite(b < 0, -steps, steps);
  state_of(term, b == 0 || (facts && result == own));
  return result;
}

z3::expr Encoder::bitwise(Term term) {
  const Range both = hull(term[0]->range, term[1]->range);
  if (!term[1].is(Op::Constant) || !term[1]->range.within({0, 0x1p62L})) {
    z3::expr result = unknown(term);
    if (both.within({0, 1})) {
      const z3::expr sum = (*this)(term[0]) + (*this)(term[1]);
      const z3::expr is_set = term.is(Op::BitAnd) ? sum == 2 : term.is(Op::BitOr) ? sum >= 1 : sum == 1;
      side_conditions.push_back(result == z3::ite(is_set, z3_.int_val(1), z3_.int_val(0)));
    }
    // Integers without a width have no bit-vectors to fall back on, so each operation is tied to a plain `and`.
    for (const int side : {0, 1}) {
      const Term own = term[side], other = term[1 - side];
      if (both.is_bounded()) break;
      if (!term.is(Op::BitAnd)) {
        const Term shared = integer_operation(Op::BitAnd, own, other);
        state_of(term, result == (*this)(own + other - shared * integer(term.is(Op::BitOr) ? 1 : 2)));
        break;
      }
      if (own.is(Op::Add) && own[1] == integer(-1) && own[0].is(Op::Multiply) && own[0][1] == integer(-1))
        state_of(term, result == (*this)(other - integer_operation(Op::BitAnd, own[0][0], other)));
    }
    return result;
  }
  // Each run of ones in a mask is a quotient's remainder.
  const z3::expr a = (*this)(term[0]), b = (*this)(term[1]);
  const int64_t mask = term[1]->value.integer();
  z3::expr shared = z3_.int_val(0);
  for (int from = 0, to = 0; from < 63; from = to + 1) {
    for (to = from; (mask >> to) & 1;) ++to;
    const z3::expr unit = integer_at(std::ldexp(1.0L, from));
    if (to > from) shared = shared + z3::mod(a / unit, integer_at(std::ldexp(1.0L, to - from))) * unit;
  }
  return term.is(Op::BitAnd) ? shared : term.is(Op::BitOr) ? a + b - shared : a + b - 2 * shared;
}

z3::expr Encoder::of_integers(Term term) {
  if (term.is(Op::ToInteger)) return unknown(term);
  if (term->op >= Op::BitAnd && term->op <= Op::BitXor) return bitwise(term);
  if (encoding_ == Encoding::Ordinals && divides_by_unknown(term)) return divided_by_unknown(term);
  z3::expr a = (*this)(term[0]);
  const z3::expr b = (*this)(term->operands.back());
  const bool is_positive = term->operands.back()->range.low >= 0;
  switch (term->op) {
    case Op::Add: return a + b;
    case Op::Multiply: return a * b;
    case Op::Within: return a;
    // Z3's remainder is never negative.
    case Op::FloorDivide: return is_positive ? a / b : z3::ite(b > 0, a / b, (-a) / (-b));
    case Op::FloorModulo: return is_positive ? z3::mod(a, b) : z3::ite(b > 0, z3::mod(a, b), -z3::mod(-a, -b));
    case Op::TruncateDivide: return z3::ite(a >= 0, a / b, -((-a) / b));
    case Op::Remainder: return z3::ite(a >= 0, z3::mod(a, b), -z3::mod(-a, b));
    case Op::Wrap: {
      const long double span = term->range.high - term->range.low + 1;
      const z3::expr low = integer_at(term->range.low), high = integer_at(term->range.high), size = integer_at(span);
      if (term[0]->range.within({term->range.low - span, term->range.high + span})) {
        return z3::ite(a < low, a + size, z3::ite(a > high, a - size, a));
      }
      return term->range.low == 0 ? z3::mod(a, size) : z3::ite(a >= low && a <= high, a, z3::mod(a - low, size) + low);
    }
    default: break;
  }
  z3::expr shifted = a;
  for (int count = 1; count <= term[1]->range.high; ++count) {
    const z3::expr factor = integer_at(std::ldexp(1.0L, count));
    shifted = z3::ite(b == count, term.is(Op::ShiftLeft) ? a * factor : a / factor, shifted);
  }
  return shifted;
}

const Range& Encoder::range(Term term) {
  if (encoding_ != Encoding::Bits || !term.is(Sort::Int) || term->range.is_bounded()) return term->range;
  if (const auto found = ranges_.find(term->id); found != ranges_.end()) return found->second;
  Range narrowed;
  if (term.is(Op::Input) || term.is(Op::Apply)) {
    is_complete = false;
    narrowed = overlap(term->range, range_of_bits(64, true));
    if (narrowed.low > narrowed.high) throw TooLarge("an integer needs too many bits");
  } else {
    std::vector<Range> operands;
    for (const Term operand : term->operands) operands.push_back(range(operand));
    narrowed = term.is(Op::Within) ? operands[0] : range_from(*term, operands);
  }
  return ranges_[term->id] = narrowed;
}

unsigned Encoder::width_of(const Range& range, bool with_sign) {
  const bool is_signed = with_sign || range.low < 0;
  for (unsigned width = 1; width <= kMaxWidth; ++width) {
    const long double limit = std::ldexp(1.0L, static_cast<int>(width) - is_signed);
    if (range.low >= -limit && range.high < limit) return width;
  }
  throw TooLarge("an integer needs too many bits");
}

z3::expr Encoder::bits(Term term, unsigned width) {
  const Range own = range(term);
  const bool is_wider = !own.within({-std::ldexp(1.0L, width - 1), std::ldexp(1.0L, width)}) || width < width_of(own);
  if (!is_wider || term.is(Op::Input) || term.is(Op::Apply) || term->op >= Op::Length) {
    return resized((*this)(term), width, own.low < 0);
  }
  if (const auto found = known_.find({term->id, width}); found != known_.end()) return found->second;
  return known_.emplace(std::pair(term->id, width), lowest_bits(term, width)).first->second;
}

z3::expr Encoder::lowest_bits(Term term, unsigned width) {
  const auto operand = [&](size_t at) { return bits(term[at], width); };
  switch (term->op) {
    case Op::Constant: return literal(term->value, z3_.bv_sort(width));
    case Op::If: return z3::ite((*this)(term[0]), operand(1), operand(2));
    case Op::Add: return operand(0) + operand(1);
    case Op::Multiply: return operand(0) * operand(1);
    case Op::BitAnd: return operand(0) & operand(1);
    case Op::BitOr: return operand(0) | operand(1);
    case Op::BitXor: return operand(0) ^ operand(1);
    case Op::Wrap:
    case Op::Within: return operand(0);
    case Op::ShiftLeft: {
      const unsigned wide = std::max(width, 10U);
      return resized(z3::shl(bits(term[0], wide), bits(term[1], wide)), width, false);
    }
    case Op::ToInteger: {
      const unsigned wide = std::max(8U, width_of(range(term), true));
      return resized(made(Z3_mk_fpa_to_sbv(z3_, made(Z3_mk_fpa_rtz(z3_)), (*this)(term[0]), wide)), width, true);
    }
    default: return resized(divided_bits(term), width, hull(range(term[0]), range(term[1])).low < 0);
  }
}

z3::expr Encoder::divided_bits(Term term) {
  Range both = hull(range(term[0]), range(term[1]));
  const bool is_signed = both.low < 0;
  // The least number over -1 needs a bit more.
  if (range(term[1]).holds(-1) && (term.is(Op::FloorDivide) || term.is(Op::TruncateDivide)))
    both.high = std::max(both.high, -both.low);
  const unsigned width = width_of(both);
  const z3::expr a = bits(term[0], width), b = bits(term[1], width);
  const int exponent = exponent_of(term[1]);
  if (term.is(Op::ShiftRight) || (term.is(Op::FloorDivide) && exponent >= 0)) {
    const z3::expr count = term.is(Op::ShiftRight) ? b : z3_.bv_val(exponent, width);
    return is_signed ? z3::ashr(a, count) : z3::lshr(a, count);
  }
  if (term.is(Op::FloorModulo) && exponent >= 0) return a & (b - 1);
  if (!is_signed) return term.is(Op::FloorDivide) || term.is(Op::TruncateDivide) ? z3::udiv(a, b) : z3::urem(a, b);
  if (term.is(Op::TruncateDivide)) return a / b;
  z3::expr rest = z3::srem(a, b);
  if (term.is(Op::Remainder)) return rest;
  const z3::expr is_over = rest != 0 && (rest < 0) != (b < 0);
  return term.is(Op::FloorModulo) ? z3::ite(is_over, rest + b, rest) : z3::ite(is_over, a / b - 1, a / b);
}

z3::expr Encoder::compared_bits(Term term) {
  const Range both = hull(range(term[0]), range(term[1]));
  const z3::expr a = bits(term[0], width_of(both)), b = bits(term[1], width_of(both));
  return term.is(Op::Same) ? a == b : both.low < 0 ? a < b : z3::ult(a, b);
}

}  // namespace understudy::smt
