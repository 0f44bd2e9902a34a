#include "sources/python/classes.hpp"

#include <algorithm>

#include "sources/lexicon.hpp"

namespace understudy::python {
namespace {

using Is = Class::Is;

constexpr int kMaxAncestors = 16;

const Ancestry& built_in_errors() {
  static const Ancestry all = {{"BaseException", ""},
                               {"Exception", "BaseException"},
                               {"ArithmeticError", "Exception"},
                               {"ZeroDivisionError", "ArithmeticError"},
                               {"OverflowError", "ArithmeticError"},
                               {"AssertionError", "Exception"},
                               {"AttributeError", "Exception"},
                               {"LookupError", "Exception"},
                               {"IndexError", "LookupError"},
                               {"KeyError", "LookupError"},
                               {"RuntimeError", "Exception"},
                               {"NotImplementedError", "RuntimeError"},
                               {"OSError", "Exception"},
                               {"PermissionError", "OSError"},
                               {"TimeoutError", "OSError"},
                               {"TypeError", "Exception"},
                               {"ValueError", "Exception"}};
  return all;
}

bool is_filler(Node statement) {
  return statement.is("pass_statement") ||
         (statement.is("expression_statement") && statement.child(0).is_any({"string", "ellipsis"}));
}

void read_fields(Class& made) {
  for (const Node statement : made.node.field("body").children()) {
    const Node definition = statement.is("decorated_definition") ? statement.field("definition") : statement;
    const Node assignment = statement.child(0);
    if (definition.is("function_definition")) {
      const std::string_view name = definition.field("name").text();
      const bool special = name.starts_with("__") || (name.starts_with('_') && name.ends_with('_'));
      if (special && made.is != Is::Namespace) unsupported(definition);
    } else if (assignment.is("assignment") && assignment.field("left").is("identifier")) {
      const std::string name(assignment.field("left").text());
      if (name.starts_with("__") && made.is != Is::Namespace) unsupported(statement);
      made.fields.push_back({name, assignment.field("type"), assignment.field("right")});
    } else if (!is_filler(statement)) {
      unsupported(statement);
    }
  }
}

void read_members(Sources& sources, Class& made, const std::string& base) {
  for (const Class::Field& field : made.fields) {
    const bool counted = field.value.is("call") && library_name(sources, field.value) == "enum.auto" &&
                         base != "enum.StrEnum" && base != "str" &&
                         (made.members.empty() || known_integer(made.members.back().value) == made.members.size());
    const std::optional<std::string> text = text_of(field.value);
    if (field.name.starts_with('_') || (text && !is_among(field.value.text().substr(0, 1), {"'", "\""}))) {
      unsupported(field.value);
    }
    const Expr value = counted ? integer(made.members.size() + 1)
                       : text  ? constant(text_type(made.node), *text)
                               : number_literal(field.value);
    const bool clashes = std::ranges::any_of(made.members, [&](const Class::Member& other) {
      return other.value->value == value->value || other.value.type() != value.type();
    });
    const bool wants_text = base == "str" || base == "enum.StrEnum";
    if (clashes || (made.is_its_value && !value.is(wants_text ? Sort::String : Sort::Int))) unsupported(field.value);
    made.members.push_back(
        {field.name, constant(value.type().written_as(Wire::Typed, made.name), value->value), value});
  }
  if (made.members.empty()) unsupported(made.node);
  made.fields.clear();
}

void read_dataclass(Class& made) {
  for (const Node option : made.node.parent().child(0).child(0).field("arguments").children()) {
    const std::string_view name = option.field("name").text();
    if (!is_among(name, {"frozen", "slots", "eq", "order"}) || !option.field("value").is("true")) unsupported(option);
    made.frozen |= name == "frozen";
  }
  std::erase_if(made.fields, [](const Class::Field& field) {
    const std::string_view type = field.annotation.text();
    if (type.find("InitVar") != std::string_view::npos || type.ends_with("KW_ONLY")) unsupported(field.annotation);
    return !field.annotation || type.find("ClassVar") != std::string_view::npos;
  });
}

Class read_class(Sources& sources, Node definition, int depth) {
  Class made{.node = definition, .name = std::string(definition.field("name").text())};
  const auto has_its_name = [&](Node other) { return other.field("name").text() == made.name; };
  if (std::ranges::count_if(classes_read(sources), has_its_name) > 1 || built_in_errors().contains(made.name)) {
    unsupported(definition, "two classes named " + made.name);
  }
  std::vector<std::string> bases;
  for (const Node base : definition.field("superclasses").children()) {
    const std::optional<Meaning> meaning = meaning_of(sources, base);
    if (base.field("name").text() == "total" && base.field("value").is_any({"true", "false"})) {
      made.total = base.field("value").is("true");
    } else if (meaning && meaning->is == Meaning::Is::Library) {
      if (meaning->name != "object") bases.push_back(meaning->name);
    } else if (meaning && meaning->is == Meaning::Is::Class && depth < kMaxAncestors &&
               read_class(sources, meaning->node, depth + 1).is == Is::Error) {
      bases.push_back(made.parent = meaning->name);
    } else {
      unsupported(base, "a class that inherits from `" + std::string(base.text()) + "`");
    }
  }
  std::vector<std::string> decorators = decorators_of(sources, definition);
  std::erase(decorators, "enum.unique");
  const std::string base = bases.empty() ? "" : bases.front();
  const bool mixed = bases.size() == 2 && is_among(base, {"int", "str"}) && bases.back() == "enum.Enum";
  if (bases.empty() && decorators == std::vector<std::string>{"dataclasses.dataclass"}) {
    made.is = Is::Dataclass;
  } else if (!decorators.empty() || (bases.size() > 1 && !mixed)) {
    unsupported(definition);
  } else if (mixed || is_among(base, {"enum.Enum", "enum.IntEnum", "enum.StrEnum"})) {
    made.is = Is::Enum;
    made.is_its_value = base != "enum.Enum";
  } else if (is_among(base, {"typing.TypedDict", "typing_extensions.TypedDict"})) {
    made.is = Is::TypedDict;
  } else if (built_in_errors().contains(base) || !made.parent.empty()) {
    made.is = Is::Error;
    made.parent = base;
  }
  if (made.is == Is::Namespace && !bases.empty()) unsupported(definition);
  read_fields(made);
  if (made.is == Is::Enum) read_members(sources, made, base);
  if (made.is == Is::Dataclass) read_dataclass(made);
  return made;
}

}  // namespace

Class class_at(Sources& sources, Node definition) { return read_class(sources, definition, 0); }

Class class_of(Sources& sources, const Type& instance) {
  for (const Node definition : classes_read(sources)) {
    if (definition.field("name").text() != instance.name) continue;
    Class found = class_at(sources, definition);
    if (instance.wire == Wire::Typed ? found.is == Is::Enum : found.is == Is::Dataclass || found.is == Is::Namespace)
      return found;
  }
  unsupported({}, "this use of " + describe(instance));
}

Ancestry errors_of(Sources& sources) {
  Ancestry all = built_in_errors();
  for (const Node definition : classes_read(sources)) {
    try {
      if (const Class found = class_at(sources, definition); found.is == Is::Error) all[found.name] = found.parent;
    } catch (const Unsupported&) {
      continue;  // Translated code cannot raise it.
    }
  }
  return all;
}

std::string error_named(Sources& sources, Node name) {
  const std::optional<Meaning> meaning = meaning_of(sources, name);
  const bool known = meaning && (meaning->is == Meaning::Is::Class ? class_at(sources, meaning->node).is == Is::Error
                                                                   : meaning->is == Meaning::Is::Library &&
                                                                         built_in_errors().contains(meaning->name));
  if (!known) unsupported(name);
  return meaning->name;
}

Type text_type(Node where) { return string_type(is_python2(where) ? Units::Bytes : Units::CodePoints); }

}  // namespace understudy::python
