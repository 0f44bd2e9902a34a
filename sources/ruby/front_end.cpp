// Ruby, as the table of front ends sees it.
#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

std::vector<Parameter> parameters(Sources&, const Definition& definition) {
  std::vector<Parameter> found;
  for (const Node formal : formals_of(definition.node)) {
    if (formal.is("keyword_parameter"))
      unsupported(formal, "the keyword parameter `" + std::string(formal_name(formal)) + "`");
    found.push_back({std::string(formal_name(formal))});
  }
  return found;
}

void translate(Builder& builder, const Definition& definition, const std::vector<Var>& arguments) {
  load(builder.sources(), root_of(definition.node));
  // Throws if it is defined again.
  function_of(builder.sources(), owner_of(definition.node), definition.node.field("name").text());
  for (const Var argument : arguments) {
    const auto is_tuple = [](const Type& type) { return type.wire == Wire::Tuple || type.wire == Wire::Sequence; };
    if (holds(builder.type_of(argument), is_tuple)) unsupported(definition.node, "a tuple in Ruby");
  }
  Reader(builder).method(definition.node, arguments);
}

std::optional<Type> type_named(std::string_view word) {
  if (word == "Symbol") return string_type(Units::CodePoints).written_as(Wire::Symbol);
  return word == "nil" || word == "NilClass" ? std::optional(null_type()) : std::nullopt;
}

}  // namespace

std::vector<Node> formals_of(Node method) {
  std::vector<Node> formals = method.field("parameters").children();
  bool optional = false;
  for (const Node formal : formals) {
    if (!formal.is_any({"optional_parameter", "keyword_parameter"}) && (optional || !formal.is("identifier")))
      unsupported(formal);
    optional |= formal.is("optional_parameter");
  }
  return formals;
}

std::string_view formal_name(Node formal) { return (formal.is("identifier") ? formal : formal.field("name")).text(); }

const FrontEnd& front_end() {
  static const FrontEnd made{int_type(),  float_type(), string_type(Units::CodePoints),
                             null_type(), definitions,  parameters,
                             translate,   type_named,   imports_of};
  return made;
}

}  // namespace understudy::ruby
