#include <algorithm>

#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"
#include "sources/terms/lowering.hpp"

namespace understudy::terms {
namespace {

// Deeper than this, a term is Unknown, so that those who read terms can recurse freely.
constexpr int kDeepest = 200;

bool is_too_deep(Node node) {
  for (int depth = 0; node; node = node.parent()) {
    if (++depth > kDeepest) return true;
  }
  return false;
}

bool is_body(Node node) {
  if (node.is("block")) return node.role() != "block" && !node.parent().is("lambda");
  return node.is_any(
      {"module", "program", "statement_block", "body_statement", "block_body", "class_body", "then", "else"});
}

Term assignment(std::string_view name, Term value) {
  return made(Form::Assign, "", made(Form::Name, name), std::move(value));
}

Term python_import(Node node) {
  Term all = made(Form::Block);
  const Node from = node.field("module_name");
  for (const Node item : node.children()) {
    if (item == from) continue;
    const Node alias = item.field("alias");
    std::string name(alias ? item.field("name").text() : item.text());
    if (!from && !alias) name = split(name, '.')[0];
    Term value = made(Form::Module, from ? from.text() : name);
    if (from && name != "*") value = made(Form::Member, name, std::move(value));
    all.parts.push_back(assignment(alias ? alias.text() : name, std::move(value)));
  }
  return all;
}

Term javascript_import(Node node) {
  Term all = made(Form::Block);
  const Term module = made(Form::Module, text_of(node.field("source")).value_or(""));
  for (const Node item : node.descendants()) {
    if (item.is("import_specifier")) {
      all.parts.push_back(
          assignment(item.children().back().text(), made(Form::Member, item.field("name").text(), module)));
    } else if (item.is("identifier") && item.parent().is_any({"import_clause", "namespace_import"})) {
      all.parts.push_back(assignment(item.text(), module));
    }
  }
  return all;
}

// `{a, b: c} = whole`
std::optional<Term> destructuring(Node pattern, const Term& whole) {
  if (!whole.is(Form::Module) && dotted(whole).empty()) return std::nullopt;
  Term all = made(Form::Block);
  for (const Node item : pattern.children()) {
    const bool renamed = item.is("pair_pattern") && item.field("value").is("identifier");
    if (!renamed && !item.is("shorthand_property_identifier_pattern")) return std::nullopt;
    all.parts.push_back(assignment((renamed ? item.field("value") : item).text(),
                                   made(Form::Member, (renamed ? item.field("key") : item).text(), whole)));
  }
  return all;
}

}  // namespace

Lowering::Lowering(Node root)
    : dialect_(*dialect_named(root.grammar().name)),
      unicode_literals_(dialect_.byte_strings && root.text().find("unicode_literals") != std::string_view::npos) {}

Term terms_of(const SourceFile& file) { return {Form::Block, "", Lowering(file.root()).statements(file.root())}; }

Term Lowering::term(Node node) const {
  if (!node || is_too_deep(node)) return {};
  std::optional<Term> found;
  for (const auto read : {&Lowering::atom, &Lowering::string, &Lowering::container, &Lowering::call,
                          &Lowering::operation, &Lowering::definition, &Lowering::binding, &Lowering::control}) {
    if (!found && !node.has_error()) found = (this->*read)(node);
  }
  if (!found) found = Term{Form::Unknown, std::string(node.kind()), terms(node.children())};
  found->line = node.line();
  return std::move(*found);
}

std::vector<Term> Lowering::terms(const std::vector<Node>& nodes) const {
  std::vector<Term> all;
  all.reserve(nodes.size());
  for (const Node node : nodes) all.push_back(term(node));
  return all;
}

std::vector<Term> Lowering::statements(Node node) const {
  if (!node) return {};
  // Elsewhere, a literal on its own is a docstring or a directive.
  const bool yields_last = node.is_any({"block_body", "body_statement", "then", "else"});
  std::vector<Term> all;
  for (Term& one : terms(is_body(node) ? node.children() : std::vector{node})) {
    if (one.is(Form::Block)) {
      std::ranges::move(one.parts, std::back_inserter(all));
    } else if (yields_last || (!one.is(Form::Literal) && (!one.is(Form::Template) || !one.parts.empty()))) {
      all.push_back(std::move(one));
    }
  }
  return all;
}

std::vector<Term> Lowering::parameters(Node list) const {
  std::vector<Term> all;
  bool by_keyword = false;
  for (const Node item : list.is("identifier") ? std::vector{list} : list.children()) {
    Node name = item.is("identifier") ? item : item.field("pattern") ? item.field("pattern") : item.child(0);
    const bool gathers = item.kind().find("splat") != std::string_view::npos || name.is("list_splat_pattern") ||
                         item.is_any({"rest_pattern", "keyword_separator", "block_parameter"}) ||
                         name.is_any({"rest_pattern", "dictionary_splat_pattern"});
    by_keyword = by_keyword || gathers;
    if (gathers || item.is("positional_separator") || name.is("this")) continue;
    if (item.is_any({"object_pattern", "array_pattern", "tuple_pattern", "destructured_parameter"})) name = {};
    const Form form = !name.is("identifier")                       ? Form::Unknown
                      : by_keyword || item.is("keyword_parameter") ? Form::Keyword
                                                                   : Form::Name;
    Term& parameter = all.emplace_back(made(form, form == Form::Unknown ? "" : name.text()));
    const Node usual = item.field("value") ? item.field("value") : item.field("right");
    if (usual) parameter.parts.push_back(term(usual));
  }
  return all;
}

std::optional<Term> Lowering::definition(Node node) const {
  if (node.is("decorated_definition")) {
    Term inner = term(node.field("definition"));
    for (const Node mark : node.children()) {
      if (mark.is("decorator")) inner.marks.push_back(term(mark.child(0)));
    }
    return inner;
  }
  if (node.is("export_statement")) {
    if (node.has_token("default") && node.field("value")) {
      return made(Form::Assign, "", made(Form::Member, "exports", made(Form::Name, "module")),
                  term(node.field("value")));
    }
    Term all{Form::Block, "", statements(node.field("declaration"))};
    for (Term& one : all.parts) one.exported = true;
    for (const Node item : node.child(0).children()) {
      if (!item.is("export_specifier")) continue;
      const Term target = made(Form::Member, item.children().back().text(), made(Form::Name, "exports"));
      all.parts.push_back(made(Form::Assign, "", target, term(item.field("name"))));
    }
    return all;
  }
  const bool scope = node.is_any({"class_definition", "class_declaration", "class", "module", "singleton_class"});
  const bool block = node.is_any({"block", "do_block"}) && !is_body(node);
  if (!scope && !block &&
      !node.is_any({"function_definition", "method", "singleton_method", "function_declaration", "function_expression",
                    "generator_function_declaration", "arrow_function", "method_definition"})) {
    return std::nullopt;
  }
  Term whole{scope ? Form::Class : Form::Function, std::string(block ? "do" : node.field("name").text()),
             statements(node.field("body"))};
  if (!scope) whole.heads = parameters(node.field("parameter") ? node.field("parameter") : node.field("parameters"));
  for (const Node part : node.children()) {
    if (part.is("decorator")) whole.marks.push_back(term(part.child(0)));
    if (!part.is_any({"argument_list", "superclass", "class_heritage"})) continue;
    whole.heads = terms((part.child(0).is("extends_clause") ? part.child(0) : part).children());
  }
  for (const Node before : node.is("method_definition") ? node.parent().children() : std::vector<Node>()) {
    if (before == node) break;
    before.is("decorator") ? whole.marks.push_back(term(before.child(0))) : whole.marks.clear();
  }
  const std::vector<Node> within = node.is("function_definition") ? node.descendants() : std::vector<Node>();
  if (node.has_token("*") || std::ranges::any_of(within, [](Node part) { return part.is("yield"); })) {
    whole.marks.push_back(made(Form::Name, "generator"));
  }
  if (node.child(0).is("accessibility_modifier") && node.child(0).text() != "public") whole.text.insert(0, "#");
  return whole;
}

std::optional<Term> Lowering::binding(Node node) const {
  if (node.is("import_statement") && node.field("source")) return javascript_import(node);
  if (node.is_any({"import_statement", "import_from_statement"})) return python_import(node);
  if (node.is_any({"lexical_declaration", "variable_declaration"})) {
    Term all = made(Form::Block);
    for (const Node item : node.children()) std::ranges::move(statements(item), std::back_inserter(all.parts));
    return all;
  }
  const bool declares = node.is("variable_declarator");
  if (!declares && !node.is_any({"assignment", "assignment_expression"})) return std::nullopt;
  const Node target = node.field(declares ? "name" : "left");
  Term value = term(node.field(declares ? "value" : "right"));
  if (target.is("object_pattern")) return destructuring(target, value);
  return made(Form::Assign, "", term(target), std::move(value));
}

// What follows an `if`, from its clause `first` on.
Term Lowering::otherwise(const std::vector<Node>& clauses, size_t first) const {
  if (first == clauses.size() || first > kDeepest) return made(first > kDeepest ? Form::Unknown : Form::Block);
  const Node clause = clauses[first];
  if (!clause.is("elif_clause"))
    return {Form::Block, "", statements(clause.is("else_clause") ? clause.child(0) : clause)};
  Term branch = term(clause);
  if (branch.is(Form::If)) branch.parts[2] = otherwise(clauses, first + 1);
  return made(Form::Block, "", std::move(branch));
}

std::optional<Term> Lowering::control(Node node) const {
  if (node.is_any({"pass_statement", "empty_statement", "hash_bang_line", "future_import_statement"})) {
    return made(Form::Block);
  }
  if (node.is("expression_statement") && !node.child(1)) return term(node.child(0));
  if (node.is_any({"raise_statement", "throw_statement"})) return Term{Form::Raise, "", terms(node.children())};
  if (node.is("assert_statement")) return Term{Form::Assert, "", terms(node.children())};
  if (node.is_any({"return_statement", "return"})) return Term{Form::Return, "", terms(node.children())};
  if (node.is("with_statement")) {
    Term whole{Form::With, "", statements(node.field("body"))};
    for (const Node item : node.child(0).children()) {
      const Node value = item.field("value");
      whole.heads.push_back(term(value.is("as_pattern") ? value.child(0) : value));
    }
    return whole;
  }
  if (!node.is_any({"if_statement", "elif_clause", "if", "elsif", "unless", "if_modifier", "unless_modifier"})) {
    return std::nullopt;
  }
  Term condition = term(node.field("condition"));
  if (node.kind().starts_with("unless")) condition = made(Form::Operator, "not", std::move(condition));
  const Node body = node.field("consequence") ? node.field("consequence") : node.field("body");
  Term whole = made(Form::If, "", std::move(condition), {Form::Block, "", statements(body)});
  std::vector<Node> clauses = node.children();
  std::erase_if(clauses, [](Node clause) { return clause.role() != "alternative"; });
  whole.parts.push_back(otherwise(clauses, 0));
  return whole;
}

}  // namespace understudy::terms
