#include <algorithm>
#include <cmath>

#include "bundles/text.hpp"
#include "sources/lexicon.hpp"
#include "sources/terms/lowering.hpp"

namespace understudy::terms {
namespace {

bool has_holes(Node array) {
  const std::vector<Node> tokens = array.tokens();
  const auto hole = [](Node before, Node after) { return before.is_any({"[", ","}) && after.is(","); };
  return std::ranges::adjacent_find(tokens, hole) != tokens.end();
}

std::string_view spelled(std::string_view op) {
  return op == "&&" ? "and" : op == "||" ? "or" : op == "!" ? "not" : op;
}

}  // namespace

Term made(Form form, std::string_view text) { return {form, std::string(text)}; }

Term made(Form form, std::string_view text, Term only) {
  Term term = made(form, text);
  term.parts.push_back(std::move(only));
  return term;
}

Term made(Form form, std::string_view text, Term first, Term second) {
  Term term = made(form, text, std::move(first));
  term.parts.push_back(std::move(second));
  return term;
}

Term literal(Value value) { return {.form = Form::Literal, .value = std::move(value)}; }

std::optional<Term> Lowering::atom(Node node) const {
  if (std::optional<Value> number = number_of(node)) return literal(std::move(*number));
  if (node.is_any({"true", "false"})) return literal(node.is("true"));
  if (node.is_any({"none", "nil", "null"})) return literal({});
  if (node.is("undefined")) return literal({Tag::Undefined, {}});
  if (dialect_.has_undefined && is_among(node.text(), {"NaN", "Infinity"})) {
    return literal(node.text() == "NaN" ? std::nan("") : HUGE_VAL);
  }
  if (node.is_any({"identifier", "constant", "instance_variable", "self", "this", "shorthand_property_identifier"})) {
    return made(Form::Name, node.text());
  }
  if (node.is("scope_resolution") && !node.field("scope")) return term(node.field("name"));
  if (node.is_any({"attribute", "member_expression", "scope_resolution"})) {
    return made(Form::Member, node.children().back().text(), term(node.child(0)));
  }
  const bool grouping = node.is_any({"parenthesized_expression", "parenthesized_statements"}) && !node.child(1);
  if (grouping || node.is_any({"await", "await_expression", "as_expression", "non_null_expression"})) {
    return term(node.child(0));
  }
  return std::nullopt;
}

std::optional<Term> Lowering::string(Node node) const {
  const bool symbol = node.is_any({"simple_symbol", "delimited_symbol", "bare_symbol", "hash_key_symbol"});
  const bool joined = node.is_any({"concatenated_string", "chained_string"});
  if (!symbol && !joined && !node.is_any({"string", "template_string", "bare_string", "property_identifier"})) {
    return std::nullopt;
  }
  const Node opening = (joined ? node.child(0) : node).child(0);
  const auto prefixed = [&](const char* letters) {
    return opening.is("string_start") && opening.text().find_first_of(letters) != std::string_view::npos;
  };
  std::optional<std::string> text = text_of(node);
  const bool exact = text && (!unicode_literals_ || prefixed("bBuU"));
  if (exact && dialect_.byte_strings && !prefixed("uU")) return literal(Value::from_bytes(std::move(*text)));
  if (exact && prefixed("bB")) return literal({Tag::Bytes, std::move(*text)});
  if (exact && is_utf8(*text)) {
    if (symbol || dialect_.byte_strings) return literal({symbol ? Tag::Symbol : Tag::Unicode, std::move(*text)});
    return literal(std::move(*text));
  }
  Term whole = made(Form::Template);
  for (const Node part : node.descendants()) {
    if (part.is_any({"interpolation", "template_substitution"})) whole.parts.push_back(term(part.child(0)));
  }
  return whole;
}

std::optional<Term> Lowering::container(Node node) const {
  if (node.is_any({"list", "array", "string_array", "symbol_array", "tuple", "set"}) && !has_holes(node)) {
    return Term{Form::Sequence, std::string(node.is_any({"tuple", "set"}) ? node.kind() : "list"),
                terms(node.children())};
  }
  if (!node.is_any({"dictionary", "hash", "object"})) return std::nullopt;
  Term table = made(Form::Table);
  for (const Node entry : node.children()) {
    const Node key = entry.is("pair") ? entry.field("key") : entry.field("name");
    Term name = entry.is("shorthand_property_identifier") ? literal(entry.text()) : term(key);
    if (entry.is("method_definition")) name = literal(key.text());
    // Ruby's "a": is a symbol, and JavaScript's 1: a string.
    if (node.is("hash") && entry.has_token(":") && name.value.is(Kind::String)) name.value = {Tag::Symbol, name.value};
    if (node.is("object") && name.value.is(Kind::Int)) name.value = std::to_string(name.value.integer());
    if (node.is("object") && (!name.value.is(Kind::String) || name.value == "__proto__")) name = {};
    table.parts.push_back(std::move(name));
    table.parts.push_back(term(entry.is("pair") ? entry.field("value") : entry));
  }
  return table;
}

std::optional<Term> Lowering::call(Node node) const {
  if (node.is("keyword_argument")) return made(Form::Keyword, node.field("name").text(), term(node.field("value")));
  if (node.is("pair") && node.field("key").is("hash_key_symbol")) {
    return made(Form::Keyword, node.field("key").text(), term(node.field("value")));
  }
  if (!node.is_any({"call", "call_expression", "new_expression"})) return std::nullopt;
  const Node arguments = node.field("arguments"), receiver = node.field("receiver");
  if (arguments && !arguments.is_any({"arguments", "argument_list"})) return std::nullopt;
  if (const auto module = text_of(arguments.child(0)); module && node.field("function").text() == "require") {
    return made(Form::Module, *module);
  }
  Term whole = made(Form::Call, "",
                    node.is("new_expression") ? made(Form::Member, "new", term(node.field("constructor")))
                    : node.field("function")  ? term(node.field("function"))
                    : receiver                ? made(Form::Member, node.field("method").text(), term(receiver))
                                              : made(Form::Name, node.field("method").text()));
  for (const Node argument : arguments.children()) whole.parts.push_back(term(argument));
  if (node.field("block")) whole.parts.push_back(term(node.field("block")));
  if (!node.field("method") || receiver || !is_among(whole[0].text, {"raise", "fail"})) return whole;
  whole.parts.erase(whole.parts.begin());
  whole.form = Form::Raise;
  return whole;
}

std::optional<Term> Lowering::operation(Node node) const {
  if (node.is_any({"not_operator", "unary", "unary_operator", "unary_expression"})) {
    return made(Form::Operator, spelled(node.tokens()[0].text()), term(node.child(0)));
  }
  if (node.is_any({"boolean_operator", "binary", "binary_operator", "binary_expression"})) {
    return made(Form::Operator, spelled(node.field("operator").text()), term(node.field("left")),
                term(node.field("right")));
  }
  if (!node.is("comparison_operator")) return std::nullopt;
  // `a < b < c` is two comparisons. A longer chain, or one with more than a name between, is left unknown.
  const std::vector<Node> operands = node.children();
  if (operands.size() > 3 || (operands.size() == 3 && !operands[1].is("identifier"))) return std::nullopt;
  const auto comparison = [&](size_t left) {
    std::string op;
    for (const Node token : node.tokens()) {
      if (token.begin() >= operands[left].end() && token.end() <= operands[left + 1].begin()) op = token.kind();
    }
    return made(Form::Operator, op, term(operands[left]), term(operands[left + 1]));
  };
  return operands.size() == 2 ? comparison(0) : made(Form::Operator, "and", comparison(0), comparison(1));
}

}  // namespace understudy::terms
