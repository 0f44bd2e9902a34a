// Java's literals.
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr Escapes kEscapes{.letters = "bfnrst", .joins_surrogates = true};

Pieces pieces(Node node) {
  const bool text_block = node.text().starts_with(R"(""")");
  if (!node.is_any({"string_literal", "character_literal"}) || text_block) return {};
  return decoded(raw_pieces(node, 1, 1), &kEscapes);
}

std::optional<Value> number(Node node) {
  const bool is_number = node.kind().ends_with("_integer_literal") || node.is("decimal_floating_point_literal");
  return is_number ? parse_number(node.text(), "lfd") : std::nullopt;
}

Node pattern(Node node) {
  const std::string_view method = node.is("method_invocation") ? node.field("name").text() : "";
  const bool takes_one = is_among(method, {"matches", "replaceAll", "replaceFirst", "split"}) ||
                         (method == "compile" && node.field("object").text().ends_with("Pattern"));
  return takes_one ? node.field("arguments").child(0) : Node();
}

bool is_inert(Node node) { return node.is("annotation"); }

bool raises(Node node) { return node.is_any({"throw_statement", "assert_statement"}); }

}  // namespace

const Lexicon kJavaLexicon{pieces, number, pattern, is_inert, raises, Lexicon::Division::Truncate};

}  // namespace understudy
