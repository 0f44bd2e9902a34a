// Ruby's literals, constants and operators.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"
#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

bool can_change(const Type& type) {
  return is_plain(constant(type), Sort::String) ||
         (is_reference(type) && !type.is(Sort::Union) && !type.name.starts_with("(range"));
}

}  // namespace

std::vector<Expr> Reader::values(const std::vector<Node>& nodes) {
  return values_of(nodes, [this](Node node) { return value(node); });
}

Expr Reader::condition(Node node) {
  if (node.is("parenthesized_statements") && node.children().size() == 1) return condition(node.child(0));
  if (node.is("range")) unsupported(node, "a flip-flop");
  const Node symbol = node.field("operator");
  if (!node.is("binary") || !symbol.is_any({"&&", "and", "||", "or"})) return truthy(b_, value(node));
  return short_circuit(b_, symbol.is_any({"&&", "and"}), condition(node.field("left")),
                       [&] { return condition(node.field("right")); });
}

Expr Reader::logical(std::string_view symbol, const Expr& left, const Yield& right) {
  const Expr holds = truthy(b_, left);
  if (symbol == "&&" || symbol == "and") return b_.choose(holds, right, [&] { return left; });
  return b_.choose(
      holds, [&] { return without_null(left); }, right);
}

Expr Reader::string(Node node) {
  Expr result = b_.text("");
  if (node.is("chained_string")) {
    for (const Node each : node.children()) result = concatenated(result, string(each));
    return result;
  }
  const Pieces pieces = node.grammar().lexicon->pieces(node);
  if (pieces.empty() || !std::ranges::all_of(pieces, is_utf8)) unsupported(node);
  return interpolated(b_, node, pieces, [&](Node hole) { return text_of_value(b_, sequence(hole)); });
}

Expr Reader::named(Node node) {
  static const std::map<std::string_view, double> numbers = {
      {"Math::PI", std::numbers::pi}, {"Math::E", std::numbers::e}, {"Float::INFINITY", HUGE_VAL},
      {"Float::NAN", std::nan("")},   {"Float::MAX", DBL_MAX},      {"Float::EPSILON", DBL_EPSILON}};
  const std::optional<Declared> found = constant_named(sources_, node);
  if (!found && numbers.contains(node.text())) return real(numbers.at(node.text()));
  if (!found || found->is != Declared::Is::Constant) unsupported(node);
  b_.assume(kConstantsHold);
  Expr held = b_.outer_constant(found->node, [&] { return value(found->node); });
  if (holds(held.type(), can_change)) {
    const auto is_deep = [](const Type& each) { return holds(each, is_reference); };
    require_unchanged(sources_, *found, std::ranges::any_of(held.type().parts, is_deep));
  }
  return held;
}

Expr Reader::hash(Node node) {
  std::vector<Expr> keys, items;
  for (const Node pair : node.children()) {
    const Node key = pair.field("key");
    if (!pair.is("pair")) unsupported(pair);
    const std::optional<std::string> label = pair.has_token(":") ? text_of(key) : std::nullopt;
    if (pair.has_token(":") && !label) unsupported(pair);
    keys.push_back(label ? symbol(b_, *label) : value(key));
    items.push_back(pair.field("value") ? value(pair.field("value")) : b_.read(variable(key)));
  }
  return table(keys, items);
}

Expr Reader::unary(Node node) {
  const std::string_view symbol = node.field("operator").kind();
  if (symbol == "!" || symbol == "not")
    return b_.split(condition(node.child(0)), [](const Expr& holds) { return !holds; });
  if (!is_among(symbol, {"-", "+", "~"})) unsupported(node);
  return b_.split(value(node.child(0)), [&](const Expr& x) {
    if (symbol == "+" && (is_plain_number(x) || is_plain(x, Sort::String))) return x;
    if (!is_plain_number(x) || (symbol == "~" && x.is(Sort::Float))) unsuited(symbol, {x});
    return symbol == "-" ? negated(x) : -x - integer(1);
  });
}

