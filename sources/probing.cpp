#include "sources/probing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sources/grammar.hpp"
#include "sources/syntax.hpp"

namespace understudy {
namespace {

// The three grammars' kinds do not clash, so one set of rules serves them all.

bool is_opaque(Node node) {
  return node.is_any({"string", "template_string", "regex", "heredoc_body", "ambient_declaration", "enum_declaration",
                      "type_annotation", "decorator"}) ||
         node.has_token("defined?");
}

bool is_junction(Node node) {
  return node.is_any({"binary_expression", "binary", "boolean_operator"}) &&
         is_among(node.field("operator").kind(), {"&&", "||", "??", "and", "or"});
}

bool is_comparison(Node node) {
  const auto compares = [](Node token) { return token.is_any({"<", "<=", ">", ">=", "==", "!=", "===", "!=="}); };
  return node.is_any({"binary_expression", "binary", "comparison_operator"}) &&
         std::ranges::any_of(node.tokens(), compares);
}

// Whether the program goes by its truth. Where that is only a wrapper or a junction, its parts tell more.
bool is_tested(Node node) {
  if (is_junction(node) || node.is_any({"parenthesized_expression", "parenthesized_statements"})) return false;
  if (node.is_any({"return", "next", "break", "redo", "retry", "empty_statement", "expression_statement"}))
    return false;
  if (is_comparison(node)) return true;
  while (node.parent().is_any({"parenthesized_expression", "parenthesized_statements"}) &&
         node.parent().children().size() == 1)
    node = node.parent();
  const Node parent = node.parent();
  return node.role() == "condition" || is_junction(parent) || parent.is("if_clause") ||
         (parent.is("conditional_expression") && parent.child(1) == node);
}

// The statement before which a probe may stand to show that a block ran.
Node opening_of(Node block) {
  std::vector<Node> statements;
  if (block.is_any({"statement_block", "block", "body_statement", "block_body", "then", "else", "do"}) &&
      !block.field("body")) {
    statements = block.children();
  } else if (block.is_any({"switch_case", "switch_default"})) {
    statements = {block.field("body")};
  }
  for (const Node statement : statements) {
    const bool directive =
        statement.is("expression_statement") && statement.child(0).is_any({"string", "concatenated_string"});
    if (directive || statement.text().starts_with("super")) continue;
    // Python's compound statements must start their lines.
    const bool compound =
        block.is("block") && (statement.last_line() > statement.line()
                                  ? !statement.is_any({"expression_statement", "return_statement", "raise_statement"})
                                  : statement.has_token(":"));
    return compound || statement.is_any({"rescue", "ensure", "else", "heredoc_body", "block_parameters"}) ? Node()
                                                                                                          : statement;
  }
  return {};
}

class Prober {
 public:
  Prober(Node root, std::string_view receiver, uint64_t& next) : root_(root), receiver_(receiver), next_(next) {}

  std::string text() {
    copied_ = root_.begin();
    visit(root_, "");
    copy_to(root_.end());
    // The root starts at the first token.
    return std::string(root_.line() - 1, '\n') + out_;
  }

 private:
  uint64_t number() { return std::exchange(next_, next_ + 4); }

  void copy_to(size_t end) {
    out_ += root_.text().substr(copied_ - root_.begin(), end - copied_);
    copied_ = end;
  }

  // `around` opens a probe that the parent wants around this node.
  void visit(Node node, const std::string& around) {
    const bool tested = is_tested(node);
    if (tested || !around.empty()) copy_to(node.begin());
    out_ += around;
    if (tested) out_ += fmt::format("{}.t({},(", receiver_, number());
    if (!is_opaque(node)) visit_children(node);
    if (tested || !around.empty()) copy_to(node.end());
    out_.append((tested ? 2 : 0) + (around.empty() ? 0 : 2), ')');
  }

  void visit_children(Node node) {
    const Node opening = opening_of(node);
    const std::vector<Node> children = node.children();
    const bool comparison = is_comparison(node);
    const uint64_t site = comparison ? next_ : 0;
    if (comparison) next_ += 4 * children.size();
    for (size_t i = 0; i < children.size(); ++i) {
      if (children[i] == opening) {
        copy_to(opening.begin());
        out_ += fmt::format("{}.t({},1);", receiver_, number());
      }
      visit(children[i], comparison ? fmt::format("{}.{}({},(", receiver_, i == 0 ? 'l' : 'r', site + 4 * i) : "");
    }
  }

  Node root_;
  std::string_view receiver_;
  uint64_t& next_;
  std::string out_;
  size_t copied_ = 0;
};

}  // namespace

std::optional<std::string> with_probes(const fs::path& file, uint64_t& next) {
  const Grammar* grammar = grammar_of(file);
  if (!grammar || grammar->probe_receiver.empty()) return std::nullopt;
  const std::optional<SourceFile> source = SourceFile::read(file);
  if (!source || source->root().has_error()) return std::nullopt;
  return Prober(source->root(), grammar->probe_receiver, next).text();
}

}  // namespace understudy
