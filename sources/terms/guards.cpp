#include "sources/terms/guards.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/terms/conditions.hpp"

namespace understudy::terms {
namespace {

// Well within what an expression may chain.
constexpr size_t kMostClauses = 60;

// A decorator may catch the error or change the arguments; so may a `rescue`; and a generator's body runs later.
bool runs_as_written(const Term& function) {
  const auto harmless = [](const Term& mark) { return is_among(dotted(mark), {"staticmethod", "classmethod"}); };
  const auto intercepts = [](const Term& part) {
    return part.is(Form::Unknown, "rescue") || part.is(Form::Unknown, "ensure");
  };
  const auto computes = [](const Term& parameter) {
    return parameter[0].is(Form::Call) || parameter[0].is(Form::Raise);
  };
  return std::ranges::all_of(function.marks, harmless) && std::ranges::none_of(function.parts, intercepts) &&
         std::ranges::none_of(function.heads, computes);
}

class GuardReader {
 public:
  GuardReader(const FunctionDefinition& definition, const Definitions& all) : definition_(definition), all_(all) {}

  // Returns where control surely comes out of `statements` with nothing done, if it went in at `reached`.
  Region read(const std::vector<Term>& statements, Region reached) {
    for (const Term& statement : statements) {
      if (!reached) break;
      reached = read(statement, reached);
    }
    return reached;
  }

  std::vector<Guard> guards;

 private:
  Region read(const Term& statement, const Region& reached) {
    if (statement.is(Form::Raise)) add(reached, raised_by(statement), statement.line);
    if (!statement.is(Form::If) && !statement.is(Form::Assert)) return std::nullopt;
    const Condition condition = translate(statement[0], definition_, all_.dialect());
    if (statement.is(Form::Assert)) {
      if (cannot_fail(statement, 1)) add(both(reached, condition.fails), "AssertionError", statement.line);
      return both(reached, condition.holds);
    }
    const Region after_first = read(statement[1].parts, both(reached, condition.holds));
    const Region after_second =
        statement[2].is(Form::Block) ? read(statement[2].parts, both(reached, condition.fails)) : Region();
    return after_second ? after_second : after_first;
  }

  void add(const Region& region, const std::string& error, int line) {
    if (region && !region->empty() && region->size() <= kMostClauses && !error.empty())
      guards.push_back({joined(*region, " && "), error, line});
  }

  // Empty if it is not known.
  std::string raised_by(const Term& raise) const {
    const Term& first = raise[0];
    const bool text = first.value.is(Kind::String) || first.is(Form::Template);
    if (text) return cannot_fail(raise, 0) ? std::string(all_.dialect().text_error) : "";
    if (!cannot_fail(raise, 1) || (first.is(Form::Call) && !cannot_fail(first, 1))) return "";
    const bool constructs = first.is(Form::Call) && first[0].is(Form::Member, "new");
    // To throw a JavaScript class is to throw no error.
    if (!first.is(Form::Call) && all_.dialect().has_undefined) return "";
    const std::string name = constructs ? dotted(first[0][0]) : called(first);
    const std::string found = name == "Exception" ? name : all_.error_class(name, definition_.owner);
    return reported_name(found, all_.dialect());
  }

  bool cannot_fail(const Term& whole, size_t first) const {
    return std::all_of(whole.parts.begin() + std::min(first, whole.parts.size()), whole.parts.end(),
                       [&](const Term& part) { return cannot_fail(part); });
  }

  // Making the message must not raise an error of its own, as Python's `"bad size " + size` does.
  bool cannot_fail(const Term& term) const {
    if (term.is(Form::Literal) || term.is(Form::Name)) return true;
    if (term.is(Form::Template) || term.is(Form::Sequence) || term.is(Form::Keyword)) return cannot_fail(term, 0);
    if (term.is(Form::Operator, "typeof")) return cannot_fail(term, 0);
    if (term.is(Form::Operator, "+")) {
      const auto is_text = [](const Term& side) {
        return !side.is(Form::Name) && !is_among(type_name(side.value), {"int", "float"});
      };
      return cannot_fail(term, 0) && (all_.dialect().has_undefined || std::ranges::all_of(term.parts, is_text));
    }
    if (term.is(Form::Operator, "%")) return takes_anything(term[0].value) && cannot_fail(term, 1);
    if (!term.is(Form::Call)) return false;
    const bool formats =
        term[0].is(Form::Member, "format") && term[0][0].value.is(Kind::String) &&
        term[0][0].value.string().find_first_of(":.[", term[0][0].value.string().find('{')) == std::string::npos;
    const bool shows = is_among(called(term), {"str", "repr", "String"}) ||
                       (is_among(term[0].text, {"inspect", "to_s", "class"}) && cannot_fail(term[0][0]));
    return (formats || shows) && cannot_fail(term, 1);
  }

  // Whether a format has only %s and %r.
  static bool takes_anything(const Value& format) {
    if (!format.is(Kind::String)) return false;
    const std::vector<std::string> pieces = split(format.string(), '%');
    return std::all_of(pieces.begin() + !pieces.empty(), pieces.end(),
                       [](const std::string& piece) { return piece.starts_with('s') || piece.starts_with('r'); });
  }

  const FunctionDefinition& definition_;
  const Definitions& all_;
};

}  // namespace

std::vector<Guard> guards_of(const FunctionDefinition& definition, const Definitions& all) {
  if (!definition.function || !runs_as_written(*definition.function)) return {};
  GuardReader reader(definition, all);
  reader.read(definition.function->parts, std::vector<std::string>());
  return std::move(reader.guards);
}

}  // namespace understudy::terms
