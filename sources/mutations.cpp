#include "sources/mutations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

struct Swap {
  std::string_view kind;
  std::vector<std::string_view> others;
};

// A comparison is moved by one, and turned round.
const std::map<std::string_view, Swap> kSwaps = {
    {"<", {"relational", {"<=", ">="}}}, {"<=", {"relational", {"<", ">"}}}, {">", {"relational", {">=", "<="}}},
    {">=", {"relational", {">", "<"}}},  {"==", {"relational", {"!="}}},     {"!=", {"relational", {"=="}}},
    {"===", {"relational", {"!=="}}},    {"!==", {"relational", {"==="}}},   {"is", {"relational", {"is not"}}},
    {"is not", {"relational", {"is"}}},  {"not in", {"relational", {"in"}}}, {"=~", {"relational", {"!~"}}},
    {"!~", {"relational", {"=~"}}},      {"..", {"relational", {"..."}}},    {"...", {"relational", {".."}}},
    {"+", {"arithmetic", {"-"}}},        {"-", {"arithmetic", {"+"}}},       {"*", {"arithmetic", {"/"}}},
    {"/", {"arithmetic", {"*"}}},        {"//", {"arithmetic", {"/"}}},      {"%", {"arithmetic", {"/"}}},
    {"**", {"arithmetic", {"*"}}},       {"+=", {"arithmetic", {"-="}}},     {"-=", {"arithmetic", {"+="}}},
    {"*=", {"arithmetic", {"/="}}},      {"/=", {"arithmetic", {"*="}}},     {"//=", {"arithmetic", {"*="}}},
    {"%=", {"arithmetic", {"/="}}},      {"++", {"arithmetic", {"--"}}},     {"--", {"arithmetic", {"++"}}},
    {"<<", {"arithmetic", {">>"}}},      {">>", {"arithmetic", {"<<"}}},     {">>>", {"arithmetic", {">>"}}},
    {"&", {"logical", {"|"}}},           {"|", {"logical", {"&"}}},          {"^", {"logical", {"|"}}},
    {"&=", {"logical", {"|="}}},         {"|=", {"logical", {"&="}}},        {"^=", {"logical", {"|="}}},
    {"&&", {"logical", {"||"}}},         {"||", {"logical", {"&&"}}},        {"??", {"logical", {"||"}}},
    {"and", {"logical", {"or"}}},        {"or", {"logical", {"and"}}},
};

const std::map<std::string_view, std::string_view> kOtherTruth = {
    {"true", "false"}, {"false", "true"}, {"True", "False"}, {"False", "True"}};

// How a language says "not", "do nothing", and "is not among".
struct Dialect {
  std::string_view negation, nothing, not_in;
};

Dialect dialect_of(const Grammar& grammar) {
  static const std::map<std::string_view, Dialect> kUnlikeC = {
      {"python3", {"not ", "pass", "not in"}}, {"python2", {"not ", "pass", "not in"}}, {"ruby", {"!", "nil"}}};
  const auto found = kUnlikeC.find(grammar.name);
  return found == kUnlikeC.end() ? Dialect{"!", ";"} : found->second;
}

bool is_operation(Node node) {
  return node.is_any({"binary_expression", "binary", "binary_operator", "boolean_operator", "comparison_operator",
                      "augmented_assignment", "augmented_assignment_expression", "operator_assignment",
                      "assignment_expression", "update_expression", "range"});
}

bool is_function(Node node) {
  return node.is_any({"function_definition", "function_declaration", "function_expression", "arrow_function",
                      "generator_function", "generator_function_declaration", "method", "singleton_method",
                      "method_definition", "method_declaration", "constructor_declaration"});
}

bool is_left_alone(Node node) {
  if (node.is_any({"type", "type_annotation", "type_arguments", "type_alias_declaration", "interface_declaration",
                   "annotation", "preproc_include"}))
    return true;
  const std::string_view condition = node.field("condition").text();
  const auto mentions = [&](const char* word) { return condition.find(word) != std::string_view::npos; };
  return node.grammar().lexicon->is_inert(node) || mentions("__main__") || mentions("__FILE__") ||
         mentions("require.main") || (node.is("expression_statement") && node.child(0).is("string"));
}

