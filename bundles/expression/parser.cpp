// The grammar: precedence climbing over JavaScript's operators, with `==>` and `<==>` looser than them all.
#include <algorithm>
#include <array>
#include <limits>

#include "bundles/error.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/lexer.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using expressions::Token;
using Form = Syntax::Form;
using Operator = Syntax::Operator;
using enum Syntax::Operator;

constexpr int kLoosest = 1, kConditional = 3, kRelational = 11, kPower = 15, kPrefix = 16;

struct OperatorRow {
  std::string_view text;
  Operator op;
  int level;
};

// clang-format off
constexpr auto kOperators = std::to_array<OperatorRow>({
    {"<==>", Iff, kLoosest}, {"==>", Implies, 2}, {"??", Coalesce, 4}, {"||", Or, 5}, {"&&", And, 6},
    {"|", BitOr, 7}, {"^", BitXor, 8}, {"&", BitAnd, 9},
    {"===", Equal, 10}, {"!==", NotEqual, 10}, {"==", Equal, 10}, {"!=", NotEqual, 10},
    {"<", Less, kRelational}, {"<=", LessOrEqual, kRelational}, {">", Greater, kRelational},
    {">=", GreaterOrEqual, kRelational}, {"in", In, kRelational},
    {"<<", ShiftLeft, 12}, {">>", ShiftRight, 12}, {">>>", ShiftRightUnsigned, 12},
    {"+", Add, 13}, {"-", Subtract, 13}, {"*", Multiply, 14}, {"/", Divide, 14}, {"%", Remainder, 14},
    {"**", Power, kPower},
    {"!", Not, kPrefix}, {"-", Negate, kPrefix}, {"+", Plus, kPrefix}, {"~", BitNot, kPrefix},
    {"typeof", Typeof, kPrefix},
});

constexpr auto kAdvice = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"=", "; to compare, write ==="}, {"and", "; write &&"}, {"or", "; write ||"}, {"is", "; write ==="},
    {"//", "; there are no comments, and floor division is Math.floor(a / b)"},
    {"=>", "; a function can only be an argument, and implication is ==>"},
});
// clang-format on

constexpr std::array<std::string_view, 6> kNamespaces = {"Array", "JSON", "Math", "Number", "Object", "String"};

