// Python's literals. In Python 2 a plain string holds bytes, and `/` floors.
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr Escapes kText{.letters = "abfnrtv", .unsupported = "N", .long_unicode = true, .keeps_unknown = true};
constexpr Escapes kBytes{.letters = "abfnrtv", .bytes = true, .unicode = false, .keeps_unknown = true};

void undouble_braces(std::string& text) {
  for (size_t at = 0; (at = text.find_first_of("{}", at)) != std::string::npos; ++at) {
    if (text[at + 1] == text[at]) text.erase(at, 1);
  }
}

Pieces pieces(Node node, const Escapes& plain) {
  if (!node.is("string")) return {};
  const std::string_view opening = node.child(0).text();
  const auto has = [&](const char* letters) { return opening.find_first_of(letters) != std::string_view::npos; };
  const size_t quotes = opening.size() - std::min(opening.find_first_of("'\"`"), opening.size());
  // Python 2's `x` is a call of repr, and its ur"" is half raw.
  if (has("`") || (has("uU") && has("rR"))) return {};
  const Escapes* escapes = has("rR") ? nullptr : has("bB") ? &kBytes : has("uU") ? &kText : &plain;
  Pieces found = decoded(raw_pieces(node, opening.size(), quotes, "interpolation"), escapes);
  if (has("fF")) {
    for (std::string& piece : found) undouble_braces(piece);
  }
  return found;
}

std::optional<Value> number(Node node) {
  return node.is_any({"integer", "float"}) ? parse_number(node.text(), "l") : std::nullopt;
}

Node pattern(Node node) {
  const Node function = node.field("function");
  const bool takes_pattern =
      is_among(function.field("object").text(), {"re", "regex"}) &&
      is_among(function.field("attribute").text(),
               {"compile", "match", "fullmatch", "search", "sub", "subn", "split", "findall", "finditer"});
  if (!takes_pattern) return {};
  const Node first = node.field("arguments").child(0);
  return first.is("keyword_argument") && first.field("name").text() == "pattern" ? first.field("value") : first;
}

bool is_inert(Node node) {
  if (node.is("expression_statement")) return node.child(0).is_any({"string", "concatenated_string"});
  return node.is("assignment") && node.field("left").text() == "__all__";
}

bool raises(Node node) { return node.is_any({"raise_statement", "assert_statement"}); }

}  // namespace

const Lexicon kPython3Lexicon{
    [](Node node) { return pieces(node, kText); }, number, pattern, is_inert, raises, Lexicon::Division::Float};
const Lexicon kPython2Lexicon{
    [](Node node) { return pieces(node, kBytes); }, number, pattern, is_inert, raises, Lexicon::Division::Floor};

}  // namespace understudy
