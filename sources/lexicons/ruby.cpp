// Ruby's literals.
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr Escapes kDoubleQuoted{.letters = "abefnrstv", .unsupported = "cCM", .bytes = true};

// Between single quotes, a backslash escapes only itself and the delimiters.
Pieces single_quoted(const std::vector<std::string_view>& raw, const std::string& delimiters) {
  Pieces pieces = decoded(raw, nullptr);
  for (std::string& text : pieces) {
    for (size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
      if (text[at + 1] == '\\' || delimiters.find(text[at + 1]) != std::string::npos) text.erase(at, 1);
    }
  }
  return pieces;
}

// `quoted` has the delimiters: it is `node`, or the %w() that holds it.
Pieces delimited(Node node, Node quoted) {
  const std::string_view opening = quoted.tokens().front().text();
  if (opening.empty()) return {};
  const auto raw = node == quoted
                       ? raw_pieces(node, opening.size(), node.tokens().back().text().size(), "interpolation")
                       : raw_pieces(node, 0, 0, "interpolation");
  if (node.is("regex")) return decoded(raw, nullptr);
  if (!is_among(opening, {"'", ":'"}) && !is_among(opening.substr(0, 2), {"%q", "%w", "%i", "%s"})) {
    return decoded(raw, &kDoubleQuoted);
  }
  return single_quoted(raw, std::string{opening.back(), quoted.text().back()} + (node == quoted ? "" : " \t\n"));
}

Pieces pieces(Node node) {
  if (node.has_error() || node.text().empty()) return {};
  if (node.is_any({"string", "delimited_symbol", "regex"})) return delimited(node, node);
  if (node.is_any({"bare_string", "bare_symbol"})) return delimited(node, node.parent());
  if (node.is("simple_symbol")) return {std::string(node.text().substr(1))};
  if (node.is_any({"hash_key_symbol", "heredoc_content"})) return {std::string(node.text())};
  if (node.is("character")) return decoded({node.text().substr(1)}, &kDoubleQuoted);
  return {};
}

std::optional<Value> number(Node node) {
  return node.is_any({"integer", "float"}) ? parse_number(node.text(), "") : std::nullopt;
}

Node pattern(Node node) {
  if (node.is("regex")) return node;
  const bool makes_one =
      node.field("receiver").text() == "Regexp" && is_among(node.field("method").text(), {"new", "compile"});
  return makes_one ? node.field("arguments").child(0) : Node();
}

bool calls(Node node, std::initializer_list<std::string_view> names) {
  return node.is("call") && is_among(node.field("receiver").text(), {"", "Kernel", "::Kernel"}) &&
         is_among(node.field("method").text(), names);
}

bool is_inert(Node node) { return calls(node, {"require", "require_relative", "autoload"}); }

bool raises(Node node) {
  const bool bare = node.is("identifier") && node.role() != "method" && is_among(node.text(), {"raise", "fail"});
  return bare || calls(node, {"raise", "fail", "throw"});
}

}  // namespace

const Lexicon kRubyLexicon{pieces, number, pattern, is_inert, raises, Lexicon::Division::Floor};

}  // namespace understudy
