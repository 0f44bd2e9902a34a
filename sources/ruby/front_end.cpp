// Ruby, as the table of front ends sees it.
#include "bundles/text.hpp"
#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

std::optional<Type> type_named(std::string_view words) {
  static const std::map<std::string_view, Type> named = {
      {"Integer", int_type()},
      {"Float", float_type()},
      {"Boolean", bool_type()},
      {"nil", null_type()},
      {"String", string_type(Units::CodePoints)},
      {"Symbol", string_type(Units::CodePoints).written_as(Wire::Symbol)},
      {"Numeric", one_of({int_type(), float_type()})}};
  Type all;
  for (const std::string& each : split(words, ',')) {
    std::string_view word = trimmed(each);
    const bool listed = word.starts_with("Array<") && word.ends_with('>');
    const auto found = named.find(listed ? word.substr(6, word.size() - 7) : word);
    if (found == named.end()) return std::nullopt;
    all = one_of({all, listed ? list_type(found->second) : found->second});
  }
  return all;
}

// From a comment such as `@param count [Integer, nil]`.
std::optional<Type> documented_type(Node method, const std::string& name) {
  for (const Comment& comment : method.comments()) {
    const std::string tag = "@param " + name + " [";
    const size_t at = comment.text.find(tag);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = comment.text.substr(at + tag.size());
    return type_named(rest.substr(0, rest.find(']')));
  }
  return std::nullopt;
}

std::vector<Parameter> parameters(Sources&, const Definition& definition) {
  std::vector<Parameter> found;
  for (const Node formal : formals_of(definition.node)) {
    if (formal.is("keyword_parameter"))
      unsupported(formal, "the keyword parameter `" + std::string(formal_name(formal)) + "`");
    const std::string name(formal_name(formal));
    found.push_back({name, documented_type(definition.node, name)});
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
                             translate,   type_named};
  return made;
}

}  // namespace understudy::ruby