// Nothing unless `name` is one of Ruby's own classes.
std::optional<Expr> Reader::is_instance(const Expr& value, Node name) {
  const std::string_view wanted = name.text();
  if (!is_among(wanted, {"Integer", "Float", "Numeric", "String", "Symbol", "Array", "Hash", "NilClass"}) ||
      constant_named(sources_, name)) {
    return std::nullopt;
  }
  return b_.split(outward(value), [&](const Expr& x) {
    if (x.is(Sort::Opaque) || !x.type().name.empty()) unsuited("is_a?", {x});
    const std::string_view own = x.is(Sort::Int)      ? "Integer"
                                 : x.is(Sort::Float)  ? "Float"
                                 : x.is(Sort::String) ? (is_plain(x, Sort::String) ? "String" : "Symbol")
                                 : x.is(Sort::List)   ? "Array"
                                 : x.is(Sort::Record) ? "Hash"
                                 : x.is(Sort::Null)   ? "NilClass"
                                                      : "";
    return truth(own == wanted || (wanted == "Numeric" && x.type().is_number()));
  });
}

Expr Reader::value(Node node) {
  if (node.is_any({"integer", "float"})) return number_literal(node);
  if (node.is_any({"true", "false"})) return truth(node.is("true"));
  if (node.is("nil")) return null();
  if (node.is_any({"string", "chained_string", "bare_string", "character"})) return string(node);
  if (node.is_any({"simple_symbol", "delimited_symbol", "bare_symbol"})) {
    const std::optional<std::string> name = text_of(node);
    if (!name) unsupported(node);
    return symbol(b_, *name);
  }
  if (const std::optional<Var> found = local(node)) return b_.read(*found);
  if (node.is("instance_variable")) return field(object(node), node.text().substr(1));
  if (node.is("identifier") || is_call(node)) return call(node);
  if (node.is_any({"constant", "scope_resolution"})) return named(node);
  if (node.is_any({"parenthesized_statements", "then", "else", "do", "block_body"})) return sequence(node);
  if (node.is_any({"body_statement", "begin"})) return body(node);
  if (node.is_any({"if", "elsif", "unless", "if_modifier", "unless_modifier", "conditional"})) return conditional(node);
  if (node.is("case")) return selection(node);
  if (node.is_any({"while", "until", "while_modifier", "until_modifier", "for"})) return repetition(node);
  if (node.is_any({"return", "break", "next"})) return jump(node);
  if (node.is("rescue_modifier")) return rescued([&] { return value(node.field("body")); }, {node}, {});
  if (node.is("assignment")) return assignment(node);
  if (node.is("operator_assignment")) return operator_assignment(node);
  if (node.is("unary")) return unary(node);
  if (node.is("hash")) return hash(node);
  if (node.is_any({"array", "right_assignment_list", "string_array", "symbol_array"}))
    return make(Op::MakeList, values(node.children()));
  if (node.is("range")) {
    const Expr from = node.field("begin") ? value(node.field("begin")) : null();
    const Expr to = node.field("end") ? value(node.field("end")) : null();
    for (const Expr& end : {from, to}) {
      if (end.is(Sort::Float)) b_.unsupported_if(make(Op::IsNan, {end}), "a range of NaN");
    }
    return range(from, to, node.field("operator").is(".."));
  }
  if (node.is("element_reference")) {
    std::vector<Expr> given = values(node.children());
    const Expr receiver = given.front();
    given.erase(given.begin());
    return element(receiver, given);
  }
  if (!node.is("binary")) unsupported(node);
  const std::string_view symbol = node.field("operator").kind();
  if (symbol == "<<") return append(node);
  const Expr left = value(node.field("left"));
  const Yield right = [&] { return value(node.field("right")); };
  return is_among(symbol, {"&&", "and", "||", "or"}) ? logical(symbol, left, right)
                                                     : binary(b_, node, symbol, left, right());
}

}  // namespace understudy::ruby
