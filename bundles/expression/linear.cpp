#include "bundles/expression/linear.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/number.hpp"

namespace understudy::expressions {
namespace {

using Form = Syntax::Form;
using enum Syntax::Operator;

// Within these, sums are exact in a Wide, and floating point is out by far less than 1.
constexpr Wide kMaxExact = 0x1p60L;
constexpr Wide kMaxInexact = 0x1p40L;
static_assert(std::numeric_limits<Wide>::digits >= 64);

// The constant, plus each unknown times its factor.
struct Sum {
  std::vector<Wide> factors;
  Wide constant = 0;
  Wide largest = 0;      // of all the numbers met on the way
  bool inexact = false;  // one of them was no integer

  void add(const Sum& other, Wide times) {
    for (size_t i = 0; i < factors.size(); ++i) {
      factors[i] += other.factors[i] * times;
      largest = std::max(largest, std::abs(factors[i]));
    }
    constant += other.constant * times;
    largest = std::max({largest, other.largest * std::max<Wide>(std::abs(times), 1), std::abs(constant)});
    inexact = inexact || other.inexact;
  }

  bool is_trusted(Wide size) const { return std::max(largest, size) <= (inexact ? kMaxInexact : kMaxExact); }
};

class Reader {
 public:
  Reader(const Unknowns& unknowns, Evaluator& evaluator, size_t count)
      : unknowns_(unknowns), evaluator_(evaluator), count_(count) {}

  // Adds `node`, `times` over, to `total`. False if it is not linear.
  bool add(const Syntax& node, Wide times, Sum& total) const {
    Sum term = zero();
    if (!read(node, term)) return false;
    total.add(term, times);
    return true;
  }

  Sum zero() const { return {std::vector<Wide>(count_)}; }

  bool is_unknown(const Syntax& node) const {
    return node.form == Form::Variable && (unknowns_.integer_slots >> node.slot & 1) != 0;
  }

 private:
  bool read(const Syntax& node, Sum& term) const {
    if (!unknowns_.occur_in(node)) {
      const Held held = evaluator_.evaluate(node);
      evaluator_.set_place(&node);
      const Value& number = require_number(*held);
      const std::optional<int64_t> whole = small_integer(number);
      term.constant = whole ? static_cast<Wide>(*whole) : to_double(number);
      term.inexact = !is_integer(number);
      term.largest = std::abs(term.constant);
      return std::isfinite(term.constant);
    }
    if (is_unknown(node)) {
      term.factors.at(node.slot - unknowns_.first) = 1;
      return true;
    }
    if (node.form == Form::Unary) return node.op == Negate && add(node.operands[0], -1, term);
    if (node.form != Form::Binary) return false;
    if (node.op == Add || node.op == Subtract) {
      return add(node.operands[0], 1, term) && add(node.operands[1], node.op == Add ? 1 : -1, term);
    }
    const size_t fixed = unknowns_.occur_in(node.operands[0]) ? 1 : 0;
    Sum factor = zero();
    if (node.op != Multiply || unknowns_.occur_in(node.operands[fixed]) || !read(node.operands[fixed], factor)) {
      return false;
    }
    term.inexact = factor.inexact;
    return factor.constant == std::trunc(factor.constant) && add(node.operands[1 - fixed], factor.constant, term);
  }

  const Unknowns& unknowns_;
  Evaluator& evaluator_;
  size_t count_;
};

void narrow_to_at_most_zero(const Sum& sum, bool strictly, std::vector<Interval>& intervals) {
  const Wide slack = sum.inexact ? 1 : (strictly ? -1 : 0);
  for (size_t i = 0; i < intervals.size(); ++i) {
    const Wide factor = sum.factors[i];
    if (factor == 0) continue;
    Wide room = slack - sum.constant;
    Wide size = std::abs(room);
    for (size_t other = 0; other < intervals.size(); ++other) {
      if (other == i || sum.factors[other] == 0) continue;
      const Wide least = sum.factors[other] * (sum.factors[other] > 0 ? intervals[other].low : intervals[other].high);
      room -= least;
      size += std::abs(least);
    }
    if (!sum.is_trusted(size)) continue;
    if (factor > 0) intervals[i].high = std::min(intervals[i].high, std::floor(room / factor));
    if (factor < 0) intervals[i].low = std::max(intervals[i].low, std::ceil(room / factor));
  }
}

bool is_square(const Syntax& node, const Reader& reader) {
  return node.form == Form::Binary && node.op == Multiply && reader.is_unknown(node.operands[0]) &&
         reader.is_unknown(node.operands[1]) && node.operands[0].slot == node.operands[1].slot;
}

}  // namespace

void narrow_by_comparison(const Syntax& comparison, bool truth, const Unknowns& unknowns, Evaluator& evaluator,
                          std::vector<Interval>& intervals) {
  const Reader reader(unknowns, evaluator, intervals.size());
  const auto narrow = [&](const Syntax& lesser, const Syntax& greater, bool strictly) {
    Sum sum = reader.zero();
    if (is_square(lesser, reader) && !unknowns.occur_in(greater)) {
      if (!reader.add(greater, 1, sum) || !sum.is_trusted(0)) return;
      const Wide root = std::ceil(std::sqrt(std::max<Wide>(sum.constant, 0)));
      Interval& interval = intervals.at(lesser.operands[0].slot - unknowns.first);
      interval = {std::max(interval.low, -root), std::min(interval.high, root)};
    } else if (reader.add(lesser, 1, sum) && reader.add(greater, -1, sum)) {
      narrow_to_at_most_zero(sum, strictly, intervals);
    }
  };
  const Syntax& left = comparison.operands[0];
  const Syntax& right = comparison.operands[1];
  const Syntax::Operator op = comparison.op;
  if (op == (truth ? Equal : NotEqual)) {
    narrow(left, right, false);
    narrow(right, left, false);
  } else if (op == Less || op == LessOrEqual || op == Greater || op == GreaterOrEqual) {
    const bool left_is_less = (op == Less || op == LessOrEqual) == truth;
    narrow(left_is_less ? left : right, left_is_less ? right : left, (op == Less || op == Greater) == truth);
  }
}

}  // namespace understudy::expressions
