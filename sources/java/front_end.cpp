#include "sources/java/front_end.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/java/translator.hpp"
#include "sources/java/unknown_calls.hpp"

namespace understudy::java {
namespace {

// The one whose methods go by their names alone: the public class, or else the first.
Node main_class(Node root) {
  std::vector<Node> all = root.children();
  std::erase_if(all, [](Node node) { return !is_class(node); });
  const auto found = std::ranges::find_if(all, [](Node owner) { return has_modifier(owner, "public"); });
  return found != all.end() ? *found : all.empty() ? Node() : all[0];
}

std::string class_path(Node owner) {
  const Node outer = enclosing_class(owner);
  return (outer ? class_path(outer) + "." : "") + std::string(name_of(owner));
}

// "(int,String[])", without packages and type arguments.
std::string signature_of(Node method) {
  std::vector<std::string> types;
  for (const Node parameter : parameters_of(method)) {
    const Node type = parameter.child(parameter.child(0).is("modifiers"));
    const std::string_view name = type.text().substr(0, type.text().find_first_of("<[ "));
    std::string& spelled = types.emplace_back(name.substr(name.rfind('.') + 1));
    const std::string_view rest = parameter.text().substr(parameter.text().rfind('>') + 1);
    for (auto count = std::ranges::count(rest, '[') + parameter.is("spread_parameter"); count > 0; --count)
      spelled += "[]";
  }
  return "(" + joined(types, ",") + ")";
}

// Whether `new` makes one without arguments, and without running a constructor of its own.
bool is_made_plainly(Node owner) {
  const auto is_empty = [](Node constructor) {
    return parameters_of(constructor).empty() && !constructor.field("body").child(0);
  };
  return owner.is("class_declaration") && !has_modifier(owner, "abstract") && !owner.field("superclass") &&
         (!enclosing_class(owner) || is_static(owner)) &&
         std::ranges::all_of(members_of(owner, "constructor_declaration"), is_empty);
}

void add_definitions(Node owner, std::vector<Definition>& found) {
  for (const Node method : members_of(owner, "method_declaration")) {
    if (method.field("body") && (is_static(method) || is_made_plainly(owner))) found.push_back(definition_of(method));
  }
  for (const char* kind : {"class_declaration", "record_declaration", "enum_declaration", "interface_declaration"}) {
    for (const Node inner : members_of(owner, kind)) add_definitions(inner, found);
  }
}

std::vector<Definition> definitions(Node root) {
  std::vector<Definition> found;
  add_definitions(root, found);
  return found;
}

// The shim writes these arrays as text, and would pass a record's fields through its constructor.
bool can_be_given(const Classes& classes, const Type& type) {
  const Node owner = classes.class_of(type);
  const bool is_checked =
      owner.is("record_declaration") && (!members_of(owner, "constructor_declaration").empty() ||
                                         !members_of(owner, "compact_constructor_declaration").empty());
  return type != buffer_type() && type != list_type(char_type()) && type != list_type(int_type(8)) && !is_checked &&
         std::ranges::all_of(type.parts, [&](const Type& part) { return can_be_given(classes, part); });
}

std::vector<Parameter> parameters(Sources& sources, const Definition& definition) {
  Classes classes(sources);
  std::vector<Parameter> found;
  for (const Node parameter : parameters_of(definition.node)) {
    const Type type = classes.declared_type(parameter);
    if (!can_be_given(classes, type)) unsupported(parameter);
    found.push_back({std::string(name_of(parameter)), type});
  }
  return found;
}

void translate(Builder& builder, const Definition& definition, const std::vector<Var>& arguments) {
  Translator(builder, definition.node).translate(arguments);
}

}  // namespace

Definition definition_of(Node method) {
  const Node owner = enclosing_class(method), root = root_of(method);
  const std::string name(name_of(method)), package = package_of(root);
  const std::vector<Node> alike = methods_of(owner, name);
  const auto is_rival = [&](Node other) {
    return other != method && (has_modifier(method, "private") || !has_modifier(other, "private"));
  };
  const std::string signature = alike.size() > 1 ? signature_of(method) : "";
  return {.name = (owner == main_class(root) ? "" : class_path(owner) + ".") + name +
                  (std::ranges::any_of(alike, is_rival) ? signature : ""),
          .node = method,
          .operation = (package.empty() ? "" : package + ".") + class_path(owner) + "." + name + signature,
          .exported = !has_modifier(method, "private")};
}

const FrontEnd& front_end() {
  static const FrontEnd language{.integer = int_type(32),
                                 .real = float_type(),
                                 .text = text_type(),
                                 .null = null_type(),
                                 .definitions = definitions,
                                 .parameters = parameters,
                                 .translate = translate,
                                 .type_named = primitive_named,
                                 .stand_ins = stand_ins};
  return language;
}

}  // namespace understudy::java
