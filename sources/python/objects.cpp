#include "sources/python/objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

Node undecorated(Node member) { return member.is("decorated_definition") ? member.field("definition") : member; }
bool is_property(Node method) { return method.parent().child(0).text() == "@property"; }

Node constructor_of(Node owner) {
  const std::vector<Node> members = owner.field("body").children();
  const auto found = std::ranges::find(members, "__init__", [](Node each) { return each.field("name").text(); });
  return found == members.end() ? Node() : *found;
}

// NAME, if the node is `self.NAME`.
std::string_view attribute_in(Node node) {
  const Node self = enclosing(node, {"function_definition"}).field("parameters").child(0);
  return node.is("attribute") && node.field("object").text() == self.text() ? node.field("attribute").text() : "";
}

// The annotation of the parameter that a name stands for.
Node annotation_of(Node name) {
  for (const Formal& formal : formals_of(enclosing(name, {"function_definition"}))) {
    if (name.is("identifier") && formal.name == name.text()) return formal.annotation;
  }
  return {};
}

// Whether its constructor, if it has one, only keeps each of its arguments.
bool takes_any_state(Node owner) {
  std::set<std::string_view> kept;
  const auto only_keeps = [&](Node statement) {
    const Node step = statement.child(0), source = step.field("right");
    return step.is("string") || (step.is("assignment") && source.is("identifier") &&
                                 !attribute_in(step.field("left")).empty() && kept.insert(source.text()).second);
  };
  return owner.text().find("field(") == std::string_view::npos &&
         std::ranges::all_of(constructor_of(owner).field("body").children(), only_keeps);
}

// Never if the assignment does not show it.
Type assigned_type(Sources& sources, Node assignment) {
  const Node source = assignment.field("right");
  const Node annotation = assignment.field("type") ? assignment.field("type") : annotation_of(source);
  if (annotation) return annotated_type(sources, annotation);
  if (source.is_any({"integer", "float"})) return number_literal(source).type();
  return source.is_any({"true", "false"}) ? bool_type() : Type();
}

}  // namespace

std::vector<Definition> methods(Node root) {
  std::vector<Definition> found;
  for (const Node statement : root.children()) {
    const Node owner = undecorated(statement);
    for (const Node member : owner.is("class_definition") ? owner.field("body").children() : std::vector<Node>()) {
      const Node method = undecorated(member);
      const std::string_view name = method.field("name").text(), own = owner.field("name").text();
      if (!method.is("function_definition") || name.starts_with("__") || (method != member && !is_property(method)))
        continue;
      found.push_back({fmt::format("{}.{}", own, name), method, "", fmt::format("{}__{}", own, name), false,
                       takes_any_state(owner)});
    }
  }
  return found;
}

Type object_type(Sources& sources, Node owner) {
  const Class made = class_at(sources, owner);
  if (made.is != Class::Is::Namespace) return annotated_type(sources, owner.field("name"));
  Type type = record_type({}, {}).written_as(Wire::Object, made.name);
  for (const Node statement : constructor_of(owner).field("body").children()) {
    const std::string name(attribute_in(statement.child(0).field("left")));
    if (name.empty() || type.field(name)) continue;
    type.fields.push_back(name);
    type.parts.push_back(assigned_type(sources, statement.child(0)));
    if (type.parts.back().is(Sort::Never) || name.starts_with("__"))
      unsupported(statement, "the attribute `" + name + "`, which has no annotation");
  }
  for (const Node node : owner.descendants()) {
    const std::string_view name = node.field("name").text();
    if (node.is("function_definition") && name.starts_with("__") && !is_among(name, {"__init__", "__repr__"}))
      unsupported(node);
    if (attribute_in(node).empty() || !is_target(node)) continue;
    // An attribute holds what the constructor says, unless it plainly does not.
    const std::optional<size_t> at = type.field(attribute_in(node));
    const Type assigned = assigned_type(sources, node.parent());
    if (!at || node.parent().field("right").is("none") || node.parent().field("operator").is("/=") ||
        (!assigned.is(Sort::Never) && join(assigned, type.parts[*at]) != join(type.parts[*at], {})))
      unsupported(node, "the attribute `" + std::string(attribute_in(node)) + "`, whose type is not known");
  }
  return type;
}

std::optional<std::string> runnable(const std::vector<Definition>& definitions, const std::vector<Callee>&) {
  std::string lines;
  for (const Definition& each : definitions) {
    if (!each.target.empty() || !enclosing(each.node, {"class_definition"})) continue;
    lines += fmt::format("\ndef {}(self, *rest):\n    return self.{}{}\n", each.operation,
                         each.node.field("name").text(), is_property(each.node) ? "" : "(*rest)");
  }
  return lines.empty() ? std::nullopt : std::optional(file_text(definitions[0].node) + "\n" + lines);
}

}  // namespace understudy::python
