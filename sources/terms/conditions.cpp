#include "sources/terms/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy::terms {
namespace {

using Clauses = std::vector<std::string>;

constexpr size_t kLongestClause = 1500;

bool has(const Clauses& clauses, const std::string& clause) { return std::ranges::count(clauses, clause) > 0; }
std::string negation(const std::string& clause) { return "!(" + clause + ")"; }

Region either(const Region& a, const Region& b) {
  if (!a || !b) return a ? a : b;
  // Only a shared start is taken out, since a clause may rely on those before it.
  const auto [rest_a, rest_b] = std::ranges::mismatch(*a, *b);
  Clauses shared(a->begin(), rest_a), first(rest_a, a->end()), second(rest_b, b->end());
  if (first.size() == 1) std::erase(second, negation(first[0]));
  if (second.size() == 1) std::erase(first, negation(second[0]));
  if (first.empty() || second.empty()) return shared;
  shared.push_back(fmt::format("({} || {})", joined(first, " && "), joined(second, " && ")));
  return shared.back().size() > kLongestClause ? a : shared;
}

Condition inverse(const Condition& of) { return {of.fails, of.holds}; }
// Of two ways to know about one condition.
Condition merged(const Condition& a, const Condition& b) {
  return {either(a.holds, b.holds), either(a.fails, b.fails)};
}

Condition decided(const Region& premises, const std::string& test) {
  return {both(premises, Clauses{test}), both(premises, Clauses{negation(test)})};
}

// A value that a condition looks at: its expression, where that has this type.
struct Operand {
  Region premises;
  std::string text;
};

class Translation {
 public:
  Translation(const FunctionDefinition& within, const Dialect& dialect) : within_(within), dialect_(dialect) {}

  Condition condition(const Term& term) const {
    if (term.is(Form::Operator, "not")) return inverse(condition(term[0]));
    if (term.is(Form::Operator, "or"))
      return inverse(conjunction(inverse(condition(term[0])), inverse(condition(term[1]))));
    if (term.is(Form::Operator, "and")) return conjunction(condition(term[0]), condition(term[1]));
    if (term.is(Form::Operator) && is_among(term.text, {"!=", "!==", "is not", "not in"})) {
      Term positive = term;
      positive.text = term.text == "!=" ? "==" : term.text == "!==" ? "===" : term.text == "is not" ? "is" : "in";
      return inverse(condition(positive));
    }
    if (term.is(Form::Operator, "in") && !dialect_.has_undefined) return membership(term[0], term[1]);
    if (term.is(Form::Operator)) return comparison(term.text, term[0], term[1]);
    return term.is(Form::Call) && !number(term).premises ? question(term) : truth(term);
  }

 private:
  static Condition conjunction(const Condition& a, const Condition& b) {
    return {both(a.holds, b.holds), either(a.fails, both(a.holds, b.fails))};
  }

  // Empty unless it is a parameter.
  std::string argument(const Term& term) const {
    for (size_t i = 0; term.is(Form::Name) && i < within_.parameters.size(); ++i) {
      const Term& parameter = within_.parameters[i];
      if (parameter.is(Form::Keyword, term.text)) return fmt::format("kwargs[{}]", to_json(term.text));
      // In Ruby, a required parameter after an optional one takes its argument first.
      const auto after = within_.parameters.begin() + i;
      const auto optional = [](const Term& one) { return !one.is(Form::Keyword) && !one.parts.empty(); };
      const auto required = [](const Term& one) { return !one.is(Form::Keyword) && one.parts.empty(); };
      if (optional(parameter) && std::any_of(after, within_.parameters.end(), required)) break;
      if (parameter.is(Form::Name, term.text)) return fmt::format("args[{}]", i);
    }
    return "";
  }

  Operand typed(const Term& term, std::initializer_list<std::string_view> types) const {
    const std::string text = argument(term);
    if (text.empty()) return {};
    Clauses names;
    for (const std::string_view type : types) names.push_back(to_json(type));
    const std::string test = names.size() == 1 ? fmt::format("type({}) === {}", text, names[0])
                                               : fmt::format("[{}].includes(type({}))", joined(names, ", "), text);
    return {Clauses{test}, text};
  }

