// Guesses that relate the loops' variables: equal ones, bounds and equations.
#include <algorithm>

#include "prove/f4/guesser.hpp"
#include "prove/smt/floats.hpp"
#include "prove/symbolic/simulation.hpp"

namespace understudy::f4 {

using namespace symbolic;
using smt::integer;
using smt::Op;
using smt::Sort;
using smt::truth;

namespace {

constexpr size_t kMaxContext = 8, kMaxFactors = 7;
constexpr int64_t kSmallInRows = 1'000'000;

void add_heads(const Lockstep& lockstep, std::set<std::string>& names) {
  for (const Loop* loop : lockstep.loops) {
    for (const Leaf& leaf : loop ? loop->head : Leaves()) names.insert(leaf.term->name);
  }
  for (const Lockstep& inner : lockstep.inner) add_heads(inner, names);
}

}  // namespace

Guesser::Guesser(const Lockstep& lockstep, const Claim& claim) : lockstep_(lockstep) {
  for (const Behaviour& side : claim.sides)
    recursions_.insert(recursions_.end(), side.recursions.begin(), side.recursions.end());
  for (const Assignment& state : lockstep.states) define_recursions(rows_.emplace_back(state), recursions_, state, 200);
  Terms mentioned;
  for (const Loop* loop : lockstep.loops) {
    if (!loop) continue;
    entered_ = entered_ && loop->entered;
    mentioned.push_back(loop->continues);
    for (size_t at = 0; at < loop->head.size(); ++at) {
      state_.push_back({loop->head[at].term, loop->entered, loop->entry[at].term, loop->next[at].term});
      mentioned.insert(mentioned.end(), {loop->entry[at].term, loop->next[at].term});
    }
  }
  find_context(mentioned);
  mentioned.push_back(claim.differs);
  for (const Term term : smt::subterms(mentioned)) {
    const bool divides = (term.is(Op::FloorModulo) || term.is(Op::Remainder)) && term[1].is(Op::Constant);
    if ((divides || term.is(Op::Length)) && std::ranges::count(state_, term[0], &Quantity::term))
      derived_.push_back({term, entered_});
  }
}

Terms Guesser::guess(Effort effort) {
  guess_equal();
  guess_bounds();
  guess_equations(entered_, effort);
  guess_lists();
  if (lockstep_.inner.empty()) guess_from_tests(effort);
  for (const auto& recursion : recursions_) guess_calls(*recursion);
  if (effort > Effort::Linear) guess_counts();
  if (effort > Effort::Linear) guess_growth();
  if (effort > Effort::Linear) guess_cases();
  return found_;
}

void Guesser::find_context(const Terms& mentioned) {
  std::set<std::string> heads;
  add_heads(lockstep_, heads);
  const auto is_fixed = [&](Term term) {
    return term.is(Op::Input) && term->operands.empty() && !heads.contains(term->name);
  };
  for (const Term term : smt::subterms(mentioned)) {
    const bool is_number = term.is(Sort::Int) && (is_fixed(term) || (term.is(Op::Length) && is_fixed(term[0])));
    if (is_number && context_.size() < kMaxContext) context_.push_back({term, truth(true)});
    if (term.is(Op::Constant) && term.is(Sort::Int) && constants_.size() < 12) constants_.push_back(term);
    const long double size = std::max(-term->range.low, term->range.high);
    if (term.is(Sort::Int) && size >= 1 && size <= 0x1p32L) sizes_.insert(size);
  }
  for (const Quantity& each : state_) {
    const bool is_new = !each.start.is(Op::Constant) && !std::ranges::count(context_, each.start, &Quantity::term);
    if (each.start.is(Sort::Int) && is_new && context_.size() < kMaxContext)
      context_.push_back({each.start, each.defined});
  }
}

bool Guesser::is_seen(Term fact) {
  return std::ranges::all_of(rows_, [&](smt::Evaluator& row) { return holds_for_sure(row, fact); });
}

bool Guesser::offer(Term defined, Term fact) {
  const Term candidate = implies(defined, fact);
  if (candidate.is_true() || std::ranges::count(found_, candidate)) return true;
  if (!is_seen(candidate)) return false;
  found_.push_back(candidate);
  return true;
}

void Guesser::guess_equal() {
  for (const Quantity& a : state_) {
    offer(a.defined, same(a.term, a.start));
    if (a.term.is(Sort::Bool)) offer(a.defined, a.term) || offer(a.defined, !a.term);
    if (is_float(a.term->sort)) {
      offer(a.defined, !real_operation(Op::IsNan, a.term));
      offer(a.defined, !real_operation(Op::IsNegative, a.term));
      offer(a.defined, !same(a.term, constant(a.term->sort, -0.0)));
    }
    for (const Quantity& b : state_) {
      // One loop may test before its work, and the other after.
      if (a.term != b.term && a.term->sort == b.term->sort) offer(a.defined && b.defined, same(a.term, b.next));
      if (a.term->id >= b.term->id) continue;
      const Term defined = a.defined && b.defined;
      const auto is_number = [](Term term) { return term.is(Sort::Int) || is_float(term->sort); };
      if (a.term->sort == b.term->sort && offer(defined, same(a.term, b.term))) continue;
      if (is_number(a.term) && is_number(b.term)) offer(defined, real_equal(a.term, b.term));
      if (a.term.is(Sort::Bool) && b.term.is(Sort::Bool)) offer(defined, !same(a.term, b.term));
    }
  }
}

// The strongest bound of a few that holds, and the weaker ones too, in case it is not inductive.
void Guesser::guess_order(const Quantity& state, Term defined, Term a, Term b) {
  offer(defined, a < b);
  if (!offer(defined, a <= b)) offer(defined, a <= b || same(state.term, state.start));
  if (!offer(defined, a <= b + integer(1))) offer(defined, a <= b + integer(1) || same(state.term, state.start));
}

void Guesser::guess_bounds() {
  for (const Quantity& a : state_) {
    if (!a.term.is(Sort::Int)) continue;
    std::vector<Quantity> others = context_;
    others.push_back({integer(0), truth(true)});
    others.push_back({a.start, a.defined});
    for (const Quantity& b : others) {
      guess_order(a, a.defined && b.defined, a.term, b.term);
      guess_order(a, a.defined && b.defined, b.term, a.term);
    }
    for (const Quantity& b : state_) {
      if (b.term.is(Sort::Int)) offer(a.defined && b.defined, a.term <= b.term);
    }
  }
}

std::vector<Row> Guesser::values_of(const Terms& columns, Term where) {
  std::vector<Row> table;
  for (smt::Evaluator& evaluate : rows_) {
    Row row;
    for (const Term column : columns) {
      if (!holds_for_sure(evaluate, where && lies_in(column, {-kSmallInRows, kSmallInRows}))) break;
      row.push_back(evaluate(column).integer());
    }
    if (row.size() == columns.size()) table.push_back(std::move(row));
  }
  return table;
}

// Returns the columns that no equation gives.
Terms Guesser::offer_equations(const Terms& columns, Term where) {
  Terms free = columns;
  for (const Row& equation : equations_of(values_of(columns, where))) {
    Term sum = integer(0), last;
    for (size_t at = 0; at < columns.size(); ++at) {
      if (equation[at] != 0) sum = sum + (last = columns[at]) * integer(equation[at]);
    }
    std::erase(free, last);
    offer(where, same(sum, integer(0)));
    // Where the numbers wrap, so must the equation.
    for (const int bits : {32, 64}) {
      const auto wraps = [&](const Quantity& each) {
        return each.term->range.high - each.term->range.low + 1 == std::ldexp(1.0L, bits);
      };
      if (std::ranges::any_of(state_, wraps)) offer(where, same(wrap(sum, smt::range_of_bits(bits, true)), integer(0)));
    }
  }
  return free;
}

void Guesser::guess_equations(Term where, Effort effort) {
  Terms columns = {integer(1)};
  for (const std::vector<Quantity>* some : {&context_, &state_, &derived_}) {
    for (const Quantity& each : *some) {
      if (each.term.is(Sort::Int) && each.term->range.high != 0x1p62L &&
          values_of({each.term}, where).size() * 3 > rows_.size())
        columns.push_back(each.term);
    }
  }
  columns = offer_equations(columns, where);
  std::erase_if(columns, [&](Term each) { return std::ranges::count(derived_, each, &Quantity::term) > 0; });
  const size_t factors = columns.size();
  if (effort < Effort::Full || factors > kMaxFactors + 1) return;
  for (size_t first = 1; first < factors; ++first) {
    for (size_t second = first; second < factors; ++second) columns.push_back(columns[first] * columns[second]);
  }
  offer_equations(columns, where);
}

void Guesser::guess_from_tests(Effort effort) {
  smt::Substitution at_start = lockstep_.at_start();
  for (const Loop* loop : lockstep_.loops) {
    for (const Leaf& leaf : loop ? loop->head : Leaves())
      offer(loop->entered, at_start(loop->continues) || same(leaf.term, at_start(leaf.term)));
  }
  for (const Quantity& each : state_) {
    for (const Term bound : each.term.is(Sort::Int) ? constants_ : Terms()) {
      offer(each.defined, each.term <= bound);
      if (effort > Effort::Linear) offer(each.defined, each.term < bound);
    }
  }
  const auto& [legacy, replacement] = lockstep_.loops;
  offer(truth(true), lockstep_.keeps_pace());
  if (offer(entered_, lockstep_.keeps_pace()) || effort == Effort::Linear) return;
  for (const Term first : {legacy->continues, !legacy->continues}) {
    for (const Term second : {replacement->continues, !replacement->continues}) {
      if (!offer(entered_, !(first && second))) guess_equations(entered_ && (first && second), Effort::Linear);
    }
  }
}

Terms candidates_for(const Lockstep& lockstep, const Claim& claim, Effort effort) {
  return Guesser(lockstep, claim).guess(effort);
}

}  // namespace understudy::f4
