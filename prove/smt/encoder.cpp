// Encoding Booleans, floats, strings and unknowns.
#include "prove/smt/encoder.hpp"

#include <fmt/core.h>

#include <bit>

#include "bundles/text.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {
namespace {

constexpr unsigned kArgumentWidth = 72;

void add_units(const z3::expr& text, std::u32string& units) {
  if (text.decl().decl_kind() != Z3_OP_SEQ_UNIT) {
    for (unsigned at = 0; at < text.num_args(); ++at) add_units(text.arg(at), units);
    return;
  }
  // A unit that nothing looks at may be any integer.
  int64_t unit = 0;
  const bool is_valid = text.arg(0).is_numeral_i64(unit) && unit >= 0 && unit <= 0x10FFFF;
  units += is_valid ? static_cast<char32_t>(unit) : U'a' + static_cast<uint64_t>(unit) % 26;
}

}  // namespace

z3::expr Encoder::made(Z3_ast ast) {
  z3_.check_error();
  return {z3_, ast};
}

z3::sort Encoder::sort_of(Sort sort) {
  z3::sort integers = z3_.int_sort();
  if (sort == Sort::String) return z3_.seq_sort(integers);
  if (sort == Sort::Bool) return z3_.bool_sort();
  if (sort == Sort::Int || encoding_ == Encoding::Ordinals) return integers;
  return sort == Sort::Float32 ? z3_.fpa_sort(8, 24) : z3_.fpa_sort(11, 53);
}

z3::expr Encoder::literal(const Value& value, const z3::sort& sort) {
  if (sort.is_bool()) return z3_.bool_val(value.boolean());
  if (sort.is_fpa()) {
    if (std::isnan(value.real())) return made(Z3_mk_fpa_nan(z3_, sort));
    const z3::expr image = sort.fpa_ebits() == 8
                               ? z3_.bv_val(std::bit_cast<uint32_t>(static_cast<float>(value.real())), 32)
                               : z3_.bv_val(std::bit_cast<uint64_t>(value.real()), 64);
    return made(Z3_mk_fpa_to_fp_bv(z3_, image, sort));
  }
  if (value.is(Kind::Float)) return ordinal(value.real());
  if (sort.is_seq()) {
    z3::expr_vector units(z3_);
    for (const char32_t unit : code_points(value.string())) units.push_back(z3_.int_val(static_cast<int>(unit)).unit());
    return units.empty() ? z3::empty(sort) : z3::concat(units);
  }
  const std::string digits = value.is(Kind::Int) ? std::to_string(value.integer()) : value.payload().string();
  return made(Z3_mk_numeral(z3_, digits.c_str(), sort));
}

Value Encoder::value_of(Term term, const z3::expr& evaluated) {
  if (evaluated.is_bool()) return evaluated.is_true();
  if (evaluated.is_seq()) {
    std::u32string units;
    add_units(evaluated, units);
    return from_code_points(units);
  }
  if (evaluated.is_fpa()) {
    if (Z3_fpa_is_numeral_nan(z3_, evaluated)) return double{NAN};
    const uint64_t image = made(Z3_mk_fpa_to_ieee_bv(z3_, evaluated)).simplify().get_numeral_uint64();
    return term.is(Sort::Float32) ? std::bit_cast<float>(static_cast<uint32_t>(image)) : std::bit_cast<double>(image);
  }
  if (is_float(term->sort)) {
    const double real = float_at(evaluated.get_numeral_int64());
    return term.is(Sort::Float32) ? static_cast<float>(real) : real;
  }
  const z3::expr number = evaluated.is_bv() ? z3::bv2int(evaluated, range(term).low < 0).simplify() : evaluated;
  return Value::from_digits(Z3_get_numeral_string(z3_, number));
}

