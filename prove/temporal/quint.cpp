// A system as a Quint module. It is written from the formulas, so JavaScript's remainder keeps its meaning.
#include <fmt/core.h>

#include <algorithm>

#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/contracts/numbers.hpp"
#include "prove/temporal/system.hpp"

namespace understudy::temporal {

using namespace smt;

namespace {

// Quint's back ends differ on negative operands, so these give it none.
constexpr std::string_view kDivision = R"(  pure def magnitude(a: int): int = if (a < 0) -a else a
  pure def quotient(a: int, b: int): int = (if ((a < 0) == (b < 0)) 1 else -1) * (magnitude(a) / magnitude(b))
  pure def remainder(a: int, b: int): int = a - b * quotient(a, b)
  pure def floor_quotient(a: int, b: int): int = quotient(a, b) - (if (remainder(a, b) * b < 0) 1 else 0)
  pure def floor_remainder(a: int, b: int): int = a - b * floor_quotient(a, b)

)";

// The prefix keeps a name apart from Quint's own.
std::string identifier(std::string_view prefix, std::string_view name) {
  std::string made(prefix);
  for (const unsigned char c : name)
    made += std::isalnum(c) || c == '_' ? std::string(1, static_cast<char>(c)) : fmt::format("_{:02x}", c);
  return made;
}

std::string text_of(Term term) {
  static const std::map<Op, std::string_view> forms = {{Op::Not, "not({0})"},
                                                       {Op::And, "({0} and {1})"},
                                                       {Op::If, "(if ({0}) {1} else {2})"},
                                                       {Op::Same, "({0} == {1})"},
                                                       {Op::Less, "({0} < {1})"},
                                                       {Op::Add, "({0} + {1})"},
                                                       {Op::Multiply, "({0} * {1})"},
                                                       {Op::Within, "{0}"},
                                                       {Op::FloorDivide, "floor_quotient({0}, {1})"},
                                                       {Op::FloorModulo, "floor_remainder({0}, {1})"},
                                                       {Op::TruncateDivide, "quotient({0}, {1})"},
                                                       {Op::Remainder, "remainder({0}, {1})"}};
  if (!term.is(Sort::Int) && !term.is(Sort::Bool)) throw TooLarge("Quint has only integers");
  if (term.is(Op::Input)) return identifier("v_", term->name);
  if (term.is(Op::Constant) && term.is(Sort::Bool)) return term.is_true() ? "true" : "false";
  if (term.is(Op::Constant)) return term->range.low < 0 ? "(" + exact_text(term->value) + ")" : exact_text(term->value);
  if (!forms.contains(term->op)) throw TooLarge("Quint lacks an operation that the model uses");
  std::array<std::string, 3> parts;
  std::ranges::transform(term->operands, parts.begin(), text_of);
  return fmt::format(fmt::runtime(forms.at(term->op)), parts[0], parts[1], parts[2]);
}

std::string action_text(const std::string& name, Term guard, const Terms& state, const Terms& next) {
  std::string text = fmt::format("  action {} = all {{\n    {},\n", name, text_of(guard));
  for (size_t at = 0; at < state.size(); ++at)
    text += fmt::format("    {}' = {},\n", text_of(state[at]), text_of(next[at]));
  return text + "  }\n\n";
}

}  // namespace

std::string quint_module(const System& system, const std::string& name) {
  const Terms state = system.any_state("");
  std::string text;
  Terms start;
  for (const Variable& each : system.variables) {
    text += fmt::format("  var {}: {}\n", identifier("v_", each.name), each.sort == Sort::Int ? "int" : "bool");
    if (each.start) start.push_back(system.value_in(*each.start, each.sort, state).first);
    if (!each.start || !start.back().is(Op::Constant)) throw TooLarge("`" + each.name + "` has no constant `init`");
  }
  text += "\n" + action_text("init", truth(true), state, start);
  std::vector<std::string> names;
  for (const Action& action : system.actions) {
    const Move move = system.move(action, state);
    text += action_text(names.emplace_back(identifier("do_", action.name)), move.is_enabled, state, move.next);
  }
  text += names.empty() ? action_text("step", truth(false), state, state)
                        : "  action step = any { " + joined(names, ", ") + " }\n\n";
  for (const Property& each : system.properties)
    text +=
        fmt::format("  val {} = {}\n", identifier("always_", each.name), text_of(system.truth_in(each.clause, state)));
  const bool divides = text.find("quotient(") != std::string::npos || text.find("remainder(") != std::string::npos;
  return fmt::format("module {} {{\n{}{}}}\n", identifier("model_", name), divides ? kDivision : "", text);
}

}  // namespace understudy::temporal
