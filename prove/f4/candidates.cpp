#include "prove/f4/candidates.hpp"

#include <algorithm>
#include <set>

#include "prove/f4/equations.hpp"
#include "prove/smt/floats.hpp"
#include "prove/symbolic/simulation.hpp"

namespace understudy::f4 {

using namespace symbolic;
using smt::integer;
using smt::Op;
using smt::Sort;
using smt::truth;

namespace {

constexpr size_t kMaxContext = 8, kMaxFactors = 7, kMaxTests = 20;
constexpr int kMaxRates = 4;
constexpr int64_t kSmallInRows = 1'000'000;

// A term, and the condition on which it means anything.
struct Quantity {
  Term term, defined;
  Term start, next;  // if it is part of the state
};

void add_heads(const Lockstep& lockstep, std::set<std::string>& names) {
  for (const Loop* loop : lockstep.loops) {
    for (const Leaf& leaf : loop ? loop->head : Leaves()) names.insert(leaf.term->name);
  }
  for (const Lockstep& inner : lockstep.inner) add_heads(inner, names);
}

Term same_items(const Leaf& a, const Leaf& b) {
  const Term at = any_position(0);
  const Leaves first = a.items(at), second = b.items(at);
  if (first.size() != second.size()) return truth(false);
  Terms all;
  for (size_t part = 0; part < first.size(); ++part) {
    all.push_back(first[part].term->sort == second[part].term->sort ? same(first[part].term, second[part].term)
                                                                    : truth(false));
  }
  return all_of(all);
}

class Guesser {
 public:
  Guesser(const Lockstep& lockstep, const Claim& claim) : lockstep_(lockstep) {
    for (const Behaviour& side : claim.sides)
      recursions_.insert(recursions_.end(), side.recursions.begin(), side.recursions.end());
    for (const Assignment& state : lockstep.states)
      define_recursions(rows_.emplace_back(state), recursions_, state, 200);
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

  Terms guess(Effort effort) {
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

 private:
  void find_context(const Terms& mentioned) {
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

  bool is_seen(Term fact) {
    return std::ranges::all_of(rows_, [&](smt::Evaluator& row) { return holds_for_sure(row, fact); });
  }

  bool offer(Term defined, Term fact) {
    const Term candidate = implies(defined, fact);
    if (candidate.is_true() || std::ranges::count(found_, candidate)) return true;
    if (!is_seen(candidate)) return false;
    found_.push_back(candidate);
    return true;
  }

  void guess_equal() {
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
  void guess_order(const Quantity& state, Term defined, Term a, Term b) {
    offer(defined, a < b);
    if (!offer(defined, a <= b)) offer(defined, a <= b || same(state.term, state.start));
    if (!offer(defined, a <= b + integer(1))) offer(defined, a <= b + integer(1) || same(state.term, state.start));
  }

  void guess_bounds() {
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

  std::vector<Row> values_of(const Terms& columns, Term where) {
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
  Terms offer_equations(const Terms& columns, Term where) {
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
        if (std::ranges::any_of(state_, wraps))
          offer(where, same(wrap(sum, smt::range_of_bits(bits, true)), integer(0)));
      }
    }
    return free;
  }

  void guess_equations(Term where, Effort effort) {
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

  void guess_lists() {
    const auto& [legacy, replacement] = lockstep_.loops;
    const Term at = any_position(0);
    for (const Leaf& a : (legacy && replacement) ? legacy->head : Leaves()) {
      for (const Leaf& b : replacement->head) {
        if (a.items && b.items) offer(entered_ && (at < a.term && at < b.term), same_items(a, b));
      }
    }
    for (const Loop* loop : lockstep_.loops) {
      for (size_t list = 0; loop && list < loop->head.size(); ++list) {
        for (size_t index = 0; loop->head[list].items && index < loop->head.size(); ++index) {
          const Leaf& own = loop->head[index];
          if (own.term.is(Sort::Int) && (index == list || !own.items)) guess_items(*loop, list, index);
        }
      }
    }
  }

  // Each pass writes the item at `index`, which counts the passes. Those to come are as they were, and each of those
  // before is what its pass made.
  void guess_items(const Loop& loop, size_t list, size_t index) {
    const Term at = any_position(0), now = loop.head[index].term, first = loop.entry[index].term;
    const Leaf& start = loop.entry[list];
    if (index != list && start.term == integer(0)) return;
    if (index != list) offer(loop.entered && (now <= at && at < start.term), same_items(loop.head[list], start));
    smt::Substitution in_that_pass = lockstep_.at_start();
    for (const Quantity& each : state_) {
      if (each.term.is(Sort::Int) && is_seen(implies(loop.entered, same(each.term - each.start, now - first))))
        in_that_pass.bind(each.term, each.start + (at - first));
    }
    Leaves made = loop.next[list].items(now);
    if (std::ranges::any_of(made, [](const Leaf& part) { return part.items != nullptr; })) return;
    for (Leaf& part : made) part.term = in_that_pass(part.term);
    offer(loop.entered && (first <= at && at < now), same_items(loop.head[list], {now, [&](Term) { return made; }}));
  }

  void guess_from_tests(Effort effort) {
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

  // A count of multiples has not yet taken in the number that is about to be tested.
  void guess_counts() {
    for (const Quantity& each : derived_) {
      if (!each.term.is(Op::FloorModulo) && !each.term.is(Op::Remainder)) continue;
      Terms columns = {integer(1), integer_operation(Op::FloorDivide, each.term[0] - integer(1), each.term[1])};
      for (const Quantity& other : state_) {
        if (other.term.is(Sort::Int) && other.term->range.high != 0x1p62L) columns.push_back(other.term);
      }
      offer_equations(columns, entered_);
    }
  }

  // A sum of fixed width cannot overflow while each pass adds no more than some small number holds.
  void guess_growth() {
    for (const Quantity& sum : state_) {
      if (!sum.term.is(Sort::Int) || !sum.term->range.is_bounded()) continue;
      for (const Quantity& count : state_) {
        if (!count.term.is(Sort::Int) || count.term == sum.term || !count.start.is(Op::Constant)) continue;
        int offered = 0;
        for (auto size = sizes_.begin(); size != sizes_.end() && offered < kMaxRates; ++size) {
          const Term most = (count.term - count.start) * smt::integer_at(*size);
          offered += offer(sum.defined && count.defined, sum.term - sum.start <= most && sum.start - sum.term <= most);
        }
      }
    }
  }

  // Conditions on the state, which hold in some states and not in others.
  Terms tests() {
    Terms all;
    for (const Loop* loop : lockstep_.loops) {
      if (!loop) continue;
      all.push_back(loop->continues);
      const Terms outer = smt::subterms({loop->entered});
      for (const Term term : smt::subterms({loop->continues})) {
        if (term.is(Op::Less) && term[0].is(Sort::Int) && !std::ranges::count(outer, term)) all.push_back(term);
      }
    }
    for (const Quantity& a : state_) all.push_back(same(a.term, a.start));
    const size_t single = all.size();
    for (const Quantity& a : state_) {
      for (const Quantity& b : state_) {
        if (a.term->id >= b.term->id || a.term->sort != b.term->sort) continue;
        // Two that start apart by a constant may stay so.
        const bool is_offset = a.term.is(Sort::Int) && (a.start - b.start).is(Op::Constant);
        const Term apart = is_offset ? same(a.term - a.start, b.term - b.start) : Term();
        if (is_offset && a.start != b.start) all.push_back(apart);
        all.push_back(same(a.term, b.term));
      }
    }
    // Two that are seldom equal are so by chance.
    std::map<uint32_t, size_t> held;
    for (const Term test : all) held[test->id] = std::ranges::count_if(rows_, [&](auto& row) { return holds_for_sure(row, test); });
    std::stable_sort(all.begin() + single, all.end(), [&](Term a, Term b) { return held[a->id] > held[b->id]; });
    return all;
  }

  // What holds only until a loop has left early, or once a flag is set: any two tests that never fail together.
  void guess_cases() {
    std::vector<std::pair<Term, std::vector<bool>>> table;
    for (const Term test : tests()) {
      std::vector<bool> held;
      for (smt::Evaluator& row : rows_) {
        if (holds_for_sure(row, entered_)) held.push_back(holds_for_sure(row, test));
      }
      const bool varies = std::ranges::count(held, true) > 0 && std::ranges::count(held, false) > 0;
      const auto twin = std::ranges::find(table, held, [](const auto& entry) -> auto& { return entry.second; });
      if (twin != table.end()) offer(entered_, same(test, twin->first));
      if (varies && twin == table.end() && table.size() < kMaxTests) table.emplace_back(test, std::move(held));
    }
    for (auto a = table.begin(); a != table.end(); ++a) {
      for (auto b = table.begin(); b != a; ++b) {
        std::set<std::pair<bool, bool>> unseen = {{false, false}, {false, true}, {true, false}, {true, true}};
        for (size_t row = 0; row < a->second.size(); ++row) unseen.erase({a->second[row], b->second[row]});
        for (const auto& [x, y] : unseen) offer(entered_, !(same(a->first, truth(x)) && same(b->first, truth(y))));
      }
    }
  }

  // What the loop has done, with the call that would do the rest, makes the whole call; or it has made a smaller call.
  void guess_call(const Recursion& recursion, const Terms& arguments, Term defined) {
    const Terms whole = recursion.called(recursion.first.arguments), part = recursion.called(arguments);
    if (whole.size() != 4 || !whole[3].is(Sort::Int)) return;
    const Term succeeds = same(whole[0], integer(0));
    const auto fitted = [&](Term term) { return whole[3]->range.is_bounded() ? wrap(term, whole[3]->range) : term; };
    bool is_useful = false;
    for (const Quantity& each : state_) {
      if (!each.term.is(Sort::Int)) continue;
      const Term where = (defined && each.defined) && succeeds;
      is_useful |= offer(where, same(each.term, part[3]));
      for (const Term joined : {each.term + part[3], each.term - each.start + part[3], each.term * part[3]}) {
        is_useful |= offer(where, same(joined, whole[3]));
        is_useful |= offer(where, same(fitted(joined), whole[3]));
      }
    }
    if (is_useful) offer(defined && succeeds, same(part[0], integer(0)));
  }

  void guess_calls(const Recursion& recursion) {
    for (size_t at = 0; at < recursion.parameters.size() && !recursion.is_in_loop; ++at) {
      for (const Quantity& each : state_) {
        for (const int offset : {0, -1, 1}) {
          if (!each.term.is(Sort::Int) || !recursion.parameters[at].is(Sort::Int)) continue;
          Terms arguments = recursion.first.arguments;
          arguments[at] = each.term + integer(offset);
          guess_call(recursion, arguments, each.defined && recursion.first.when);
        }
      }
    }
    // Each argument as the variable that starts from it.
    Terms arguments = recursion.first.arguments;
    for (Term& argument : arguments) {
      const auto own = std::ranges::find(state_, argument, &Quantity::start);
      if (own != state_.end()) argument = own->term;
    }
    if (!recursion.is_in_loop) guess_call(recursion, arguments, entered_ && recursion.first.when);
  }

  const Lockstep& lockstep_;
  std::vector<std::shared_ptr<const Recursion>> recursions_;
  std::deque<smt::Evaluator> rows_;
  std::vector<Quantity> state_, context_, derived_;
  Terms constants_, found_;
  std::set<long double> sizes_;  // of the bounded numbers that the loops mention
  Term entered_ = truth(true);
};

}  // namespace

Terms candidates_for(const Lockstep& lockstep, const Claim& claim, Effort effort) {
  return Guesser(lockstep, claim).guess(effort);
}

}  // namespace understudy::f4
