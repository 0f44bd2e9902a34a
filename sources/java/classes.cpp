#include "sources/java/classes.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/ir/setting.hpp"

namespace understudy::java {
namespace {

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }
std::string_view all_but_last_part(std::string_view name) { return name.substr(0, name.rfind('.')); }

std::vector<Node> body_of(Node owner) {
  if (owner.is("program")) return owner.children();
  std::vector<Node> all = owner.field("body").children();
  if (all.empty() || !all.back().is("enum_body_declarations")) return all;
  const std::vector<Node> rest = all.back().children();
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

Node class_in(Node owner, std::string_view name) {
  for (const Node member : body_of(owner)) {
    if (is_class(member) && name_of(member) == name) return member;
  }
  return {};
}

struct Import {
  std::string_view name;
  bool is_static, takes_all;
};

std::vector<Import> imports_of(Node from) {
  std::vector<Import> all;
  for (const Node node : members_of(root_of(from), "import_declaration")) {
    all.push_back({node.child(0).text(), node.has_token("static"), node.has_token("asterisk")});
  }
  return all;
}

}  // namespace

Type char_type() { return int_type(16, false).written_as(Wire::Character); }
Type text_type() { return string_type(Units::Utf16); }
Type buffer_type() { return record_type({"text"}, {text_type()}).written_as(Wire::Object, "(StringBuilder)"); }

Type exception_type() {
  return record_type({"type", "message"}, {text_type(), text_type()}).written_as(Wire::Object, "(exception)");
}

bool is_primitive(const Type& type) { return type.is_number() || type.is(Sort::Bool); }
bool is_boxed(const Type& type) { return type.is(Sort::Union) && is_primitive(present(type)); }
bool is_text(const Type& type) { return present(type) == text_type(); }
bool is_enum(const Type& type) { return present(type).is(Sort::String) && !is_text(type); }

std::optional<Type> boxed_by(std::string_view name) {
  static const std::map<std::string_view, std::string_view> boxes = {
      {"Byte", "byte"},   {"Short", "short"},   {"Integer", "int"},     {"Long", "long"},
      {"Float", "float"}, {"Double", "double"}, {"Boolean", "boolean"}, {"Character", "char"}};
  return boxes.contains(name) ? primitive_named(boxes.at(name)) : std::nullopt;
}

std::optional<Type> primitive_named(std::string_view word) {
  static const std::map<std::string_view, Type> primitives = {
      {"byte", int_type(8)},    {"short", int_type(16)}, {"int", int_type(32)},
      {"long", int_type(64)},   {"char", char_type()},   {"float", float_type(32)},
      {"double", float_type()}, {"void", null_type()},   {"boolean", bool_type()}};
  return primitives.contains(word) ? std::optional(primitives.at(word)) : std::nullopt;
}

Expr default_value(const Type& type) { return is_primitive(type) ? zero(type) : typed(null(), type); }

bool is_class(Node node) {
  return node.is_any({"class_declaration", "record_declaration", "enum_declaration", "interface_declaration"});
}

std::string_view name_of(Node declaration) { return declaration.field("name").text(); }

Node enclosing_class(Node node) {
  return !node.parent() || is_class(node.parent()) ? node.parent() : enclosing_class(node.parent());
}

bool has_modifier(Node declaration, std::string_view word) {
  if (declaration.is("variable_declarator")) declaration = declaration.parent();
  return declaration.child(0).is("modifiers") && declaration.child(0).has_token(word);
}

bool is_static(Node member) {
  return has_modifier(member, "static") || member.is("enum_constant") || member.parent().is("constant_declaration");
}

bool inherits(Node owner) {
  return owner.field("superclass") || owner.field("interfaces") || owner.has_token("extends_interfaces");
}

std::vector<Node> members_of(Node owner, std::string_view kind) {
  std::vector<Node> all = body_of(owner);
  std::erase_if(all, [&](Node member) { return !member.is(kind); });
  return all;
}

std::vector<Node> methods_of(Node owner, std::string_view name) {
  std::vector<Node> all = members_of(owner, "method_declaration");
  std::erase_if(all, [&](Node method) { return name_of(method) != name; });
  return all;
}

std::vector<Node> parameters_of(Node method) {
  const bool is_compact = method.is("compact_constructor_declaration");
  return (is_compact ? enclosing_class(method) : method).field("parameters").children();
}

Node field_of(Node owner, std::string_view name) {
  for (const Node component : parameters_of(owner)) {
    if (name_of(component) == name) return component;
  }
  for (const Node member : body_of(owner)) {
    if (member.is("enum_constant") && name_of(member) == name) return member;
    for (const Node declarator : fields_of(member, "declarator")) {
      if (name_of(declarator) == name) return declarator;
    }
  }
  return {};
}

std::vector<Node> instance_fields(Node owner) {
  std::vector<Node> all = parameters_of(owner);
  for (const Node member : members_of(owner, "field_declaration")) {
    if (!is_static(member)) std::ranges::copy(fields_of(member, "declarator"), std::back_inserter(all));
  }
  return all;
}

bool only_keeps(Node statement) {
  const Node kept = statement.child(0);
  return kept.is("assignment_expression") && kept.has_token("=") && kept.field("left").field("object").is("this") &&
         kept.field("right").is("identifier");
}

std::string package_of(Node root) {
  const std::vector<Node> found = members_of(root, "package_declaration");
  return std::string(found.empty() ? "" : found[0].children().back().text());
}

Node Classes::in_file(const fs::path& file) const {
  std::error_code too_long;
  return fs::is_regular_file(file, too_long) ? class_in(sources_.root_of(file), file.stem().string()) : Node();
}

Node Classes::in_tree(std::string_view qualified, Node from) const {
  if (qualified.find('.') == std::string::npos) return {};
  fs::path folder = sources_.file_of(from).parent_path();
  const std::string package = package_of(root_of(from));
  const std::vector<std::string> parts = package.empty() ? std::vector<std::string>() : split(package, '.');
  for (auto part = parts.rbegin(); part != parts.rend(); ++part, folder = folder.parent_path()) {
    if (folder.filename() != *part) return {};
  }
  if (const Node found = in_file(folder / (joined(split(qualified, '.'), "/") + ".java"))) return found;
  return class_in(in_tree(all_but_last_part(qualified), from), last_part(qualified));
}

Node Classes::find(std::string_view name, Node from) const {
  if (name.find('.') != std::string::npos) {
    const Node outer = find(all_but_last_part(name), from);
    return outer ? class_in(outer, last_part(name)) : in_tree(name, from);
  }
  for (Node owner = enclosing_class(from); owner; owner = enclosing_class(owner)) {
    if (const Node found = class_in(owner, name)) return found;
  }
  if (const Node found = class_in(root_of(from), name)) return found;
  const std::vector<Import> imports = imports_of(from);
  for (const Import& each : imports) {
    if (!each.takes_all && last_part(each.name) == name) return in_tree(each.name, from);
  }
  const Node beside = in_file(sources_.file_of(from).parent_path() / (std::string(name) + ".java"));
  if (beside && package_of(root_of(beside)) == package_of(root_of(from))) return beside;
  for (const Import& each : imports) {
    if (!each.takes_all) continue;
    if (const Node found = in_tree(std::string(each.name) + "." + std::string(name), from)) return found;
  }
  return {};
}

std::string_view Classes::library_name(std::string_view name, Node from) const {
  const auto is_library = [](std::string_view full) {
    return is_among(all_but_last_part(full), {"java.lang", "java.util", "java.util.stream", "java.io"});
  };
  if (find(name, from)) return "";
  if (name.find('.') != std::string::npos) return is_library(name) ? last_part(name) : "";
  for (const Import& each : imports_of(from)) {
    if (!each.takes_all && last_part(each.name) == name && !is_library(each.name)) return "";
  }
  return name;
}

std::vector<std::string_view> Classes::static_imports(std::string_view member, Node from) const {
  std::vector<std::string_view> named, all;
  for (const Import& each : imports_of(from)) {
    if (each.is_static && each.takes_all) all.push_back(each.name);
    if (each.is_static && last_part(each.name) == member) named.push_back(all_but_last_part(each.name));
  }
  return named.empty() ? all : named;
}

Type Classes::type_of(Node type, Node dimensions) {
  const std::optional<Type> primitive = primitive_named(type.text());
  Type found = type.is("array_type") ? type_of(type.field("element"), type.field("dimensions"))
               : primitive           ? *primitive
                                     : nullable(reference_type(type));
  for (const Node token : dimensions.tokens()) {
    if (token.is("[")) found = nullable(list_type(found));
  }
  return found;
}

Type Classes::reference_type(Node type) {
  const Node name = type.is("generic_type") ? type.child(0) : type;
  if (const Node owner = find(name.text(), type)) return instance_type(owner);
  const std::string_view known = library_name(name.text(), type);
  if (const std::optional<Type> primitive = boxed_by(known)) return *primitive;
  if (known == "String") return text_type();
  if (known == "StringBuilder") return buffer_type();
  const Node item = type.is("generic_type") ? type.child(1).child(0) : Node();
  if (is_among(known, {"List", "ArrayList"}) && item) return list_type(type_of(item));
  unsupported(type, "the type `" + std::string(type.text()) + "`");
}

Type Classes::declared_type(Node declaration) {
  const Node type = (declaration.is("variable_declarator") ? declaration.parent() : declaration).field("type");
  if (!type) unsupported(declaration);
  return type_of(type, declaration.field("dimensions"));
}

Type Classes::instance_type(Node owner) {
  const std::string name(name_of(owner));
  const bool is_inner = owner.is("class_declaration") && !is_static(owner) && enclosing_class(owner);
  if (known_.try_emplace(name, owner).first->second != owner || owner.is("interface_declaration") || is_inner ||
      owner.field("superclass") || owner.field("type_parameters") || has_modifier(owner, "abstract") ||
      owner.has_error() || std::ranges::count(open_, owner)) {
    unsupported(owner.field("name"), "the type `" + name + "`");
  }
  if (owner.is("enum_declaration")) {
    Type type = text_type().written_as(Wire::Typed, name);
    for (const Node each : members_of(owner, "enum_constant")) {
      if (each.field("body")) unsupported(each, "an enum constant with a body");
      type.among.emplace_back(name_of(each));
    }
    return type;
  }
  Type type = record_type({}, {}).written_as(Wire::Object, name);
  const Setting<std::vector<Node>> within(open_, open_);
  open_.push_back(owner);
  for (const Node each : instance_fields(owner)) {
    type.fields.emplace_back(name_of(each));
    type.parts.push_back(declared_type(each));
  }
  return type;
}

Node Classes::class_of(const Type& type) const {
  const auto found = known_.find(present(type).name);
  return found == known_.end() ? Node() : found->second;
}

}  // namespace understudy::java
