// Ruby, as the table of front ends sees it.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bundles/text.hpp"
#include "sources/ruby/index.hpp"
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

// Whether it only keeps each of its arguments.
bool only_keeps(Node constructor) {
  std::set<std::string_view> kept;
  return std::ranges::all_of(statements_of(constructor.field("body")), [&](Node step) {
    const Node source = step.field("right");
    return step.is("assignment") && step.field("left").is("instance_variable") && source.is("identifier") &&
           kept.insert(source.text()).second;
  });
}

std::vector<Definition> methods(Node root) {
  std::vector<Definition> found;
  const std::vector<Declared> all = Index(root).declared;
  for (const Declared& each : all) {
    if (each.is != Declared::Is::Method || each.name == "initialize" || !each.node.field("name").is("identifier") ||
        !enclosing(each.node, {"class", "module"}).is("class"))
      continue;
    const bool takes_any_state = std::ranges::all_of(all, [&](const Declared& other) {
      return other.owner != each.owner || other.name != "initialize" || only_keeps(other.node);
    });
    std::string operation = "of_" + each.owner + "__" + each.name;
    std::ranges::replace(operation, ':', '_');
    found.push_back({each.owner + "." + each.name, each.node, "", operation, false, takes_any_state});
  }
  return found;
}

// Each instance variable has the type of the parameter or the number that `initialize` gives it.
Type object_type(Sources& sources, Node method) {
  const std::string owner = owner_of(method);
  const std::optional<Declared> made = method_of(sources, owner, "initialize");
  Type type = record_type({}, {}).written_as(Wire::Object, owner);
  for (const Node step : made ? statements_of(made->node.field("body")) : std::vector<Node>()) {
    const Node target = step.field("left"), source = step.field("right");
    if (!step.is("assignment") || !target.is("instance_variable") || type.field(target.text().substr(1))) continue;
    const std::optional<Type> held = source.is_any({"integer", "float"})
                                         ? number_literal(source).type()
                                         : documented_type(made->node, std::string(source.text()));
    if (!held) unsupported(step, "`" + std::string(target.text()) + "`, which has no `@param` type");
    type.fields.emplace_back(target.text().substr(1));
    type.parts.push_back(*held);
  }
  return type;
}

std::optional<std::string> runnable(const std::vector<Definition>& definitions, const std::vector<Callee>&) {
  std::string lines;
  for (const Definition& each : definitions) {
    if (!each.target.empty() || owner_of(each.node).empty()) continue;
    lines += fmt::format("def {}(object, *rest)\n  object.__send__(:{}, *rest)\nend\n", each.operation,
                         each.node.field("name").text());
  }
  const std::string text = file_text(definitions[0].node);
  const size_t end = std::min(text.find("\n__END__"), text.size());
  return lines.empty() ? std::nullopt : std::optional(text.substr(0, end) + "\n" + lines + text.substr(end));
}

std::vector<Parameter> parameters(Sources& sources, const Definition& definition) {
  std::vector<Parameter> found;
  if (needs_object(sources, definition.node)) found.push_back({"self", object_type(sources, definition.node)});
  for (const Node formal : formals_of(definition.node)) {
    const std::string name(formal_name(formal));
    found.push_back({formal.is("keyword_parameter") ? name + ":" : name, documented_type(definition.node, name)});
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
  static const FrontEnd made{.integer = int_type(),
                             .real = float_type(),
                             .text = string_type(Units::CodePoints),
                             .null = null_type(),
                             .definitions = definitions,
                             .parameters = parameters,
                             .translate = translate,
                             .type_named = type_named,
                             .methods = methods,
                             .runnable = runnable};
  return made;
}

}  // namespace understudy::ruby
