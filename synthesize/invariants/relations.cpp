// Relations are weighed by pairing each result with other calls' arguments: one that still holds then says nothing.
#include <algorithm>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/tags.hpp"
#include "synthesize/invariants/candidate.hpp"

namespace understudy::mining {
namespace {

constexpr size_t kShuffles = 4;
constexpr double kMostByChance = 0.9;
constexpr size_t kMostOperands = 10;
constexpr size_t kMostSearches = 100;

// Its left side is read from the first call, and its right side from the second.
using Relation = std::function<bool(const Returned&, const Returned&)>;

struct Quantity {
  enum class Measure { Number, Length, Sum };

  Term term;
  Measure measure;
  std::string field;  // of each item, for a sum

  std::string text() const {
    if (measure != Measure::Sum) return term.text + (measure == Measure::Length ? ".length" : "");
    return fmt::format("{}.reduce((sum, x) => sum + x{}, 0)", term.text, field.empty() ? "" : "." + field);
  }

  // NaN where there is none, so that no comparison holds.
  double in(const Returned& call) const {
    const Value* value = term.in(call);
    if (!value) return NAN;
    if (measure != Measure::Sum) return (measure == Measure::Length ? length_of : number_in)(*value).value_or(NAN);
    if (!value->is(Kind::List) || value->list().size() > kLongestList) return NAN;
    double sum = 0;
    for (const Value& item : value->list()) {
      const Value* part = field.empty() ? &unwrapped(item) : field_of(item, field);
      sum = number_in(sum + (part ? number_in(*part).value_or(NAN) : NAN)).value_or(NAN);
    }
    return sum;
  }
};

std::vector<Quantity> quantities(const Sample& sample, const std::vector<Term>& terms) {
  std::vector<Quantity> all;
  for (const Term& term : terms) {
    for (const auto measure : {Quantity::Measure::Number, Quantity::Measure::Length, Quantity::Measure::Sum}) {
      all.push_back({term, measure});
    }
    const auto filled = std::ranges::find_if(
        sample, [&](const Returned& call) { return term.in(call)->is(Kind::List) && !term.in(call)->list().empty(); });
    if (filled == sample.end()) continue;
    for (const std::string& name : field_names(term.in(*filled)->list()[0])) {
      all.push_back({term, Quantity::Measure::Sum, name});
    }
  }
  std::erase_if(all, [&](const Quantity& quantity) {
    const auto lacks = [&](const Returned& call) { return std::isnan(quantity.in(call)); };
    const auto as_first = [&](const Returned& call) { return quantity.in(call) == quantity.in(sample[0]); };
    return std::ranges::any_of(sample, lacks) || std::ranges::all_of(sample, as_first);
  });
  return all;
}

bool both(const Value& a, const Value& b, Kind kind) { return a.is(kind) && b.is(kind); }

bool short_lists(const Value& a, const Value& b) {
  return both(a, b, Kind::List) && a.list().size() <= kLongestList && b.list().size() <= kLongestList;
}

bool includes(const Value& whole, const Value& part) {
  if (whole.is(Kind::List)) return whole.list().size() <= kLongestList && expressions::contains(whole.list(), part);
  return both(whole, part, Kind::String) && whole.string().find(part.string()) != std::string::npos;
}

struct Template {
  const char* text;  // {0} is the part of the result
  bool (*holds)(const Value&, const Value&);
  const char* topic;
};

const std::vector<Template> kTemplates = {
    {"{0} === {1}", expressions::strictly_equal, ""},
    {"perm({0}, {1})",
     [](const Value& a, const Value& b) { return short_lists(a, b) && expressions::same_items(a.list(), b.list()); },
     "drawn from"},
    {"{1}.includes({0})", [](const Value& a, const Value& b) { return includes(b, a); }, "drawn from"},
    {"{0}.every(x => {1}.includes(x))",
     [](const Value& a, const Value& b) {
       return a.is(Kind::List) && a.list().size() <= kMostSearches && length_of(b).value_or(INFINITY) <= kLongestList &&
              std::ranges::all_of(a.list(), [&](const Value& item) { return includes(b, unwrapped(item)); });
     },
     "drawn from"},
    {"{0}.startsWith({1})",
     [](const Value& a, const Value& b) { return both(a, b, Kind::String) && a.string().starts_with(b.string()); },
     "holds"},
    {"{0}.endsWith({1})",
     [](const Value& a, const Value& b) { return both(a, b, Kind::String) && a.string().ends_with(b.string()); },
     "holds"},
    {"{0}.includes({1})", includes, "holds"},
};

bool overlap(const Term& a, const Term& b) { return a.text.starts_with(b.text) || b.text.starts_with(a.text); }

class Proposer {
 public:
  explicit Proposer(const Sample& sample) : sample_(sample) {}

  void relate(const Term& part, const Term& other) {
    for (const Template& form : kTemplates) {
      const bool identity = &form == kTemplates.data();
      const bool permutation = &form == &kTemplates[1];
      const Relation relation = [part, other, holds = form.holds](const Returned& left, const Returned& right) {
        const Value* a = part.in(left);
        const Value* b = other.in(right);
        return a && b && holds(*a, *b);
      };
      offer(relation, {.text = fmt::format(fmt::runtime(form.text), part.text, other.text),
                       .rank = identity || permutation ? Rank::Identity : Rank::Structure,
                       .about = part.text,
                       .topic = form.topic + other.text,
                       .settles = identity,
                       .settles_measures = permutation});
    }
  }