  Operand length(const Term& of) const {
    const auto [premises, text] = dialect_.byte_strings ? typed(of, {"list"}) : typed(of, {"string", "list"});
    return {premises, fmt::format(fmt::runtime(dialect_.has_undefined ? "{}.length" : "[...{}].length"), text)};
  }

  Operand number(const Term& term) const {
    if (term.is(Form::Literal)) {
      const bool plain = term.value.is(Kind::Int) || (term.value.is(Kind::Float) && std::isfinite(term.value.real()));
      return plain && std::abs(to_double(term.value)) <= kMaxSafeInteger ? Operand{Clauses(), to_json(term.value)}
                                                                         : Operand();
    }
    if (term.is(Form::Member, "length") && dialect_.has_undefined) return length(term[0]);
    if (term.is(Form::Call) && term[0].is(Form::Name, "len") && dialect_.explicit_self) return length(term[1]);
    const bool counts = term[0].is(Form::Member, "length") || term[0].is(Form::Member, "size");
    if (term.is(Form::Call) && counts && term.parts.size() == 1) return length(term[0][0]);
    return typed(term, {"int", "float"});
  }

  Operand string(const Term& term) const {
    return term.value.is(Kind::String) ? Operand{Clauses(), to_json(term.value)} : typed(term, {"string"});
  }

  // Where it is surely not null.
  Region present(const Term& term) const {
    const std::string text = argument(term);
    return text.empty() ? Region() : Clauses{text + " !== null"};
  }

  // An argument that is left out reads as undefined, as does one that is passed by keyword.
  Region undefined(const Term& term) const {
    const auto named = std::ranges::find(within_.parameters, term.text, &Term::text);
    const bool meant = dialect_.has_undefined && named != within_.parameters.end() && named->parts.empty();
    return meant ? typed(term, {"undefined"}).premises : Region();
  }

  Condition nullity(std::string_view op, const Term& term, const Value& null) const {
    const Region is_null = typed(term, {"null"}).premises;
    if (op != "===") return {either(is_null, undefined(term)), present(term)};
    const bool plain = null.is(Kind::Null);
    return {plain ? is_null : undefined(term), either(present(term), plain ? undefined(term) : is_null)};
  }

  Condition type_test(const Term& term, std::string_view type) const {
    static const std::map<std::string_view, std::string_view> kinds = {
        {"str", "string"},    {"String", "string"},  {"string", "string"}, {"basestring", "string"}, {"int", "int"},
        {"Integer", "int"},   {"float", "float"},    {"Float", "float"},   {"list", "list"},         {"Array", "list"},
        {"number", "number"}, {"Numeric", "number"}, {"boolean", "bool"},  {"bool", "bool"}};
    const auto found = kinds.find(type);
    // Python 2's int stops where its long begins.
    if (found == kinds.end() || (type == "int" && dialect_.byte_strings)) return {};
    const std::string_view kind = found->second;
    const Region plain = typed(term, {"null", "int", "float", "string", "list", "record"}).premises;
    const Region is_it = kind == "number" ? number(term).premises : typed(term, {kind}).premises;
    if (!plain || !is_it) return {};
    return {is_it, either(both(plain, Clauses{negation((*is_it)[0])}), undefined(term))};
  }

  Condition comparison(std::string_view op, const Term& left, const Term& right) const {
    const bool equality = is_among(op, {"==", "==="});
    const bool null = right.is(Form::Literal) && (right.value.is(Kind::Null) || right.value.is(Tag::Undefined));
    if (null && (equality || op == "is")) return nullity(op, left, right.value);
    if (equality && left.is(Form::Operator, "typeof") && right.value.is(Kind::String)) {
      const std::string& type = right.value.string();
      return is_among(type, {"string", "number", "boolean"}) ? type_test(left[0], type) : Condition();
    }
    if (!equality && !is_among(op, {"<", "<=", ">", ">="})) return {};
    const auto compared = [&](const Operand& a, const Operand& b) {
      return decided(both(a.premises, b.premises), fmt::format("{} {} {}", a.text, equality ? "===" : op, b.text));
    };
    const Condition numbers = compared(number(left), number(right));
    return equality ? merged(numbers, compared(string(left), string(right))) : numbers;
  }

