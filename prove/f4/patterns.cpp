// Guesses at what loops commonly do: fill lists, count, add up, leave early, and stand for a recursion.
#include <algorithm>

#include "prove/f4/guesser.hpp"

namespace understudy::f4 {

using namespace smt;
using namespace symbolic;

namespace {

constexpr size_t kMaxTests = 20;
constexpr int kMaxRates = 4;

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

}  // namespace

void Guesser::guess_lists() {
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
void Guesser::guess_items(const Loop& loop, size_t list, size_t index) {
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

// A count of the multiples so far, with or without the number that is about to be tested. Runs are too short to show
// it.
void Guesser::guess_counts() {
  Substitution at_start = lockstep_.at_start();
  for (const Quantity& each : derived_) {
    if (!each.term.is(Op::FloorModulo) && !each.term.is(Op::Remainder)) continue;
    for (const Term last : {each.term[0], each.term[0] - integer(1)}) {
      const Term multiples = integer_operation(Op::FloorDivide, last, each.term[1]);
      for (const Quantity& count : state_) {
        if (count.term.is(Sort::Int)) offer(entered_, same(count.term - count.start, multiples - at_start(multiples)));
      }
    }
  }
}

// A sum of fixed width cannot overflow while each pass adds no more than some small number holds.
void Guesser::guess_growth() {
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
Terms Guesser::tests() {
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
  for (const Term test : all)
    held[test->id] = std::ranges::count_if(rows_, [&](auto& row) { return holds_for_sure(row, test); });
  std::stable_sort(all.begin() + single, all.end(), [&](Term a, Term b) { return held[a->id] > held[b->id]; });
  return all;
}

// What holds only until a loop has left early, or once a flag is set: any two tests that never fail together.
void Guesser::guess_cases() {
  std::vector<std::pair<Term, std::vector<bool>>> table;
  for (const Term test : tests()) {
    std::vector<bool> held;
    for (smt::Evaluator& row : rows_) {
      if (holds_for_sure(row, entered_)) held.push_back(holds_for_sure(row, test));
    }
    const bool varies = std::ranges::count(held, true) > 0 && std::ranges::count(held, false) > 0;
    const auto twin = std::ranges::find(
        table, held, [](const auto& entry) -> auto& { return entry.second; });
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
void Guesser::guess_call(const Recursion& recursion, const Terms& arguments, Term defined) {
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

void Guesser::guess_calls(const Recursion& recursion) {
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

}  // namespace understudy::f4
