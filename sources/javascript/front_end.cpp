// JavaScript and TypeScript, as the table of front ends sees them.
#include "sources/directives.hpp"
#include "sources/javascript/reader.hpp"
#include "sources/javascript/runnable.hpp"

namespace understudy::javascript {
namespace {

using namespace ir;

// From a JSDoc comment such as `@param {number[]} prices`.
std::optional<Type> documented_type(Node function, const std::string& name) {
  for (const Comment& comment : opening_comments(function)) {
    for (const auto& [word, type] : {std::pair("number", kNumber), {"string", kString}, {"boolean", bool_type()}}) {
      for (const std::string brackets : {"", "[]"}) {
        const std::string tag = "@param {" + (word + brackets) + "} " + name;
        const size_t at = comment.text.find(tag);
        if (at != std::string::npos && comment.text.substr(at + tag.size()).find_first_not_of(" \t\r\n*") != 0)
          return brackets.empty() ? type : list_type(type);
      }
    }
  }
  return std::nullopt;
}

std::vector<Parameter> parameters(Sources& sources, const Definition& definition) {
  std::vector<Parameter> found;
  if (const Node owner = class_of(definition.node)) found.push_back({"this", instance_type(sources, owner)});
  for (Node node : parameters_of(definition.node)) {
    const Node pattern = node.field("pattern") ? node.field("pattern") : node.field("left") ? node.field("left") : node;
    if (pattern.is_any({"rest_pattern", "this"})) unsupported(node);
    Parameter& parameter = found.emplace_back(Parameter{std::string(pattern.text())});
    const Node annotation = node.field("type");
    const Node fallback = node.field(node.field("right") ? "right" : "value");
    if (!annotation && sources.is_for_contracts) parameter.type = literal_type(fallback);
    if (!annotation && node == pattern) parameter.type = documented_type(definition.node, parameter.name);
    if (!annotation || is_among(annotation.child(0).text(), {"any", "unknown"})) continue;
    const Type type = annotated_type(sources, annotation);
    // A contract speaks of the value that a parameter has once its default is in place.
    const bool may_be_missing = node.is("optional_parameter") || (node.field("value") && !sources.is_for_contracts);
    parameter.type = may_be_missing ? one_of({type, kUndefined}) : type;
  }
  return found;
}

void translate(Builder& builder, const Definition& definition, const std::vector<Var>& arguments) {
  const Node root = root_of(definition.node);
  for (const char* built_in : {"Array", "String", "Number", "Object", "Map", "Set", "Math", "exports", "module"}) {
    if (const Node patch = patch_of(builder.sources(), root, built_in))
      builder.refuse(patch, std::string("a file that changes `") + built_in + "`");
  }
  const Node named = definition.node.field("name") ? definition.node : definition.node.parent();
  if (named.is_any({"function_declaration", "variable_declarator"})) resolve(builder.sources(), named.field("name"));
  Reader(builder).function(definition.node, arguments);
}

std::optional<Definition> named(Sources& sources, Node root, std::string_view name) {
  const Node identifier = declared_name(sources, root, name);
  if (!identifier) return std::nullopt;
  const Outer outer = resolve(sources, identifier);
  const bool is_called = outer.kind == Outer::Kind::Function || outer.kind == Outer::Kind::Signature;
  return Definition{std::string(name), is_called ? outer.node : identifier};
}

std::optional<Type> type_named(std::string_view word) {
  if (word == "bigint") return kBigInt;
  return word == "undefined" ? std::optional(kUndefined) : std::nullopt;
}

}  // namespace

const FrontEnd& front_end() {
  static const FrontEnd made{.integer = kNumber,
                             .real = kNumber,
                             .text = kString,
                             .null = null_type(),
                             .definitions = definitions,
                             .parameters = parameters,
                             .translate = translate,
                             .type_named = type_named,
                             .named = named,
                             .methods = methods,
                             .runnable = runnable};
  return made;
}

}  // namespace understudy::javascript