  Condition membership(const Term& item, const Term& choices) const {
    if (!choices.is(Form::Sequence) || choices.parts.empty()) return {};
    const auto read = choices[0].value.is(Kind::String) ? &Translation::string : &Translation::number;
    Clauses texts;
    for (const Term& choice : choices.parts) {
      if (!choice.is(Form::Literal) || !(this->*read)(choice).premises) return {};
      texts.push_back((this->*read)(choice).text);
    }
    const auto [premises, text] = (this->*read)(item);
    return decided(premises, fmt::format("[{}].includes({})", joined(texts, ", "), text));
  }

  Condition question(const Term& call) const {
    const std::string name = called(call);
    if (name == "isinstance") {
      if (!call[2].is(Form::Sequence, "tuple")) return type_test(call[1], dotted(call[2]));
      Condition any{std::nullopt, Clauses()};
      for (const Term& type : call[2].parts) {
        const Condition one = type_test(call[1], dotted(type));
        any = {either(any.holds, one.holds), both(any.fails, one.fails)};
      }
      return any;
    }
    if (name == "Array.isArray") return type_test(call[1], "Array");
    if (is_among(name, {"Number.isInteger", "Number.isFinite", "Number.isNaN", "Number.isSafeInteger"})) {
      const auto [premises, text] = typed(call[1], {"int", "float"});
      return merged(decided(premises, fmt::format("{}({})", name, text)), {{}, type_test(call[1], "number").fails});
    }
    if (!call[0].is(Form::Member)) return {};
    const std::string& method = call[0].text;
    const Term& receiver = call[0][0];
    const Term zero{.form = Form::Literal, .value = 0};
    if (method == "nil?") return nullity("==", receiver, {});
    if (is_among(method, {"is_a?", "kind_of?"})) return type_test(receiver, dotted(call[1]));
    if (is_among(method, {"include?", "includes"}) && call.parts.size() == 2) return membership(call[1], receiver);
    if (method == "empty?") return emptiness(typed(receiver, {"string", "list"}));
    if (method == "zero?") return comparison("==", receiver, zero);
    if (is_among(method, {"negative?", "positive?"})) return comparison(method[0] == 'n' ? "<" : ">", receiver, zero);
    return {};
  }

  static Condition emptiness(const Operand& of) { return decided(of.premises, of.text + ".length === 0"); }

  Condition truth(const Term& term) const {
    const Operand count = number(term), flag = typed(term, {"bool"});
    Condition known = merged(decided(flag.premises, flag.text), {{}, nullity("==", term, {}).holds});
    if (!dialect_.zero_is_false)
      return merged(known, {typed(term, {"int", "float", "string", "list", "record"}).premises});
    // NaN is false in JavaScript, and true in Python.
    known = merged(
        known, decided(count.premises, dialect_.has_undefined ? "Boolean(" + count.text + ")" : count.text + " !== 0"));
    if (dialect_.empty_is_false) return merged(known, inverse(emptiness(typed(term, {"string", "list"}))));
    return merged(merged(known, inverse(emptiness(string(term)))), {typed(term, {"list", "record"}).premises});
  }

  const FunctionDefinition& within_;
  const Dialect& dialect_;
};

}  // namespace

Region both(const Region& a, const Region& b) {
  if (!a || !b) return std::nullopt;
  Clauses all = *a;
  for (const std::string& clause : *b) {
    if (!has(all, clause)) all.push_back(clause);
  }
  return all;
}

Condition translate(const Term& condition, const FunctionDefinition& within, const Dialect& dialect) {
  return Translation(within, dialect).condition(condition);
}

}  // namespace understudy::terms
