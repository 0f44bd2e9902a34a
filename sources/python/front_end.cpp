// Python, as the table of front ends sees it.
#include <algorithm>

#include "sources/python/objects.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

// A later definition of a name replaces an earlier one.
void add(std::vector<Definition>& found, Definition definition) {
  std::erase_if(found, [&](const Definition& other) { return other.name == definition.name; });
  found.push_back(std::move(definition));
}

std::vector<Definition> definitions(Node root) {
  std::vector<Definition> found;
  for (const Node bound : bindings_in(root)) {
    const std::string name(bound.text());
    const Node node = bound.parent();
    const bool exported = !name.starts_with('_');
    if (node.is("function_definition")) add(found, {name, node, "", name, exported});
    if (node.field("right").is("lambda")) add(found, {name, node.field("right"), "", name, exported});
    if (!node.is("class_definition")) continue;
    for (const Node member : node.field("body").children()) {
      if (!member.is("decorated_definition") || member.child(0).child(0).text() != "staticmethod") continue;
      const std::string operation(member.field("definition").field("name").text());
      add(found, {std::string(name).append(".").append(operation), member.field("definition"), name, operation,
                  exported && !operation.starts_with('_')});
    }
  }
  return found;
}

std::vector<Parameter> parameters(Sources& sources, const Definition& definition) {
  std::vector<Parameter> found;
  for (const Formal& formal : formals_of(definition.node)) {
    Parameter& parameter = found.emplace_back(Parameter{formal.by_position ? formal.name : formal.name + ":"});
    if (const Node owner = enclosing(definition.node, {"class_definition"});
        owner && definition.target.empty() && found.size() == 1) {
      parameter.type = object_type(sources, owner);
      continue;
    }
    if (!formal.annotation || is_among(formal.annotation.text(), {"Any", "typing.Any", "object", "list", "dict"}))
      continue;
    parameter.type =
        one_of({annotated_type(sources, formal.annotation), formal.fallback.is("none") ? null_type() : Type()});
  }
  return found;
}

void translate(Builder& builder, const Definition& definition, const std::vector<Var>& arguments) {
  const Node node = definition.node;
  if (node.is("identifier")) return Reader(builder).function(node, arguments);
  // Throws if a name may come to stand for something else.
  meaning_of(builder.sources(), node.is("lambda") ? node.parent().field("left") : node.field("name"));
  if (const Node owner = enclosing(node, {"class_definition"})) {
    meaning_of(builder.sources(), owner.field("name"));
    class_at(builder.sources(), owner);
  }
  if (has_future(node, "unicode_literals") && is_python2(node)) unsupported(root_of(node), "`unicode_literals`");
  Reader(builder).function(node, arguments);
}

FrontEnd front_end(Units units) {
  return {.integer = int_type(),
          .real = float_type(),
          .text = string_type(units),
          .null = null_type(),
          .definitions = definitions,
          .parameters = parameters,
          .translate = translate,
          .methods = methods,
          .runnable = runnable};
}

}  // namespace

std::vector<Formal> formals_of(Node function) {
  std::vector<Formal> formals;
  bool by_position = true;
  for (const Node node : function.field("parameters").children()) {
    if (node.is("keyword_separator")) {
      by_position = false;
    } else if (node.is("positional_separator")) {
      for (Formal& earlier : formals) earlier.by_name = false;
    } else {
      const Node name = node.is("identifier") ? node : node.child(0);
      if (!name.is("identifier") || !(node == name || node.kind().ends_with("parameter"))) unsupported(node);
      formals.push_back({std::string(name.text()), node.field("type"), node.field("value"), by_position});
    }
  }
  return formals;
}

const FrontEnd& front_end2() {
  static const FrontEnd made = front_end(Units::Bytes);
  return made;
}

const FrontEnd& front_end3() {
  static const FrontEnd made = front_end(Units::CodePoints);
  return made;
}

}  // namespace understudy::python
