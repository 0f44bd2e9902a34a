#include "prove/smt/aiming.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {
namespace {

constexpr size_t kMaxCombined = 128;
constexpr int kMaxVisits = 300, kShiftHeight = 5, kWordBits = 64;

// Constant terms serve as integers of any size.
bool is_zero(Term number) { return number == integer(0); }
Term quotient(Term a, Term b) { return integer_operation(Op::FloorDivide, a, b); }
Term modulo(Term a, Term b) { return integer_operation(Op::FloorModulo, a, b); }

// The numbers that leave `residue`; with a modulus of 0, that one alone.
struct Class {
  Term residue, modulus;
};

// Those that `factor` multiplies into the class.
std::optional<Class> divided(const Class& wanted, Term factor) {
  Term divisor = factor, other = wanted.modulus, inverse = integer(1), next = integer(0);
  while (!is_zero(other)) {
    const Term times = quotient(divisor, other);
    divisor = std::exchange(other, divisor - times * other);
    inverse = std::exchange(next, inverse - times * next);
  }
  if (is_zero(divisor) || !is_zero(modulo(wanted.residue, divisor))) return std::nullopt;
  return Class{quotient(wanted.residue, divisor) * inverse, quotient(wanted.modulus, divisor)};
}

std::optional<Class> shared(const Class& a, const Class& b) {
  const std::optional<Class> steps = divided({b.residue - a.residue, b.modulus}, a.modulus);
  return steps ? std::optional(Class{a.residue + a.modulus * steps->residue, a.modulus * steps->modulus}) : steps;
}

bool is_slow(Term term) {
  const bool is_arithmetic = term.is(Op::Add) || term.is(Op::Multiply) || term.is(Op::Divide) || term.is(Op::Sqrt);
  return (is_float(term->sort) && is_arithmetic) || term.is(Op::FloorModulo) || term.is(Op::Remainder) ||
         term.is(Op::Wrap) || (term.is(Op::Multiply) && !term[1].is(Op::Constant));
}

bool rounds(Term term) { return term.is(Op::ToInteger) || (term->op >= Op::Floor && term->op <= Op::RoundAway); }

// Its value where `source` is `value`. It does not exist if it depends on anything else, or is too high.
Term value_given(Term term, Term source, Term value, int height) {
  if (term == source) return value;
  if (term.is(Op::Constant)) return term;
  if (height == 0 || term.is(Op::Input)) return {};
  Terms operands;
  for (const Term operand : term->operands) {
    if (!operands.emplace_back(value_given(operand, source, value, height - 1)).exists()) return {};
  }
  return term.is(Op::Within) ? operands[0] : raw(term->op, term->sort, operands, term->range, term->name);
}

// Undoes a hash's `x ^ (x >> n)`, and the like. Each round gets at least one more bit of x right.
Term unshifted(Term mixed, Term source, Term shifted) {
  while (source.is(Op::Wrap) || source.is(Op::Within)) source = source[0];
  Term guess = mixed, before;
  for (int round = 0; round < kWordBits && guess != before; ++round) {
    const Term other = shifted.is(Op::Constant) ? Term() : value_given(shifted, source, guess, kShiftHeight);
    if (!other.exists()) return {};
    before = std::exchange(guess, integer_operation(Op::BitXor, mixed, other));
  }
  return guess;
}

class Aimer {
 public:
  Aimer(const Assignment& start, std::vector<Assignment>& found) : at_(start), found_(found) {}

  void aim(Term term) try {
    if (term.is(Op::Wrap)) {
      for (const long double end : {term->range.low, term->range.high}) equate(term, integer_at(end), false);
      return;
    }
    if (rounds(term)) return bisect(same(term, constant(term->sort, at_(term))));
    bisect(real_less(term[0], term[1]));
    bisect(real_less(term[1], term[0]));
    for (const int side : {0, 1}) {
      if (!term[0].is(Sort::Int)) return;
      const Term other = value(term[1 - side]);
      equate(term[side], other, term.is(Op::Same));
      if (term.is(Op::Less)) equate(term[side], other + integer(side == 0 ? -1 : 1), false);
    }
  } catch (const TooLarge&) {
    return;
  }

 private:
  Term value(Term term) { return constant(Sort::Int, at_(term)); }

  void offer(Term input, Value value) { found_.emplace_back(at_.assignment())[at_.key_of(input)] = std::move(value); }

  void offer_members(Term input, const Class& all) {
    const Term origin = integer_at(std::clamp(0.0L, input->range.low, input->range.high));
    const Term near = is_zero(all.modulus) ? all.residue : origin + modulo(all.residue - origin, all.modulus);
    for (const Term each : {near, near - all.modulus}) {
      if (each->range.within(input->range)) offer(input, each->value);
    }
  }

