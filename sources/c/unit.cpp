// Names and scopes. types.cpp has the rest of Unit.
#include "sources/c/unit.hpp"

#include <algorithm>

#include "sources/braces/control.hpp"

namespace understudy::c_source {
namespace {

bool is_declarator(Node node) { return node.kind().ends_with("_declarator"); }

// The grammar has kinds of its own for some names, such as `bool` and `TRUE`.
bool is_name(Node node) { return node.is_any({"identifier", "type_identifier", "primitive_type", "true", "false"}); }

bool declares(Node node) {
  if (node.parent().is("enumerator")) return node.role() == "name";
  return node.role() == "declarator" || node.parent().is("parenthesized_declarator");
}

Declaration declaration_of(Node name) {
  if (name.parent().is("enumerator")) return {name, {}, name.parent()};
  Node declarator = name;
  while (is_declarator(declarator.parent())) declarator = declarator.parent();
  return {name, declarator, declarator.parent()};
}

Node scope_of(Node name) {
  Node scope = name.parent();
  while (scope.parent() && !scope.is_any({"compound_statement", "for_statement", "parameter_list"})) {
    scope = scope.parent();
  }
  if (!scope.is("parameter_list")) return scope;
  const Declaration function = declaration_in(scope.parent());
  return function.owner.is("function_definition") && function.signature() == scope.parent() ? function.owner : scope;
}

// Whether this use of a variable only reads from it.
bool only_reads(Node use, Declared type) {
  use = with_brackets(use);
  for (; use.role() == "argument" && !type.is(Declared::Form::Pointer); use = with_brackets(use.parent())) {
    const auto field = std::ranges::find(type.fields, use.parent().field("field").text());
    const bool is_item = use.parent().is("subscript_expression") && type.is(Declared::Form::Array);
    if (!is_item && field == type.fields.end()) break;
    type = Declared(type.parts[is_item ? 0 : field - type.fields.begin()]);
  }
  if (use.parent().is("sizeof_expression")) return true;
  const bool is_exposed = use.parent().is("pointer_expression") && use.parent().has_token("&");
  return !type.is(Declared::Form::Array) && !is_exposed && !is_assigned(use) &&
         !use.parent().kind().starts_with("gnu_asm");
}

}  // namespace

Declaration declaration_in(Node declarator) {
  while (is_declarator(declarator)) {
    const Node inner = declarator.is("parenthesized_declarator") ? declarator.child(0) : declarator.field("declarator");
    if (!inner) break;
    declarator = inner;
  }
  return declaration_of(declarator);
}

Node Declaration::signature() const {
  Node inner = name;
  while (inner.parent().is("parenthesized_declarator")) inner = inner.parent();
  return inner.parent().is("function_declarator") ? inner.parent() : Node();
}

bool Declaration::says(std::string_view keyword) const {
  return std::ranges::any_of(owner.children(), [&](Node word) { return word.text() == keyword; });
}

Unit::Unit(Node root) : root_(root) {
  for (const Node node : root.descendants()) {
    if (is_name(node) && declares(node)) names_.emplace(node.text(), node);
    if (node.kind().ends_with("_specifier") && node.field("body") && node.field("name")) {
      names_.emplace("tag " + std::string(node.field("name").text()), node);
    }
  }
}

Node Unit::visible(const std::string& key, Node use) const {
  Node found;
  for (auto [each, end] = names_.equal_range(key); each != end; ++each) {
    if (each->second.begin() <= use.begin() && scope_of(each->second).contains(use)) found = each->second;
  }
  return found;
}

Declaration Unit::find(Node use) const {
  const Node name = visible(std::string(use.text()), use);
  return name ? declaration_of(name) : Declaration();
}

bool Unit::is_type(Node use) const {
  const Declaration found = find(use);
  return found.name ? found.owner.is("type_definition") : use.text().ends_with("_t") || use.text() == "_Bool";
}

Declaration Unit::function(std::string_view name) const {
  for (auto [each, end] = names_.equal_range(name); each != end; ++each) {
    const Declaration found = declaration_of(each->second);
    if (found.owner.is("function_definition") && found.owner.parent() == root_ && found.signature()) return found;
  }
  return {};
}

std::vector<Declaration> Unit::parameters(const Declaration& function) const {
  std::vector<Declaration> found;
  for (const Node parameter : function.signature().field("parameters").children()) {
    if (parameter.text() == "void") continue;
    if (!parameter.is("parameter_declaration")) unsupported(parameter);
    const Node declarator = parameter.field("declarator");
    found.push_back(declarator ? declaration_in(declarator) : Declaration{.owner = parameter});
  }
  return found;
}

Declaration Unit::defining(const Declaration& variable) const {
  for (auto [each, end] = names_.equal_range(variable.name.text()); each != end; ++each) {
    const Declaration found = declaration_of(each->second);
    if (found.initialiser() && found.owner.parent() == variable.owner.parent()) return found;
  }
  return variable;
}

bool Unit::is_fixed(const Declaration& variable) const {
  const Declared type = type_of(variable);
  const Declared* item = &type;
  while (item->is(Declared::Form::Array)) item = item->parts.data();
  if (variable.says("const") && !item->is(Declared::Form::Pointer)) return true;
  if (root_.has_error()) return false;
  return std::ranges::all_of(root_.descendants(), [&](Node use) {
    if (!is_name(use) || use.text() != variable.name.text() || declares(use)) return true;
    const Declaration meant = find(use);
    const bool is_another = meant.owner.parent() != variable.owner.parent() && !meant.says("extern");
    return is_another || only_reads(use, type);
  });
}

}  // namespace understudy::c_source
