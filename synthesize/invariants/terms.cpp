// The places in calls and results that invariants speak of.
#include <algorithm>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "synthesize/invariants/candidate.hpp"

namespace understudy::mining {
namespace {

constexpr size_t kMostTerms = 24;
constexpr size_t kMostFields = 16;
constexpr size_t kMostPositions = 4;
constexpr size_t kDeepest = 3;
constexpr int64_t kExactBelow = int64_t{1} << 53;

bool is_identifier(const std::string& name) {
  const auto fits = [](unsigned char c) { return c < 0x80 && (std::isalnum(c) || c == '_'); };
  return !name.empty() && name.size() <= 60 && std::ranges::all_of(name, fits) && !std::isdigit(name[0]);
}

Term within(Term term, Term::Hop hop) {
  term.text += hop.key.empty() ? fmt::format("[{}]", hop.position) : "." + hop.key;
  term.hops.push_back(std::move(hop));
  return term;
}

// Adds the parts of each term, outermost first. Positions count where the lists are all of one short length.
std::vector<Term> with_parts(std::vector<Term> terms, const Sample& sample) {
  const auto missing = [&](const Term& term) {
    return std::ranges::any_of(sample, [&](const Returned& call) { return !term.in(call); });
  };
  std::erase_if(terms, missing);
  for (size_t i = 0; i < terms.size() && terms.size() < kMostTerms; ++i) {
    const Term whole = terms[i];
    if (whole.hops.size() == kDeepest) continue;
    const Value& first = *whole.in(sample[0]);
    for (const std::string& name : field_names(first)) {
      if (Term part = within(whole, {name}); !missing(part)) terms.push_back(std::move(part));
    }
    if (!first.is(Kind::List) || first.list().size() > kMostPositions) continue;
    const auto as_long = [&](const Returned& call) {
      return whole.in(call)->is(Kind::List) && whole.in(call)->list().size() == first.list().size();
    };
    if (!std::ranges::all_of(sample, as_long)) continue;
    for (size_t position = 0; position < first.list().size(); ++position)
      terms.push_back(within(whole, {"", position}));
  }
  terms.resize(std::min(terms.size(), kMostTerms));
  return terms;
}

}  // namespace

const Value* field_of(const Value& value, const std::string& name) {
  const Record* fields = expressions::fields_of(value);
  const Value* found = fields ? find(*fields, name) : nullptr;
  return found ? &unwrapped(*found) : nullptr;
}

std::vector<std::string> field_names(const Value& value) {
  std::vector<std::string> names;
  const Record* fields = expressions::fields_of(value);
  if (!fields || fields->size() > kMostFields) return names;
  for (const Member& field : *fields) {
    if (is_identifier(field.key)) names.push_back(field.key);
  }
  return names;
}

const Value* Term::in(const Returned& call) const {
  const auto item = [](const List& items, const Hop& hop) {
    return hop.position < items.size() ? &items[hop.position] : nullptr;
  };
  const Value* at = root == Root::Result     ? call.result
                    : root == Root::Argument ? item(call.call->args, hops[0])
                                             : find(call.call->kwargs, hops[0].key);
  for (size_t i = root == Root::Result ? 0 : 1; at && i < hops.size(); ++i) {
    const Value& inner = unwrapped(*at);
    at = !hops[i].key.empty()   ? field_of(inner, hops[i].key)
         : inner.is(Kind::List) ? item(inner.list(), hops[i])
                                : nullptr;
  }
  return at ? &unwrapped(*at) : nullptr;
}

std::vector<Term> argument_terms(const Sample& sample) {
  std::vector<Term> terms;
  for (size_t i = 0; i < std::min(sample[0].call->args.size(), kMostTerms); ++i) {
    terms.push_back(within({"args", Term::Root::Argument}, {"", i}));
  }
  for (const std::string& name : field_names(sample[0].call->kwargs)) {
    terms.push_back(within({"kwargs", Term::Root::Keyword}, {name}));
  }
  return with_parts(std::move(terms), sample);
}

std::vector<Term> result_terms(const Sample& sample, const std::vector<Path>& loose) {
  std::vector<Term> terms = with_parts({{"result", Term::Root::Result}}, sample);
  std::erase_if(terms, [&](const Term& term) {
    const Path place = parse_path("return" + term.text.substr(std::string_view("result").size()));
    return std::ranges::any_of(loose, [&](Path pattern) {
      pattern.resize(std::min(pattern.size(), place.size()), {PathStep::Form::Any});
      return pattern.empty() || covers(pattern, place);
    });
  });
  return terms;
}

std::optional<double> number_in(const Value& value) {
  if (value.is(Kind::Int) && value.integer() > -kExactBelow && value.integer() < kExactBelow) {
    return static_cast<double>(value.integer());
  }
  if (value.is(Kind::Float) && std::abs(value.real()) < static_cast<double>(kExactBelow)) return value.real();
  return std::nullopt;
}

std::optional<double> length_of(const Value& value) {
  if (value.is(Kind::List)) return static_cast<double>(value.list().size());
  if (!value.is(Kind::String)) return std::nullopt;
  return number_in(*expressions::member_of(expressions::Held::borrow(value), "length"));
}

std::string number_literal(double number) {
  return number == std::trunc(number) ? std::to_string(static_cast<int64_t>(number)) : float_text(number);
}

}  // namespace understudy::mining
