// The literals of JavaScript and TypeScript.
#include <algorithm>

#include "bundles/number.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr Escapes kEscapes{.letters = "bfnrtv", .joins_surrogates = true};

Pieces pieces(Node node) {
  if (node.is_any({"string", "template_string"})) {
    return decoded(raw_pieces(node, 1, 1, "template_substitution"), &kEscapes);
  }
  const bool is_key = node.is_any({"shorthand_property_identifier", "shorthand_property_identifier_pattern"}) ||
                      (node.is("property_identifier") && node.role() == "key");
  return is_key || node.is("regex_pattern") ? Pieces{std::string(node.text())} : Pieces();
}

std::optional<Value> number(Node node) {
  const std::optional<Value> found = node.is("number") ? parse_number(node.text(), "n") : std::nullopt;
  if (!found) return std::nullopt;
  return node.text().ends_with('n') ? Value(Tag::BigInt, exact_text(*found)) : from_double(to_double(*found));
}

Node pattern(Node node) {
  if (node.is("regex")) return node.field("pattern");
  const bool makes_one = node.field("constructor").text() == "RegExp" || node.field("function").text() == "RegExp";
  return makes_one ? node.field("arguments").child(0) : Node();
}

bool is_inert(Node node) {
  if (node.is("expression_statement")) return node.child(0).is("string");
  if (node.is("variable_declarator")) return node.field("value").field("function").text() == "require";
  if (node.is("assignment_expression") && node.field("left").text() == "module.exports") {
    const std::vector<Node> members = node.field("right").children();
    return std::ranges::all_of(members, [](Node member) { return member.is("shorthand_property_identifier"); });
  }
  return node.is("import_statement") || node.role() == "source" ||
         is_among(node.field("function").text(), {"require", "import"});
}

bool raises(Node node) {
  const Node function = node.field("function");
  return node.is("throw_statement") || function.text() == "assert" || function.field("object").text() == "assert";
}

}  // namespace

const Lexicon kJavaScriptLexicon{pieces, number, pattern, is_inert, raises, Lexicon::Division::Double};

}  // namespace understudy
