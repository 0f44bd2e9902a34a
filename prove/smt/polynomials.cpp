#include "prove/smt/polynomials.hpp"

#include <algorithm>
#include <map>

namespace understudy::smt {
namespace {

constexpr size_t kMaxProducts = 12, kMaxFactors = 3;
constexpr int kMaxVisits = 150;

struct ById {
  bool operator()(const Terms& a, const Terms& b) const {
    const auto id = [](Term term) { return term->id; };
    return std::ranges::lexicographical_compare(a, b, {}, id, id);
  }
};

// The coefficient, modulo 2^64, of each product of factors.
using Polynomial = std::map<Terms, uint64_t, ById>;

class Expander {
 public:
  explicit Expander(long double size) : size_(size) {}

  Polynomial expand(Term term) {
    if (++visits_ > kMaxVisits) is_short = false;
    if (!is_short) return {};
    if (term.is(Op::Constant) && term->value.is(Kind::Int))
      return {{Terms(), static_cast<uint64_t>(term->value.integer())}};
    const bool is_wider = term.is(Op::Wrap) && term->range.high - term->range.low + 1 >= size_;
    if (is_wider || (term.is(Op::Within) && term[0].is(Op::Add))) return expand(term[0]);
    if (!term.is(Op::Add) && !term.is(Op::Multiply)) return {{{term}, 1}};
    const Polynomial a = expand(term[0]), b = expand(term[1]);
    multiplies |= term.is(Op::Multiply) && term[1] != integer(-1);
    Polynomial result = term.is(Op::Add) ? a : Polynomial();
    for (const auto& [factors, coefficient] : b) {
      if (term.is(Op::Add)) result[factors] += coefficient;
      for (const auto& [others, times] : term.is(Op::Add) ? Polynomial() : a) {
        Terms all;
        std::ranges::merge(factors, others, std::back_inserter(all), [](Term x, Term y) { return x->id < y->id; });
        result[all] += coefficient * times;
        is_short &= all.size() <= kMaxFactors;
      }
    }
    is_short &= result.size() <= kMaxProducts;
    return result;
  }

  bool is_short = true, multiplies = false;

 private:
  long double size_;
  int visits_ = 0;
};

}  // namespace

Term expanded_modulo(Term number, const Range& range) {
  const long double size = range.high - range.low + 1;
  const int bits = std::ilogb(size);
  if (bits < 1 || bits > 64 || std::ldexp(1.0L, bits) != size) return number;
  Expander expander(size);
  const Polynomial polynomial = expander.expand(number);
  if (!expander.is_short || !expander.multiplies) return number;
  Term sum = integer(0);
  for (const auto& [factors, coefficient] : polynomial) {
    Term product = integer(1);
    for (const Term factor : factors) product = product * factor;
    sum = sum + product * integer(static_cast<int64_t>(coefficient << (64 - bits)) >> (64 - bits));
  }
  return sum;
}

}  // namespace understudy::smt
