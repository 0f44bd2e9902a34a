#include "prove/contracts/collections.hpp"

#include <algorithm>

#include "prove/contracts/lowering.hpp"
#include "sources/ir/setting.hpp"

namespace understudy::contracts {

using namespace smt;
using Made = Sequence::Made;

namespace {

constexpr int kFewItems = 16;
constexpr size_t kMostSums = 5;  // that are compared with each other

bool is_few(Term count) { return count.is(Op::Constant) || count->range.high <= kFewItems; }
int64_t most_of(Term count) { return static_cast<int64_t>(count->range.high); }

// That `found` is -1 or the position of an item that passes; and with `is_first`, that no earlier item does.
Term finds(Theory& theory, const SequencePtr& list, const Test& test, Term found, bool is_first) {
  const Term is_missing = found < integer(0);
  const Predicate is_not_earlier = [=](Term at) { return implies(is_missing || at < found, !test(list->at(at), at)); };
  return (is_missing || (found < list->length && test(list->at(found), found))) &&
         (is_first ? theory.each_position(list->length, is_not_earlier) : truth(true));
}

Term position(Theory& theory, const ir::Type& holder, const SequencePtr& list, const Case& key);

Term position_as_made(Theory& theory, const ir::Type& holder, const Sequence& list, const Case& key) {
  const Made& made = list.made;
  const auto in = [&](const SequencePtr& part) { return position(theory, holder, part, key); };
  if (made.how == Made::Revalued) return in(made.a);
  if (!made.b && made.how != Made::Removed) return {};
  const Term first = in(made.a);
  if (made.how == Made::Removed) return pick(same(first, made.at), integer(-1), first - one_if(made.at < first));
  const Term second = in(made.b);
  if (made.how == Made::Chosen) return pick(made.at, first, second);
  return pick(first < integer(0) && integer(0) <= second, made.a->length + second, first);
}

Term position(Theory& theory, const ir::Type& holder, const SequencePtr& list, const Case& key) {
  const Test matches = [&theory, holder, wanted = alone(key)](const Symbolic& item, Term) {
    return are_equal(theory, holder.wire == ir::Wire::Collection ? key_of(holder, item) : item, wanted, true);
  };
  if (is_few(list->length) || key.is(ir::Sort::Opaque) || ir::is_reference(key.shape))
    return first_position(theory, list, matches);
  const Term found = position_unknown(*list, alone(key));
  if (const auto known = list->positions.find(found->id); known != list->positions.end()) return known->second;
  if (const Term derived = position_as_made(theory, holder, *list, key); derived.exists())
    return list->positions[found->id] = derived;
  theory.define(found, [=, &theory] {
    const Term fact = finds(theory, list, matches, found, !ir::same_shape(list->distinct_keys, key.shape));
    if (list->made.how != Made::Distinct) return fact;
    return fact && same(found < integer(0), position(theory, {}, list->made.a, key) < integer(0));
  });
  return found;
}

// `name` stands for the addend, which lies in `each`.
Term sum_below(Theory& theory, const Signature& name, Term end, const Predicate& addend, Range each) {
  if (is_few(end)) {
    Term total = integer(0);
    for (int64_t at = 0; at < most_of(end); ++at)
      total = total + pick(integer(at) < end, addend(integer(at)), integer(0));
    return total;
  }
  Terms arguments = name.arguments;
  arguments.push_back(normalised(end));
  const Term sum = input(name.name, Sort::Int, each.low < 0 ? Range{} : Range{0, INFINITY}, arguments);
  theory.define(sum, [=, &theory] {
    const Term last = normalised(end - integer(1));
    return pick(last < integer(0), same(sum, integer(0)),
                (each.high <= 1 ? sum <= end : truth(true)) &&
                    same(sum, sum_below(theory, name, last, addend, each) + addend(last)));
  });
  return sum;
}

Term count_below(Theory& theory, const Signature& name, Term end, const Predicate& passes) {
  return sum_below(theory, name, end, [=](Term at) { return one_if(passes(at)); }, {0, 1});
}

// Two addends that give one formula for an unknown position are one addend.
std::string name_of(Theory& theory, const Predicate& addend) {
  const ir::Setting<int> within(theory.nesting, theory.nesting + 1);
  const Term formula = addend(input("position " + std::to_string(theory.nesting), Sort::Int));
  const std::string name = "sum of " + std::to_string(formula->id);
  theory.sums.try_emplace(name, addend, is_choice_of_constants(formula) ? formula->range : Range{});
  return name;
}

Term named_sum(Theory& theory, const std::string& name, Term end) {
  const auto& [addend, range] = theory.sums.at(name);
  return sum_below(theory, {name}, end, addend, range);
}

// The same, with the fact that two sums are equal if all their addends are.
Term compared_sum(Theory& theory, const std::string& name, Term end) {
  const Term sum = named_sum(theory, name, end), compared = input(name + ", compared", Sort::Int, sum->range, {end});
  theory.define(compared, [=, &theory] {
    Term facts = same(compared, sum);
    const auto& [addend, range] = theory.sums.at(name);
    for (int64_t each = 0; each < 2 && range.within({0, 1}); ++each) {
      const Predicate is_that = [own = addend, each](Term at) { return same(own(at), integer(each)); };
      facts = facts && implies(integer(0) <= end && theory.each_position(end, is_that), same(sum, end * integer(each)));
    }
    for (const auto& [other, how] : theory.sums.size() > kMostSums ? decltype(theory.sums)() : theory.sums) {
      const Predicate agree = [own = addend, theirs = how.first](Term at) { return same(own(at), theirs(at)); };
      if (other != name)
        facts = facts && implies(theory.each_position(end, agree), same(sum, named_sum(theory, other, end)));
    }
    return facts;
  });
  return compared;
}

// Among the items before `end`.
Term occurrences(Theory& theory, const SequencePtr& list, const Symbolic& item, Term end) {
  const Made& made = list->made;
  const auto in = [&](const SequencePtr& part, Term stop) { return occurrences(theory, part, item, stop); };
  const auto counts = [&](const Symbolic& other) { return one_if(are_equal(theory, other, item, true)); };
  const auto by_items = [&] {
    return count_below(theory, (list->identity / " count").add(item), end,
                       [=, &theory](Term at) { return are_equal(theory, list->at(at), item, true); });
  };
  if (is_few(list->length)) {
    end = promise(least(greatest(end, integer(0)), list->length), {0, list->length->range.high});
    return by_items();
  }
  switch (made.how) {
    case Made::Chosen: return pick(made.at, in(made.a, end), in(made.b, end));
    case Made::Joined:
      return in(made.a, least(end, made.a->length)) + in(made.b, greatest(end - made.a->length, integer(0)));
    case Made::Sliced: return in(made.a, made.at + end) - in(made.a, made.at);
    case Made::Stored:
      return in(made.a, end) + pick(made.at < end, counts(list->at(made.at)) - counts(made.a->at(made.at)), integer(0));
    case Made::Reordered: return pick(same(end, list->length), in(made.a, end), by_items());
    default: return by_items();
  }
}

Term is_before(const Symbolic& a, const Symbolic& b) {
  return where(a, [&](const Case& x) { return where(b, [&](const Case& y) { return is_less(x, y, false); }); });
}

}  // namespace

Term first_position(Theory& theory, const SequencePtr& list, const Test& test) {
  if (is_few(list->length)) {
    Term found = integer(-1);
    for (int64_t at = most_of(list->length) - 1; at >= 0; --at)
      found = pick(integer(at) < list->length && test(list->at(integer(at)), integer(at)), integer(at), found);
    return found;
  }
  const Term found = input(Pool::fresh("found"), Sort::Int, {-1, INFINITY});
  theory.define(found, [=, &theory] { return finds(theory, list, test, found, true); });
  return found;
}

Term position_of(Theory& theory, const Case& holder, const Symbolic& key) {
  const SequencePtr list = contents_of(holder);
  const Symbolic found = by_case(
      key, [&](const Case& each) { return scalar(ir::int_type(), position(theory, holder.shape, list, each)); });
  return found.cases.empty() ? integer(-1) : found.cases[0].scalar;
}

Symbolic collection(const std::string& name, SequencePtr entries) {
  return of_fields(ir::collection_type(name, {}), {of_list(std::move(entries))});
}

Symbolic with_entry(Theory& theory, const Case& holder, const Symbolic& entry) {
  const SequencePtr entries = entries_of(holder);
  const Term at = position_of(theory, holder, key_of(holder.shape, entry));
  const Symbolic longer = collection(holder.shape.name, concatenated(entries, sequence({entry})));
  if (holder.shape.name == "Set") return pick(at < integer(0), longer, alone(holder));
  return pick(at < integer(0), longer, collection(holder.shape.name, stored(entries, at, entry, Made::Revalued)));
}

Symbolic without_entry(Theory& theory, const Case& holder, const Symbolic& key) {
  const SequencePtr entries = entries_of(holder);
  const Term gone = position_of(theory, holder, key);
  if (gone == integer(-1)) return alone(holder);
  const SequencePtr rest =
      sequence(promise(entries->length - integer(1), {0, entries->length->range.high}),
               [=](Term at) { return entries->at(at + one_if(gone <= at)); }, {Made::Removed, entries, nullptr, gone});
  return pick(gone < integer(0), alone(holder), collection(holder.shape.name, rest));
}

Symbolic set_of(Theory& theory, const SequencePtr& list) {
  if (is_few(list->length)) {
    Symbolic made = collection("Set", sequence({}));
    for (int64_t at = 0; at < most_of(list->length); ++at)
      made = pick(integer(at) < list->length, with_entry(theory, made.cases[0], list->at(integer(at))), made);
    return made;
  }
  const ir::Type type = ir::collection_type("Set", type_of(list->any_item()));
  Sequence entries = *entries_of(unknown(theory, type, list->identity / " as a Set", {.is_exact = true}).cases[0]);
  entries.made = {Made::Distinct, list};
  const Case made = collection("Set", std::make_shared<Sequence>(entries)).cases[0];
  theory.define(entries.length, [=, &theory] {
    // On a path that is not taken, a length may be negative.
    return (entries.length < integer(1) || entries.length <= list->length) &&
           same(entries.length < integer(1), list->length < integer(1)) &&
           theory.each_position(entries.length, [=, &theory](Term at) {
             return integer(0) <= position_of(theory, of_list(list).cases[0], entries.at(at));
           });
  });
  return alone(made);
}

SequencePtr sorted_by(Theory& theory, const SequencePtr& list, const SequencePtr& keys) {
  const Term length = list->length;
  if (is_few(length)) {
    Terms ranks;
    for (int64_t own = 0; own < most_of(length); ++own) {
      ranks.push_back(count_below(theory, {}, length, [&](Term other) {
        const Symbolic a = keys->at(other), b = keys->at(integer(own));
        return pick(other < integer(own), !is_before(b, a), is_before(a, b));
      }));
    }
    return sequence(length, [=](Term at) {
      Symbolic found;
      for (int64_t own = std::ssize(ranks) - 1; own >= 0; --own) {
        const Symbolic item = list->at(integer(own));
        found = found.cases.empty() ? item : pick(same(ranks[own], at), item, found);
      }
      return found;
    });
  }
  const std::string sources = Pool::fresh("source"), targets = Pool::fresh("target");
  const auto source = [=](Term at) { return input(sources, Sort::Int, {}, {at}); };
  const auto target = [=](Term at) { return input(targets, Sort::Int, {}, {at}); };
  const auto is_within = [=](Term at) { return integer(0) <= at && at < length; };
  const Term rises = theory.each_position(length, [=, &theory](Term a) {
    return theory.each_position(
        length, [=](Term b) { return implies(a < b, !is_before(keys->at(source(b)), keys->at(source(a)))); });
  });
  const auto item = [=, &theory](Term at) {
    theory.define(source(at), rises && implies(is_within(at), is_within(source(at)) && same(target(source(at)), at)));
    return list->at(source(at));
  };
  return sequence(length, item, {Made::Reordered, list});
}

Term sum_over(Theory& theory, Term end, const Predicate& addend) {
  return is_few(end) ? sum_below(theory, {}, end, addend, {}) : compared_sum(theory, name_of(theory, addend), end);
}

Term increase(Term before, Term after) {
  if (after.is(Op::Within)) return increase(before, after[0]);
  if (!after.is(Op::If) || after == before) return normalised(after - before);
  return pick(after[0], increase(before, after[1]), increase(before, after[2]));
}

SequencePtr filtered(Theory& theory, const SequencePtr& list, const Test& test) {
  const Predicate passes = [=](Term at) { return test(list->at(at), at); };
  if (is_few(list->length)) {
    Symbolic kept = of_list(sequence({}));
    for (int64_t at = 0; at < most_of(list->length); ++at) {
      kept = pick(integer(at) < list->length && passes(integer(at)),
                  of_list(concatenated(kept.cases[0].list, sequence({list->at(integer(at))}))), kept);
    }
    return kept.cases[0].list;
  }
  const std::string name = name_of(theory, [=](Term at) { return one_if(passes(at)); });
  const Term length = compared_sum(theory, name, list->length);
  const std::string sources = Pool::fresh("source");
  return sequence(length, [=, &theory](Term at) {
    const Term source = input(sources, Sort::Int, {}, {at});
    theory.define(source, [=, &theory] {
      return implies(integer(0) <= at && at < length, integer(0) <= source && source < list->length && passes(source) &&
                                                          same(named_sum(theory, name, source), at));
    });
    return list->at(source);
  });
}

Term is_permutation(Theory& theory, const SequencePtr& a, const SequencePtr& b) {
  const auto is_as_often = [=, &theory](const Symbolic& item) {
    return same(occurrences(theory, a, item, a->length), occurrences(theory, b, item, b->length));
  };
  const auto for_items_of = [&](const SequencePtr& list) {
    return theory.each_position(list->length, [=](Term at) { return is_as_often(list->at(at)); });
  };
  const Term are_as_long = same(a->length, b->length);
  if (are_as_long.is_false()) return are_as_long;
  const ir::Type type = ir::join(type_of(a->any_item()), type_of(b->any_item()));
  if (type.is(ir::Sort::Bool))
    return is_as_often(boolean(truth(false))) && is_as_often(boolean(truth(true))) && are_as_long;
  if (is_few(a->length) || (!type.is(ir::Sort::Int) && !type.is(ir::Sort::String)))
    return are_as_long && for_items_of(a) && for_items_of(b);
  return are_as_long && theory.forall(type.is(ir::Sort::Int) ? Sort::Int : Sort::String,
                                      [=](Term item) { return is_as_often(scalar(type, item)); });
}

}  // namespace understudy::contracts