z3::expr Encoder::unknown(Term term) {
  const bool as_bits = encoding_ == Encoding::Bits;
  z3::expr_vector arguments(z3_);
  z3::sort_vector sorts(z3_);
  for (const Term operand : term->operands) {
    const bool is_bits = as_bits && operand.is(Sort::Int);
    // An operation is overloaded on its widths; that only forgets that the two are one function.
    const unsigned width = is_bits ? std::max(kArgumentWidth, width_of(range(operand), true)) : 0;
    arguments.push_back(is_bits ? bits(operand, width) : (*this)(operand));
    sorts.push_back(arguments.back().get_sort());
  }
  const z3::sort sort = as_bits && term.is(Sort::Int) ? z3_.bv_sort(width_of(range(term))) : sort_of(term->sort);
  // An operation's range may rest on a promise, so it must not be claimed of a function that other terms share.
  const bool is_ranged = !term->name.empty() || (term.is(Sort::Int) && !term.is(Op::ToInteger));
  const std::string range_text =
      is_ranged && !term.is(Op::At) ? fmt::format(" {} {}", term->range.low, term->range.high) : "";
  std::string name =
      term->name.empty() ? fmt::format("operation {}{}", static_cast<int>(term->op), range_text) : term->name;
  // Z3's sorts do not always tell floats of two widths apart, or floats from integers.
  if (!term.is(Op::Input)) {
    name += fmt::format(" {}", static_cast<int>(term->sort));
    for (const Term operand : term->operands) name += std::to_string(static_cast<int>(operand->sort));
  }
  z3::expr result = z3_.function(name.c_str(), sorts, sort)(arguments);
  unknowns.emplace_back(term, result);
  if (is_float(term->sort) && encoding_ == Encoding::Ordinals) {
    side_conditions.push_back(ordinal_within(result, is_ranged ? term->range : Range{-INFINITY, INFINITY, true}));
    return result;
  }
  if (!is_ranged) return result;
  if (term.is(Sort::Int)) side_conditions.push_back(bounded(result, range(term)));
  if (is_float(term->sort)) {
    const z3::expr is_nan = made(Z3_mk_fpa_is_nan(z3_, result));
    const auto end = [&](long double number) { return literal(static_cast<double>(number), sort); };
    if (!term->range.nan) side_conditions.push_back(!is_nan);
    if (std::isfinite(term->range.low))
      side_conditions.push_back(!made(Z3_mk_fpa_lt(z3_, result, end(term->range.low))));
    if (std::isfinite(term->range.high))
      side_conditions.push_back(!made(Z3_mk_fpa_gt(z3_, result, end(term->range.high))));
  }
  return result;
}

z3::expr Encoder::of_floats(Term term) {
  if (encoding_ == Encoding::Ordinals) return of_ordinals(term);
  const Op op = term->op;
  const bool converts = term[0].is(Sort::Int);
  const bool is_costly = op == Op::Add || op == Op::Multiply || op == Op::Divide || op == Op::Sqrt;
  if (encoding_ != Encoding::Bits && (converts || (is_costly && encoding_ == Encoding::Integers))) return unknown(term);
  const z3::sort sort = sort_of(term->sort);
  const z3::expr nearest = made(Z3_mk_fpa_rne(z3_));
  if (converts) {
    const z3::expr number =
        made(Z3_mk_fpa_to_fp_signed(z3_, nearest, bits(term[0], std::max(8U, width_of(range(term[0]), true))), sort));
    return op == Op::Whole ? z3::ite((*this)(term[1]), literal(-0.0, sort), number) : number;
  }
  const z3::expr a = (*this)(term[0]), b = (*this)(term->operands.back());
  const auto rounded = [&](Z3_ast mode) { return made(Z3_mk_fpa_round_to_integral(z3_, made(mode), a)); };
  switch (op) {
    case Op::Less: return made(Z3_mk_fpa_lt(z3_, a, b));
    case Op::LessEqual: return made(Z3_mk_fpa_leq(z3_, a, b));
    case Op::Equal: return made(Z3_mk_fpa_eq(z3_, a, b));
    case Op::Add: return made(Z3_mk_fpa_add(z3_, nearest, a, b));
    case Op::Multiply: return made(Z3_mk_fpa_mul(z3_, nearest, a, b));
    case Op::Divide: return made(Z3_mk_fpa_div(z3_, nearest, a, b));
    case Op::Sqrt: return made(Z3_mk_fpa_sqrt(z3_, nearest, a));
    case Op::ToFloat: return made(Z3_mk_fpa_to_fp_float(z3_, nearest, a, sort));
    case Op::Negate: return made(Z3_mk_fpa_neg(z3_, a));
    case Op::Abs: return made(Z3_mk_fpa_abs(z3_, a));
    case Op::Floor: return rounded(Z3_mk_fpa_rtn(z3_));
    case Op::Ceiling: return rounded(Z3_mk_fpa_rtp(z3_));
    case Op::Truncate: return rounded(Z3_mk_fpa_rtz(z3_));
    case Op::RoundEven: return rounded(Z3_mk_fpa_rne(z3_));
    case Op::RoundAway: return rounded(Z3_mk_fpa_rna(z3_));
    case Op::IsNan: return made(Z3_mk_fpa_is_nan(z3_, a));
    case Op::IsInfinite: return made(Z3_mk_fpa_is_infinite(z3_, a));
    default: return made(Z3_mk_fpa_is_negative(z3_, a)) && !made(Z3_mk_fpa_is_nan(z3_, a));
  }
}