// "!", "not" or "-", if that is all that it does to its operand.
std::string_view prefix_of(Node node) {
  if (!node.is_any({"unary_expression", "unary", "unary_operator", "not_operator"})) return "";
  const std::string_view sign = node.tokens()[0].text();
  return is_among(sign, {"!", "not", "-"}) ? sign : "";
}

Node condition_of(Node node) {
  if (node.kind().starts_with("switch") || node.kind().starts_with("preproc")) return {};
  Node condition = node.field("condition");
  if (!condition && node.is("conditional_expression")) condition = node.child(1);
  if (node.is("if_clause")) condition = node.child(0);
  while (condition.is_any({"parenthesized_expression", "expression_statement"})) condition = condition.child(0);
  return condition.is("empty_statement") ? Node() : condition;
}

bool is_removable(Node node) {
  const Node parent = node.parent();
  // To lose a function's last word is noticed by any call.
  if (node.is_any({"return_statement", "return"})) return !is_function(parent.parent());
  if (node.is_any({"expression_statement", "raise_statement", "throw_statement", "break_statement",
                   "continue_statement", "delete_statement"}))
    return !is_among(node.role(), {"initializer", "condition"});
  return node.is_any({"call", "assignment", "operator_assignment", "break", "next"}) &&
         (parent.is_any({"body_statement", "then", "else", "do", "block_body"}) ||
          (parent.kind().ends_with("_modifier") && node.role() == "body"));
}

class Mutator {
 public:
  explicit Mutator(const Grammar& grammar) : dialect_(dialect_of(grammar)) {}

  void visit(Node node, bool in_function) {
    if (is_left_alone(node)) return;
    if (in_function && is_removable(node)) add("statement", node, dialect_.nothing);
    if (const Node condition = condition_of(node)) negate(condition);
    if (is_operation(node)) swap_operators(node);
    if (const std::string_view sign = prefix_of(node); !sign.empty()) {
      add(sign == "-" ? "arithmetic" : "condition", node, node.children().back().text());
    }
    change_constant(node);
    for (const Node child : node.children()) visit(child, in_function || is_function(node));
  }

  std::vector<Mutation> found;

 private:
  void add(std::string_view kind, Node node, std::string_view replacement) {
    found.push_back({kind, node.begin(), node.end(), std::string(replacement), node.line()});
  }

  void swap_operators(Node node) {
    for (const Node token : node.tokens()) {
      if (token.is("in") && !dialect_.not_in.empty()) add("relational", token, dialect_.not_in);
      const auto swap = kSwaps.find(token.kind());
      if (swap == kSwaps.end()) continue;
      for (const std::string_view other : swap->second.others) add(swap->second.kind, token, other);
    }
  }

  // Unless another mutation does just that.
  void negate(Node condition) {
    const auto swap = kSwaps.find(condition.field("operator").kind());
    const bool compares =
        condition.is("comparison_operator") || (swap != kSwaps.end() && swap->second.kind == "relational");
    if (compares || !prefix_of(condition).empty() || kOtherTruth.contains(condition.text())) return;
    add("condition", condition, fmt::format("{}({})", dialect_.negation, condition.text()));
  }

  void change_constant(Node node) {
    const std::string_view text = node.text();
    if (node.is_any({"true", "false"}) && kOtherTruth.contains(text)) add("constant", node, kOtherTruth.at(text));
    if (node.is_any({"string", "string_literal", "template_string"}) && node.tokens().size() > 1) {
      const Node closing = node.tokens().back();
      add("constant", closing, fmt::format("X{}", closing.text()));
    }
    const std::optional<Value> number = node.grammar().lexicon->number(node);
    if (!number) return;
    const bool plain = text.size() < 18 && number->is(Kind::Int) && text == std::to_string(number->integer());
    for (const int step : {1, -1}) {
      // A literal has no sign.
      if (plain && number->integer() + step >= 0) add("constant", node, std::to_string(number->integer() + step));
      if (!plain)
        add("constant", node, fmt::format("({} {} 1{})", text, step > 0 ? '+' : '-', text.ends_with('n') ? "n" : ""));
    }
  }

  Dialect dialect_;
};

}  // namespace

std::vector<Mutation> mutations_of(const SourceFile& source) {
  Mutator mutator(source.root().grammar());
  mutator.visit(source.root(), false);
  std::ranges::stable_sort(mutator.found, {}, &Mutation::begin);
  return std::move(mutator.found);
}

}  // namespace understudy
