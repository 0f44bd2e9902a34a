#include "prove/f4/lemmas.hpp"

#include <algorithm>

#include "prove/smt/substitution.hpp"

namespace understudy::f4 {

using namespace smt;
using namespace symbolic;

namespace {

constexpr auto kTimeForEach = std::chrono::milliseconds(1500);
constexpr int kLowestMeasure = -1000;

Term are_in_range(const Recursion& recursion, const Terms& arguments) {
  Terms all;
  for (size_t at = 0; at < arguments.size(); ++at)
    all.push_back(is_really_in(arguments[at], recursion.parameters[at]->range));
  return all_of(all);
}

smt::Substitution passing(const Recursion& recursion, const Terms& arguments) {
  smt::Substitution passed;
  for (size_t at = 0; at < arguments.size(); ++at) passed.bind(recursion.parameters[at], arguments[at]);
  return passed;
}

Term same_outcome(const Terms& a, const Terms& b) {
  Terms all = {same(a[0], b[0])};
  for (size_t at = 1; at < a.size(); ++at)
    all.push_back(implies(same(a[0], integer(at < 3 ? 1 : 0)), same(a[at], b[at])));
  return all_of(all);
}

Term stops_by(const Terms& outcome, Stop::Kind kind) { return same(outcome[0], integer(Recursion::status_of(kind))); }

// An input that is outside the domain need not agree.
Term agree(const Terms& legacy, const Terms& replacement) {
  using enum Stop::Kind;
  const Term same_end = same_outcome(legacy, replacement) && !stops_by(legacy, Unsupported);
  return smt::any_of(
      {stops_by(legacy, Undefined), stops_by(legacy, Excluded), stops_by(replacement, Excluded), same_end});
}

Terms measures_of(const Recursion& recursion) {
  Terms measures, limits = recursion.parameters;
  for (const Recursion::Call& call : recursion.calls) {
    for (const Term term : smt::subterms({call.when})) {
      if (term.is(Op::Input) && term->operands.empty() && !std::ranges::count(limits, term)) limits.push_back(term);
    }
  }
  for (const Term parameter : recursion.parameters) {
    if (!parameter.is(Sort::Int)) continue;
    measures.push_back(parameter);
    for (const Term limit : limits) {
      if (limit.is(Sort::Int) && limit != parameter) measures.push_back(limit - parameter);
    }
  }
  measures.resize(std::min<size_t>(measures.size(), 6));
  return measures;
}

}  // namespace

Lemmas::Lemmas(const Claim& claim, Term assumed, smt::Deadline deadline) : assumed_(assumed), deadline_(deadline) {
  for (const Behaviour& side : claim.sides) {
    for (const auto& recursion : side.recursions) unfold(*recursion);
  }
  for (const auto& legacy : claim.sides[kLegacy].recursions) {
    for (const auto& replacement : claim.sides[kReplacement].recursions) relate(*legacy, *replacement);
  }
}

bool Lemmas::is_valid(Terms facts, Term claim) const {
  facts.insert(facts.end(), {assumed_, !claim});
  facts.push_back(all_of(about(facts)));
  return smt::solve({facts}, std::min(deadline_, Clock::now() + kTimeForEach)).is(smt::Answer::Kind::Unsatisfiable);
}

// A function's own equation may be used only where it ends: that of `f(n) = f(n) + 1` would prove anything.
void Lemmas::unfold(const Recursion& recursion) {
  if (recursion.is_in_loop || !loops_in(recursion.steps).empty()) return;
  for (const bool is_everywhere : {true, false}) {
    for (const Term measure : measures_of(recursion)) {
      const Term where = is_everywhere ? truth(true) : integer(0) <= measure;
      Terms shrinks;
      for (const Recursion::Call& call : recursion.calls) {
        const Term next = passing(recursion, call.arguments)(measure);
        shrinks.push_back(implies(
            call.when, next < measure && (is_everywhere ? integer(kLowestMeasure) <= measure : integer(0) <= next)));
      }
      if (!is_valid({where}, all_of(shrinks))) continue;
      lemmas_.push_back({&recursion,
                         {recursion.name},
                         implies(where, same_outcome(recursion.called(recursion.parameters), recursion.outcome))});
      return;
    }
  }
}

void Lemmas::relate(const Recursion& legacy, const Recursion& replacement) {
  const auto sort = [](Term term) { return term->sort; };
  if (!std::ranges::equal(legacy.parameters, replacement.parameters, {}, sort, sort) ||
      !std::ranges::equal(legacy.outcome, replacement.outcome, {}, sort, sort) || !loops_in(legacy.steps).empty() ||
      !loops_in(replacement.steps).empty()) {
    return;
  }
  const Terms& parameters = legacy.parameters;
  Terms theirs, natural;
  std::ranges::transform(replacement.outcome, std::back_inserter(theirs), passing(replacement, parameters));
  for (const Term each : parameters) natural.push_back(each.is(Sort::Int) ? integer(0) <= each : truth(true));
  for (const Term narrowed : {truth(true), all_of(natural)}) {
    const Term where = narrowed && are_in_range(replacement, parameters);
    const Term fact = implies(where, agree(legacy.called(parameters), replacement.called(parameters)));
    Terms hypotheses = {where};
    // It may be taken of the calls that the legacy makes, and of those that they make, should the other take longer
    // steps.
    const auto holds_with = [&](Term claim) {
      Terms of_calls;
      for (const Recursion::Call& call : legacy.calls)
        of_calls.push_back(implies(call.when, passing(legacy, call.arguments)(claim)));
      hypotheses.push_back(all_of(of_calls));
      return is_valid(hypotheses, agree(legacy.outcome, theirs));
    };
    if (!holds_with(fact) && !holds_with(implies(are_in_range(legacy, parameters), hypotheses.back()))) continue;
    lemmas_.push_back({&legacy, {legacy.name, replacement.name}, fact});
    return;
  }
}

Terms Lemmas::about(const Terms& facts) const {
  Terms found;
  for (const Term term : lemmas_.empty() ? Terms() : smt::subterms(facts)) {
    for (const Lemma& lemma : lemmas_) {
      const auto is_called = [&](const std::string& name) { return term->name.starts_with(name + " "); };
      if (!term.is(Op::Input) || std::ranges::none_of(lemma.triggers, is_called)) continue;
      const Term instance = implies(are_in_range(*lemma.recursion, term->operands),
                                    passing(*lemma.recursion, term->operands)(lemma.fact));
      if (!std::ranges::count(found, instance)) found.push_back(instance);
    }
  }
  return found;
}

}  // namespace understudy::f4