z3::expr Encoder::as_integer(Term term) {
  if (term.is(Op::Constant)) return literal(term->value, z3_.int_sort());
  return encoding_ == Encoding::Bits ? z3::bv2int((*this)(term), range(term).low < 0) : (*this)(term);
}

z3::expr Encoder::of_strings(Term term) {
  if (term.is(Op::FromUnit)) return as_integer(term[0]).unit();
  const z3::expr text = (*this)(term[0]);
  switch (term->op) {
    case Op::Concat: return z3::concat(text, (*this)(term[1]));
    case Op::Slice: return text.extract(as_integer(term[1]), as_integer(term[2]) - as_integer(term[1]));
    case Op::StartsWith: return z3::prefixof((*this)(term[1]), text);
    case Op::EndsWith: return z3::suffixof((*this)(term[1]), text);
    case Op::Contains: return made(Z3_mk_seq_contains(z3_, text, (*this)(term[1])));
    default: break;
  }
  if (encoding_ == Encoding::Bits || encoding_ == Encoding::Ordinals) return unknown(term);
  if (term.is(Op::IndexOf)) return z3::indexof(text, (*this)(term[1]), (*this)(term[2]));
  if (term.is(Op::Length)) return text.length();
  const z3::expr at = (*this)(term[1]);
  z3::expr unit = z3::ite(at >= 0 && at < text.length(), text.nth(at), z3_.int_val(0));
  if (!term[0].is(Op::Input)) return z3::ite(bounded(unit, term->range), unit, z3_.int_val(0));
  side_conditions.push_back(bounded(unit, term->range));
  return unit;
}

z3::expr Encoder::encode(Term term) {
  const bool is_bits = encoding_ == Encoding::Bits;
  if (term.is(Op::Input) || term.is(Op::Apply)) return unknown(term);
  if (term->op >= Op::Length) return of_strings(term);
  if (is_bits && term.is(Sort::Int)) return lowest_bits(term, width_of(range(term)));
  if (term.is(Op::Constant)) return literal(term->value, sort_of(term->sort));
  switch (term->op) {
    case Op::Not: return !(*this)(term[0]);
    case Op::And: return (*this)(term[0]) && (*this)(term[1]);
    case Op::If: return z3::ite((*this)(term[0]), (*this)(term[1]), (*this)(term[2]));
    case Op::Same:
      if (is_bits && term[0].is(Sort::Int)) return compared_bits(term);
      return made(Z3_mk_eq(z3_, (*this)(term[0]), (*this)(term[1])));
    case Op::Less:
      if (!term[0].is(Sort::Int)) return of_floats(term);
      return is_bits ? compared_bits(term) : (*this)(term[0]) < (*this)(term[1]);
    default: return term.is(Sort::Int) ? of_integers(term) : of_floats(term);
  }
}

z3::expr Encoder::operator()(Term term) {
  if (const auto found = known_.find({term->id, 0}); found != known_.end()) return found->second;
  return known_.emplace(std::pair(term->id, 0), encode(term)).first->second;
}

}  // namespace understudy::smt