std::optional<Value> keyword_value(std::string_view word) {
  if (word == "true" || word == "false") return Value(word == "true");
  if (word == "null") return Value();
  if (word == "undefined") return Value(Tag::Undefined, {});
  if (word == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (word == "Infinity") return std::numeric_limits<double>::infinity();
  return std::nullopt;
}

class Parser {
 public:
  explicit Parser(std::string_view source) : source_(source) { resume(0); }

  Syntax whole() {
    Syntax root = expression(kLoosest);
    if (token_.type != Token::Type::End) unexpected("an operator or the end");
    return root;
  }

 private:
  void resume(size_t offset) {
    last_end_ = offset;
    token_ = expressions::read_token(source_, offset);
  }

  void advance() { resume(token_.end); }
  bool at(std::string_view text) const { return token_.text == text; }

  bool take(std::string_view text) {
    const bool found = at(text);
    if (found) advance();
    return found;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    const auto* advice = std::ranges::find_if(kAdvice, [&](const auto& row) { return at(row.first); });
    const std::string found = token_.text.empty() ? "the end" : "`" + abridged(token_.text, 40) + "`";
    fail_at(source_, token_.begin,
            fmt::format("expected {}, but found {}{}", wanted, found, advice == kAdvice.end() ? "" : advice->second));
  }

  void expect(std::string_view text) {
    if (!take(text)) unexpected(fmt::format("`{}`", text));
  }

  std::string word() {
    if (token_.type != Token::Type::Word) unexpected("a name");
    std::string text(token_.text);
    advance();
    return text;
  }

  void check_height(size_t height) const {
    if (height <= kMaxExpressionHeight) return;
    fail_at(source_, token_.begin, fmt::format("this nests more than {} levels deep", kMaxExpressionHeight));
  }

  Syntax start(Form form) const { return {.form = form, .begin = token_.begin}; }

  static Syntax around(Form form, Syntax first) {
    Syntax node{.form = form, .begin = first.begin};
    node.operands.push_back(std::move(first));
    return node;
  }

  Syntax finish(Syntax node) const {
    node.end = last_end_;
    for (const Syntax& operand : node.operands) {
      node.height = std::max(node.height, operand.height + 1);
      node.slots_read |= operand.slots_read;
    }
    if (scope_.size() < kMaxBoundVariables) node.slots_read &= (uint64_t{1} << scope_.size()) - 1;
    check_height(node.height);
    return node;
  }

  const OperatorRow* operator_here(bool prefix) const {
    const auto* row = std::ranges::find_if(
        kOperators, [&](const OperatorRow& row) { return (row.level == kPrefix) == prefix && at(row.text); });
    return row == kOperators.end() ? nullptr : row;
  }

  Syntax expression(int loosest) {
    check_height(++depth_);
    const bool prefixed = operator_here(true) != nullptr;
    Syntax left = prefixed ? prefix() : chain();
    if (prefixed && at("**")) fail_at(source_, left.begin, "this is ambiguous; write (-a) ** b or -(a ** b)");
    for (int last_level = 0;;) {
      const OperatorRow* row = operator_here(false);
      const int level = row != nullptr ? row->level : (at("?") ? kConditional : 0);
      if (level < loosest) break;
      if (level == kRelational && last_level == kRelational) {
        fail_at(source_, token_.begin, "comparisons do not chain; write a < b && b < c");
      }
      last_level = level;
      advance();
      left = around(row != nullptr ? Form::Binary : Form::Conditional, std::move(left));
      if (row != nullptr) {
        left.op = row->op;
      } else {
        left.operands.push_back(expression(kLoosest));
        expect(":");
      }
      left.operands.push_back(expression(level <= kConditional || level == kPower ? level : level + 1));
      left = finish(std::move(left));
    }
    --depth_;
    return left;
  }

  Syntax prefix() {
    Syntax node = start(Form::Unary);
    node.op = operator_here(true)->op;
    advance();
    node.operands.push_back(expression(kPrefix));
    return finish(std::move(node));
  }

  Syntax chain() {
    const size_t begin = token_.begin;
    Syntax node = primary();
    bool any_optional = false;
    while (at(".") || at("?.") || at("[")) {
      const bool optional = take("?.");
      any_optional = any_optional || optional;
      node = around(Form::Index, std::move(node));
      node.begin = begin;
      node.optional = optional;
      if (take("[")) {
        node.operands.push_back(expression(kLoosest));
        expect("]");
      } else {
        if (!optional) advance();
        node.name = word();
        node.form = at("(") ? Form::Method : Form::Member;
        if (take("(")) items(node, ")", &Parser::argument);
      }
      node = finish(std::move(node));
    }
    return any_optional ? finish(around(Form::OptionalChain, std::move(node))) : std::move(node);
  }

  void items(Syntax& node, std::string_view close, Syntax (Parser::*item)()) {
    while (!take(close)) {
      node.operands.push_back(at("...") ? spread() : (this->*item)());
      if (!at(close) && !take(",")) unexpected(fmt::format("`,` or `{}`", close));
    }
  }

  Syntax element() { return expression(kLoosest); }

  Syntax spread() {
    Syntax node = start(Form::Spread);
    advance();
    node.operands.push_back(element());
    return finish(std::move(node));
  }

  Syntax literal(Value value) {
    Syntax node = start(Form::Literal);
    node.value = std::move(value);
    advance();
    return finish(std::move(node));
  }

  Syntax primary() {
    if (token_.type == Token::Type::Literal) return literal(token_.value);
    if (token_.type == Token::Type::Word) return named();
    if (at("`")) return template_text();
    if (at("/")) {
      const Token regex = expressions::read_regex(source_, token_.begin);
      resume(regex.end);
      return finish({.form = Form::Regex, .begin = regex.begin, .name = std::string(regex.text), .value = regex.value});
    }
    Syntax node = start(at("[") ? Form::Array : Form::Record);
    if (take("(")) {
      node = element();
      expect(")");
      return node;
    }
    if (take("[")) {
      items(node, "]", &Parser::element);
    } else if (take("{")) {
      items(node, "}", &Parser::property);
    } else {
      unexpected("a value");
    }
    return finish(std::move(node));
  }

  Syntax reference(std::string name, size_t begin) const {
    Syntax node{.form = Form::Name, .begin = begin, .name = std::move(name)};
    if (const auto bound = std::find(scope_.rbegin(), scope_.rend(), node.name); bound != scope_.rend()) {
      node.form = Form::Variable;
      node.slot = scope_.rend() - bound - 1;
      node.slots_read = uint64_t{1} << node.slot;
    }
    return finish(std::move(node));
  }

  Syntax named() {
    if (std::optional<Value> value = keyword_value(token_.text)) return literal(std::move(*value));
    Syntax node = start(Form::Call);
    node.name = word();
    if (node.name == "new") {
      node.name += " " + word();
    } else if (std::ranges::count(kNamespaces, node.name) != 0 && take(".")) {
      node.name += "." + word();
    }
    if (!take("(")) return reference(node.name, node.begin);
    if (node.name == "forall" || node.name == "exists") return quantifier(std::move(node));
    items(node, ")", &Parser::argument);
    return finish(std::move(node));
  }

  // Parses the body of `node`, in which `names` are bound.
  void body(Syntax& node, const std::vector<std::string>& names) {
    node.slot = scope_.size();
    scope_.insert(scope_.end(), names.begin(), names.end());
    if (scope_.size() > kMaxBoundVariables) {
      fail_at(source_, node.begin, fmt::format("more than {} variables are bound here", kMaxBoundVariables));
    }
    node.operands.push_back(element());
    scope_.resize(node.slot);
  }

  Syntax quantifier(Syntax node) {
    node.form = node.name == "forall" ? Form::Forall : Form::Exists;
    node.name = word();
    if (take(":")) {
      const size_t begin = token_.begin;
      if (at(",")) unexpected("a type");
      for (int open = 0; (open > 0 || !at(",")) && token_.type != Token::Type::End; advance()) {
        if (token_.type != Token::Type::Punctuation) continue;
        for (const char c : token_.text) open += c == '<' || c == '[' ? 1 : (c == '>' || c == ']' ? -1 : 0);
      }
      node.type = source_.substr(begin, last_end_ - begin);
    }
    expect(",");
    body(node, {node.name});
    expect(")");
    return finish(std::move(node));
  }

  // False, having read some tokens, if what follows is no parameter.
  bool parameter(Syntax::Parameter place, std::vector<Syntax::Parameter>& found) {
    if (token_.type == Token::Type::Word) {
      place.name = word();
      found.push_back(std::move(place));
      return true;
    }
    const bool list = at("[");
    if (!take("[") && !take("{")) return false;
    place.path.emplace_back();
    check_height(place.path.size());
    const std::string_view close = list ? "]" : "}";
    for (size_t index = 0; !take(close); ++index) {
      if (list && take(",")) continue;
      if (!list && token_.type != Token::Type::Word) return false;
      place.path.back() = list ? Value(index) : Value(token_.text);
      if (!list && expressions::read_token(source_, token_.end).text == ":") {
        advance();
        advance();
      }
      if (!parameter(place, found) || !(at(close) || take(","))) return false;
    }
    return true;
  }

  bool arrow_head(std::vector<Syntax::Parameter>& found) {
    if (token_.type == Token::Type::Word) return parameter({}, found) && take("=>");
    if (!take("(")) return false;
    for (size_t index = 0; !take(")"); ++index) {
      if (!parameter({.argument = index}, found) || !(at(")") || take(","))) return false;
    }
    return take("=>");
  }

  Syntax argument() {
    Syntax node = start(Form::Arrow);
    if (!arrow_head(node.parameters)) {
      resume(node.begin);
      return element();
    }
    if (at("{")) fail_at(source_, token_.begin, "a function's body is one expression; for a record, write ({...})");
    std::vector<std::string> names(node.parameters.size());
    std::ranges::transform(node.parameters, names.begin(), &Syntax::Parameter::name);
    body(node, names);
    return finish(std::move(node));
  }

  Syntax property() {
    Syntax node = start(Form::Property);
    const bool is_word = token_.type == Token::Type::Word;
    if (take("[")) {
      node.operands.push_back(element());
      expect("]");
    } else if (is_word || token_.value.is(Kind::String)) {
      node.operands.push_back(literal(is_word ? Value(token_.text) : token_.value));
    } else if (token_.type == Token::Type::Literal) {
      node.operands.push_back(literal(expressions::number_text(token_.value)));
    } else {
      unexpected("a key");
    }
    const bool shorthand = is_word && !at(":");
    if (!shorthand) expect(":");
    node.operands.push_back(shorthand ? reference(node.operands[0].value.string(), node.begin) : element());
    return finish(std::move(node));
  }

  Syntax template_text() {
    Syntax node = start(Form::Template);
    while (true) {
      Token text = expressions::read_template_text(source_, token_.end);
      node.operands.push_back({.begin = text.begin, .end = text.end, .value = std::move(text.value)});
      const bool last = source_[text.end] == '`';
      resume(text.end + (last ? 1 : 2));
      if (last) return finish(std::move(node));
      node.operands.push_back(element());
      if (!at("}")) unexpected("`}`");
    }
  }

  std::string_view source_;
  Token token_;
  size_t last_end_ = 0;
  size_t depth_ = 0;
  std::vector<std::string> scope_;
};

}  // namespace

Syntax parse_syntax(std::string_view text) { return Parser(text).whole(); }

std::string_view spelling(Operator op) { return std::ranges::find(kOperators, op, &OperatorRow::op)->text; }

}  // namespace understudy
