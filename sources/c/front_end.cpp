#include "sources/c/front_end.hpp"

#include <algorithm>

#include "sources/c/preprocess.hpp"
#include "sources/c/translator.hpp"

namespace understudy::c_source {
namespace {

std::vector<Definition> definitions(Node root) {
  std::vector<Definition> found;
  for (const Node node : root.children()) {
    if (!node.is("function_definition")) continue;
    const Declaration function = declaration_in(node.field("declarator"));
    if (function.signature()) found.push_back(definition_of(function));
  }
  return found;
}

// The form has no type for a list of a fixed length.
bool holds_array(const Declared& type) {
  return type.is(Declared::Form::Array) || std::ranges::any_of(type.parts, holds_array);
}

std::vector<Parameter> parameters(Sources& sources, const Definition& definition) {
  const auto& unit = sources.index_of<Unit>(root_of(definition.node));
  std::vector<Parameter> found;
  for (const Declaration& parameter : unit.parameters(declaration_in(definition.node.field("declarator")))) {
    const Declared type = unit.type_of(parameter);
    const bool is_array = type.is(Declared::Form::Pointer) && !type.is_text();
    if (holds_array(type) || (is_array && type.parts[0].is(Declared::Form::Void))) unsupported(parameter.owner);
    found.push_back(
        {std::string(parameter.name.text()), is_array ? nullable(list_type(type.parts[0].type())) : type.type()});
  }
  return found;
}

void translate(Builder& builder, const Definition& definition, const std::vector<Var>& arguments) {
  Translator(builder, definition.node).translate(arguments);
}

}  // namespace

Definition definition_of(const Declaration& function) {
  const std::string name(function.name.text());
  return {.name = name, .node = function.owner, .operation = name, .exported = !function.says("static")};
}

const FrontEnd& front_end() {
  static const FrontEnd language{.integer = int_type(32),
                                 .real = float_type(),
                                 .text = string_type(Units::Bytes),
                                 .null = null_type(),
                                 .definitions = definitions,
                                 .parameters = parameters,
                                 .translate = translate,
                                 .expand = preprocess};
  return language;
}

}  // namespace understudy::c_source