  // With `combines`, it is also met together with the equations before it.
  void equate(Term term, Term wanted, bool combines) {
    visits_ = 0;
    invert(term, {wanted, integer(0)}, [&](Term input, const Class& own) {
      offer_members(input, own);
      if (!combines || is_zero(own.modulus)) return;
      std::vector<Class>& known = classes_[input->id];
      for (size_t at = 0, count = known.size(); at < count && known.size() < kMaxCombined; ++at) {
        if (const std::optional<Class> both = shared(known[at], own)) offer_members(input, known.emplace_back(*both));
      }
      known.push_back(own);
    });
  }

  // Each other operand is held at its present value.
  void invert(Term term, const Class& wanted, const std::function<void(Term, const Class&)>& reach) {
    if (term.is(Op::Constant) || ++visits_ > kMaxVisits) return;
    const auto& [residue, modulus] = wanted;
    switch (term->op) {
      case Op::Input: return reach(term, wanted);
      case Op::Within: return invert(term[0], wanted, reach);
      case Op::If: return invert(term[1], wanted, reach), invert(term[2], wanted, reach);
      case Op::FloorDivide:
      case Op::TruncateDivide: return invert(term[0], {residue * value(term[1]), modulus * value(term[1])}, reach);
      case Op::Wrap:
      case Op::FloorModulo:
      case Op::Remainder: {
        const Term own = term.is(Op::Wrap) ? integer_at(term->range.high - term->range.low + 1) : value(term[1]);
        return invert(term[0], {residue, !is_zero(modulus) && is_zero(modulo(own, modulus)) ? modulus : own}, reach);
      }
      default: break;
    }
    if (!term.is(Op::Add) && !term.is(Op::Multiply) && !term.is(Op::BitXor)) return;
    for (int side = 0; side < 2 && term.is(Op::BitXor); ++side) {
      if (const Term own = unshifted(residue, term[side], term[1 - side]); own.exists())
        return invert(term[side], {own, modulus}, reach);
    }
    for (const int side : {0, 1}) {
      const Term other = value(term[1 - side]);
      const std::optional<Class> own =
          term.is(Op::Multiply)
              ? divided(wanted, other)
              : Class{term.is(Op::Add) ? residue - other : integer_operation(Op::BitXor, residue, other), modulus};
      if (own) invert(term[side], *own, reach);
    }
  }

  void bisect(Term condition) {
    const bool held = at_.holds(condition);
    for (const Term input : subterms({condition})) {
      if (!input.is(Op::Input) || !(input.is(Sort::Int) || is_float(input->sort))) continue;
      const Value own = at_(input);
      if (!own.is(Kind::Int) && !own.is(Kind::Float)) continue;
      const auto at_place = [&](int64_t place) {
        return input.is(Sort::Int)       ? Value(place)
               : input.is(Sort::Float32) ? Value(static_cast<float>(float_at(place)))
                                         : Value(float_at(place));
      };
      Evaluator moved(at_.assignment());
      const auto is_beyond = [&](int64_t place) {
        moved.update({{at_.key_of(input), at_place(place)}});
        return moved.holds(condition) != held;
      };
      for (const long double end : {std::max(input->range.low, -0x1p62L), std::min(input->range.high, 0x1p62L)}) {
        int64_t near = own.is(Kind::Int) ? own.integer() : ordinal_of(own.real());
        int64_t far = own.is(Kind::Int) ? static_cast<int64_t>(end) : ordinal_of(static_cast<double>(end));
        if (!is_beyond(far)) continue;
        for (int64_t middle = 0; (middle = std::midpoint(near, far)) != near;)
          (is_beyond(middle) ? far : near) = middle;
        offer(input, at_place(near));
        offer(input, at_place(far));
      }
    }
  }

  Evaluator at_;
  std::vector<Assignment>& found_;
  std::map<uint32_t, std::vector<Class>> classes_;  // by input
  int visits_ = 0;
};

}  // namespace

std::vector<Assignment> aimed_at_borders(const Terms& roots, const std::vector<Assignment>& starts, Deadline deadline) {
  std::set<uint32_t> slow;
  Terms targets;
  for (const Term term : subterms(roots)) {
    if (!is_slow(term) && std::ranges::none_of(term->operands, [&](Term each) { return slow.contains(each->id); }))
      continue;
    slow.insert(term->id);
    const bool compares = term->op >= Op::Same && term->op <= Op::Equal;
    if (term.is(Op::Wrap) || rounds(term) || (compares && (term[0].is(Sort::Int) || is_float(term[0]->sort))))
      targets.push_back(term);
  }
  std::vector<Assignment> found;
  for (const Assignment& start : starts) {
    Aimer aimer(start, found);
    for (const Term target : targets) {
      if (std::chrono::steady_clock::now() < deadline) aimer.aim(target);
    }
  }
  return found;
}

}  // namespace understudy::smt
