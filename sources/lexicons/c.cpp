// C's literals.
#include "bundles/number.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr Escapes kEscapes{.letters = "abefnrtv", .bytes = true, .long_unicode = true};

Pieces pieces(Node node) {
  if (!node.is_any({"string_literal", "char_literal"})) return {};
  return decoded(raw_pieces(node, node.text().find_first_of("'\"") + 1, 1), &kEscapes);
}

// The grammar makes a sign part of the number.
std::optional<Value> number(Node node) {
  if (!node.is("number_literal")) return std::nullopt;
  const std::string_view text = node.text();
  std::optional<Value> found = parse_number(text.substr(text.starts_with('-') || text.starts_with('+')), "ulf");
  if (!found || !text.starts_with('-')) return found;
  return is_integer(*found) ? exact_arithmetic('-', 0, *found) : Value(-found->real());
}

Node pattern(Node node) {
  return node.field("function").text() == "regcomp" ? node.field("arguments").child(1) : Node();
}

bool is_inert(Node node) { return node.is("preproc_include"); }

bool raises(Node node) { return is_among(node.field("function").text(), {"assert", "abort"}); }

}  // namespace

const Lexicon kCLexicon{pieces, number, pattern, is_inert, raises, Lexicon::Division::Truncate};

}  // namespace understudy
