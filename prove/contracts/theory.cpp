#include "prove/contracts/theory.hpp"

#include <algorithm>
#include <set>

#include "prove/smt/substitution.hpp"

namespace understudy::contracts {

using namespace smt;

namespace {

constexpr size_t kMaxInstances = 2500;
constexpr size_t kMaxInstancesInRound = 60;  // of one quantifier
constexpr int kRoundOfEdges = 4;             // most proofs need none, and each brings more instances
constexpr int kShortList = 16;
constexpr int kLongestKnownList = 5000;
constexpr int kTrue = 1, kFalse = 2, kEither = 3;

bool mentions(Term term, const Terms& variables) {
  return std::ranges::any_of(subterms({term}), [&](Term each) { return std::ranges::count(variables, each) > 0; });
}

Term all_below(int64_t count, const Predicate& body) {
  Terms all;
  for (int64_t at = 0; at < count && (all.empty() || !all.back().is_false()); ++at) all.push_back(body(integer(at)));
  return all_of(all);
}

bool is_true_outside(int count, const Predicate& body) try {
  return body(input(Pool::fresh("k"), Sort::Int, {static_cast<long double>(count), INFINITY})).is_true() &&
         body(input(Pool::fresh("k"), Sort::Int, {-INFINITY, -1})).is_true();
} catch (const TooLarge&) {
  return false;
}

// With an unknown truth for each test of a piece of a string. Those take the solver long, and seldom matter. Nothing if
// that would make the query no easier.
std::optional<Query> roughly(Query query) {
  Substitution rough;
  bool has_tests = false;
  for (const Term term : subterms(query.facts)) {
    if (!term.is(Sort::Bool) || std::ranges::none_of(term->operands, [](Term each) { return each.is(Op::Slice); }))
      continue;
    rough.replace(term, input("test " + std::to_string(term->id), Sort::Bool));
    has_tests = true;
  }
  if (!has_tests) return std::nullopt;
  for (Terms* terms : {&query.facts, &query.watched}) std::ranges::transform(*terms, terms->begin(), std::ref(rough));
  const auto searches = [](Term each) { return each.is(Op::IndexOf) || each.is(Op::Contains); };
  return query.watched.empty() && std::ranges::any_of(subterms(query.facts), searches) ? std::nullopt
                                                                                       : std::optional(query);
}

}  // namespace

Linear::Linear(Term term) : constant(integer(0)) { add(term, integer(1)); }

void Linear::add(Term term, Term factor) {
  if (term.is(Op::Constant)) {
    constant = constant + term * factor;
  } else if (term.is(Op::Add) || term.is(Op::Within)) {
    for (const Term operand : term->operands) add(operand, factor);
  } else if (term.is(Op::Multiply) && term[1].is(Op::Constant)) {
    add(term[0], factor * term[1]);
  } else {
    Term& own = parts.try_emplace(term->id, term, integer(0)).first->second.second;
    own = own + factor;
    if (own == integer(0)) parts.erase(term->id);
  }
}

Term Linear::sum() const {
  Term total = integer(0);
  for (const auto& [id, part] : parts) total = total + part.first * part.second;
  return total + constant;
}

Term fresh_truth() { return input(Pool::fresh("whether"), Sort::Bool); }

Term Theory::Quantifier::at(Term value) {
  if (const auto found = instances.find(value->id); found != instances.end()) return found->second;
  const Term instance = body(value);
  return instances[value->id] = instance;
}

Term Theory::forall(Sort sort, const Predicate& body) {
  for (const int count : {8, 80}) {
    if (expands_ && sort == Sort::Int && is_true_outside(count, body)) return all_below(count, body);
  }
  const Term holds = input(Pool::fresh("forall"), Sort::Bool);
  quantifiers_[holds->id] = {sort, body};
  return holds;
}

Term Theory::each_position(Term length, const Predicate& body) {
  const Predicate guarded = [=](Term at) {
    const Term is_within = integer(0) <= at && at < length;
    return is_within.is_false() ? truth(true) : implies(is_within, body(at));
  };
  const bool is_few = length->range.high <= (length.is(Op::Constant) ? kLongestKnownList : kShortList);
  return is_few ? all_below(static_cast<int64_t>(length->range.high), guarded) : forall(Sort::Int, guarded);
}

void Theory::define(Term unknown, std::function<Term()> fact) {
  if (!unknown.is(Op::Constant)) definitions_.try_emplace(unknown->id, Definition{std::move(fact)});
}

void Theory::find_triggers(Quantifier& quantifier) {
  Terms bound = {input(Pool::fresh("k"), quantifier.sort, {.nan = quantifier.sort == Sort::Float64})};
  find_triggers(quantifier, quantifier.body(bound[0]), bound);
}

void Theory::find_triggers(Quantifier& quantifier, Term body, Terms& bound) {
  const Term variable = bound[0];
  for (const Term term : subterms({body})) {
    if (const auto inner = quantifiers_.find(term->id); inner != quantifiers_.end() && term->id > variable->id) {
      bound.push_back(input(Pool::fresh("k"), inner->second.sort));
      find_triggers(quantifier, inner->second.body(bound.back()), bound);
    }
    for (size_t at = 0; at < term->operands.size() && (term.is(Op::Input) || term.is(Op::Same) || term.is(Op::Less));
         ++at) {
      Term factor, offset;
      if (term[at].is(Sort::Int)) {
        Linear sum(term[at]);
        const auto own = sum.parts.extract(variable->id);
        if (own.empty() || std::abs(own.mapped().second->range.low) != 1 || mentions(sum.sum(), bound)) continue;
        factor = own.mapped().second;
        offset = sum.sum();
      } else if (term[at] != variable) {
        continue;
      }
      if (term.is(Op::Input)) {
        quantifier.triggers.push_back({term->name, at, factor, offset});
        quantifier.compares |= term->name.starts_with("position of");
      } else if (term.is(Op::Less)) {
        for (int apart = 0; apart < 2 && factor.exists() && !mentions(term[1 - at], bound); ++apart)
          quantifier.edges.push_back((term[1 - at] + integer(at == 0 ? -apart : apart) - offset) * factor);
      } else if (mentions(term[1 - at], bound)) {
        quantifier.compares = true;
      } else {
        quantifier.points.push_back(factor.exists() ? (term[1 - at] - offset) * factor : term[1 - at]);
      }
    }
  }
}

// The facts of one query, which grow a round at a time.
class Grounding {
 public:
  Grounding(Theory& theory, const Terms& given) : facts(given), theory_(theory) {
    for (const Term fact : given) scan(fact, kTrue);
  }