  // Whether it found an equation.
  bool relate(const Quantity& a, const Quantity& b) {
    const auto equation = [&](const std::string& right, auto compute) {
      return offer([=](const Returned& x, const Returned& y) { return a.in(x) == compute(b.in(y)); },
                   formula(a, right));
    };
    if (equation(b.text(), std::identity())) return true;
    const auto nonzero = std::ranges::find_if(sample_, [&](const Returned& call) { return b.in(call) != 0; });
    const double offset = a.in(*nonzero) - b.in(*nonzero);
    const double factor = a.in(*nonzero) / b.in(*nonzero);
    if (number_in(offset) &&
        equation(fmt::format("{} {} {}", b.text(), offset < 0 ? '-' : '+', number_literal(std::abs(offset))),
                 [=](double y) { return y + offset; }))
      return true;
    return number_in(factor) && factor != 0 &&
           equation(number_literal(factor) + " * " + b.text(), [=](double y) { return factor * y; });
  }

  void order(const Quantity& a, const Quantity& b) {
    if (a.measure == Quantity::Measure::Sum) return;
    // An amount and a length seldom bound each other for a reason, unless they sometimes meet.
    const bool alike = (a.measure == Quantity::Measure::Length) == (b.measure == Quantity::Measure::Length);
    const auto meet = [&](const Returned& call) { return a.in(call) == b.in(call) && a.in(call) != 0; };
    if (!alike && std::ranges::count_if(sample_, meet) < 3) return;
    for (const double sign : {1.0, -1.0}) {
      const std::string relation = sign > 0 ? " <= " : " >= ";
      offer([=](const Returned& x, const Returned& y) { return sign * a.in(x) <= sign * b.in(y); },
            {.text = a.text() + relation + b.text(),
             .rank = Rank::Inequality,
             .about = a.text(),
             .topic = relation + b.term.text});
    }
  }

  void relate(const Quantity& a, const Quantity& b, const Quantity& c) {
    const auto equation = [&](const char* form, auto combine) {
      // Most are refuted at once, and are not worth putting into words.
      if (a.in(sample_[0]) != combine(b.in(sample_[0]), c.in(sample_[0]))) return;
      offer([=](const Returned& x, const Returned& y) { return a.in(x) == combine(b.in(y), c.in(y)); },
            formula(a, fmt::format(fmt::runtime(form), b.text(), c.text())));
    };
    equation("{0} + {1}", std::plus());
    equation("{0} - {1}", std::minus());
    equation("{1} - {0}", [](double x, double y) { return y - x; });
    equation("{0} * {1}", std::multiplies());
    equation("Math.min({0}, {1})", [](double x, double y) { return x <= y ? x : y < x ? y : NAN; });
    equation("Math.max({0}, {1})", [](double x, double y) { return x >= y ? x : y > x ? y : NAN; });
  }

  std::vector<Candidate> found;

 private:
  static Candidate formula(const Quantity& left, const std::string& right) {
    return {.text = left.text() + " === " + right, .rank = Rank::Formula, .about = left.text(), .settles = true};
  }

  bool offer(const Relation& relation, Candidate candidate) {
    if (!std::ranges::all_of(sample_, [&](const Returned& call) { return relation(call, call); })) return false;
    const size_t count = sample_.size();
    double tried = 2;  // with one success and one failure granted, as few calls prove little
    double held = 1;
    for (size_t shift = 1; shift <= std::min(kShuffles, count - 1); ++shift) {
      for (size_t i = 0; i < count; ++i, ++tried) held += relation(sample_[i], sample_[(i + shift) % count]) ? 1 : 0;
    }
    if (held / tried > kMostByChance || std::pow(held / tried, count - 1) > kSignificance) return false;
    candidate.holds = [relation](const Returned& call) { return relation(call, call); };
    found.push_back(std::move(candidate));
    return true;
  }

  const Sample& sample_;
};

}  // namespace

std::vector<Candidate> relations(const Sample& sample, const std::vector<Term>& results,
                                 const std::vector<Term>& arguments) {
  Proposer proposer(sample);
  // Each part is put in terms of the arguments and the parts before it, so nothing is said both ways round.
  std::vector<Term> terms = arguments;
  for (const Term& part : results) {
    for (const Term& other : terms) {
      if (!overlap(part, other)) proposer.relate(part, other);
    }
    terms.push_back(part);
  }
  std::vector<Quantity> known = quantities(sample, arguments);
  for (const Quantity& part : quantities(sample, results)) {
    bool solved = false;
    for (const Quantity& other : known) {
      if (overlap(part.term, other.term)) continue;
      proposer.relate(part, other) ? void(solved = true) : proposer.order(part, other);
    }
    const size_t operands =
        solved || part.measure == Quantity::Measure::Sum ? 0 : std::min(known.size(), kMostOperands);
    for (size_t i = 0; i < operands; ++i) {
      for (size_t j = i + 1; j < operands; ++j) proposer.relate(part, known[i], known[j]);
    }
    known.push_back(part);
  }
  return std::move(proposer.found);
}

}  // namespace understudy::mining