  // False if there was nothing to add.
  bool grow() {
    const size_t before = facts.size();
    ++rounds_;
    std::vector<std::pair<Term, Term>> wanted;
    for (const Term holds : Terms(universal_)) {
      size_t count = 0;
      for (const Term value : values_for(theory_.quantifiers_.at(holds->id))) {
        if (count == kMaxInstancesInRound || done_.size() > kMaxInstances) break;
        if (!done_.emplace(holds->id, value->id).second) continue;
        wanted.emplace_back(holds, value);
        ++count;
      }
    }
    for (const Term unknown : std::exchange(undefined_, {})) {
      Theory::Definition& definition = theory_.definitions_.at(unknown->id);
      if (!definition.fact.exists()) definition.fact = definition.make();
      add(definition.fact);
    }
    for (const auto& [holds, value] : wanted) {
      const Term instance = theory_.quantifiers_.at(holds->id).at(value);
      facts.push_back(implies(holds, instance));
      scan(instance, kTrue);
    }
    return facts.size() > before || (rounds_ < kRoundOfEdges && !universal_.empty());
  }

  Terms facts;

 private:
  Terms values_for(Theory::Quantifier& quantifier) {
    if (!std::exchange(quantifier.is_searched, true)) theory_.find_triggers(quantifier);
    Terms values = quantifier.points;
    for (const Theory::Trigger& trigger : quantifier.triggers) {
      for (const Term application : applications_[trigger.name]) {
        if (trigger.operand >= application->operands.size()) continue;
        const Term operand = application[trigger.operand];
        if (operand.is(quantifier.sort))
          values.push_back(trigger.factor.exists() ? (operand - trigger.offset) * trigger.factor : operand);
      }
    }
    if (rounds_ >= kRoundOfEdges) values.insert(values.end(), quantifier.edges.begin(), quantifier.edges.end());
    if (quantifier.compares || quantifier.triggers.empty()) values.insert(values.end(), keys_.begin(), keys_.end());
    if (quantifier.triggers.empty()) {
      values.insert(values.end(), witnesses_.begin(), witnesses_.end());
      values.insert(values.end(), numbers_.begin(), numbers_.end());
      values.push_back(zero_of(quantifier.sort));
    }
    std::erase_if(values, [&](Term value) { return !value.is(quantifier.sort); });
    std::ranges::transform(values, values.begin(), normalised);
    return values;
  }

  void add(Term fact) {
    facts.push_back(fact);
    scan(fact, kTrue);
  }

  void note(Term term) {
    if (term.is(Op::Input) && !term->operands.empty()) applications_[term->name].push_back(term);
    if (term.is(Op::Input) && term->operands.empty() && term.is(Sort::Int)) numbers_.push_back(term);
    if (const auto found = theory_.definitions_.find(term->id); found != theory_.definitions_.end()) {
      found->second.make ? undefined_.push_back(term) : add(found->second.fact);
    }
    const auto is_item = [](Term each) { return each.is(Op::Input) && !each->operands.empty(); };
    if (term.is(Op::Same) && (term[0].is(Sort::String) || is_item(term[0]) || is_item(term[1]))) {
      keys_.insert(keys_.end(), term->operands.begin(), term->operands.end());
    }
  }

  // `senses` says whether the facts may depend on the term's being true, or false.
  void scan(Term term, int senses) {
    int& seen = seen_[term->id];
    const bool is_new = seen == 0;
    senses &= ~seen;
    seen |= senses;
    if (is_new) note(term);
    if (senses == 0) return;
    if (const auto found = theory_.quantifiers_.find(term->id); found != theory_.quantifiers_.end()) {
      Theory::Quantifier& quantifier = found->second;
      if (senses & kTrue) universal_.push_back(term);
      if (!(senses & kFalse)) return;
      if (!quantifier.witness.exists()) {
        quantifier.witness = input(Pool::fresh("witness"), quantifier.sort, {.nan = quantifier.sort == Sort::Float64});
      }
      const Term instance = quantifier.at(quantifier.witness);
      witnesses_.push_back(quantifier.witness);
      facts.push_back(term || !instance);
      return scan(instance, kFalse);
    }
    const int flipped = senses == kEither ? kEither : kEither - senses;
    for (const Term operand : term->operands)
      scan(operand, term.is(Op::And) ? senses : term.is(Op::Not) ? flipped : kEither);
  }

  Theory& theory_;
  int rounds_ = 0;
  std::map<uint32_t, int> seen_;
  std::map<std::string, Terms> applications_;
  Terms universal_, undefined_, keys_, witnesses_, numbers_;
  std::set<std::pair<uint32_t, uint32_t>> done_;
};

Answer Theory::decide(const Terms& facts, Deadline deadline, int depth, const Terms& watched) {
  if (all_of(facts).is_false()) return {Answer::Kind::Unsatisfiable};
  Grounding grounding(*this, facts);
  grounding.grow();
  for (int round = 2;; ++round) {
    const bool grew = grounding.grow();
    const Query exact{.facts = grounding.facts, .watched = watched};
    const std::optional<Query> rough = roughly(exact);
    Answer answer = solve(rough ? *rough : exact, deadline);
    if (rough && watched.empty() && !answer.is(Answer::Kind::Unsatisfiable)) answer = solve(exact, deadline);
    if (answer.is(Answer::Kind::Unsatisfiable) || answer.is(Answer::Kind::Unknown) || !grew || round >= depth)
      return answer;
  }
}

}  // namespace understudy::contracts
