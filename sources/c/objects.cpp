// C's variables, with their initialisers, and the items and fields within them.
#include <algorithm>

#include "sources/c/arithmetic.hpp"
#include "sources/c/sequencing.hpp"
#include "sources/c/translator.hpp"
#include "sources/lexicon.hpp"

namespace understudy::c_source {
namespace {

using Form = Declared::Form;

// What a part of an object holds until it is set.
Type unset_type() { return null_type(Wire::Undefined); }

Expr filled(const Declared& type, const std::function<Expr(const Declared&)>& leaf) {
  if (type.is(Form::Array)) {
    if (type.count < 0) unsupported({}, "an array of unknown length");
    return make(Op::Repeat, {filled(type.parts[0], leaf), integer(type.count)});
  }
  if (!type.is(Form::Struct)) return leaf(type);
  std::vector<Expr> fields;
  fields.reserve(type.parts.size());
  for (const Declared& part : type.parts) fields.push_back(filled(part, leaf));
  return make(Op::MakeRecord, type.type(), fields);
}

Expr zeroed(const Declared& type) {
  return filled(type,
                [](const Declared& leaf) { return leaf.is_text() ? typed(null(), leaf.type()) : zero(leaf.type()); });
}

Expr unset(const Declared& type) {
  return filled(type, [](const Declared& leaf) {
    return typed(constant(unset_type()), one_of({leaf.type(), unset_type()}));
  });
}

Expr characters(const Declared& type, Node literal) {
  std::optional<std::string> text = plain_text_of(literal);
  if (!text || type.parts[0].scalar.bits != 8) unsupported(literal);
  text->resize(type.count < 0 ? text->size() + 1 : type.count);
  std::vector<Expr> items;
  for (const char unit : *text) items.push_back(as_number(int32(unit), type.parts[0].scalar));
  return make(Op::MakeList, items);
}

}  // namespace

Type settled(Type type) {
  for (Type& part : type.parts) part = settled(part);
  if (!type.is(Sort::Union)) return type;
  std::erase(type.parts, unset_type());
  return one_of(type.parts);
}

std::optional<std::string> plain_text_of(Node literal) {
  // A prefix makes it wide, and the lexicon reads only two digits after \x.
  for (const Node part : literal.descendants()) {
    if (part.kind().ends_with("_literal") && part.text().find_first_of("'\"") != 0) return std::nullopt;
    if (part.is("escape_sequence") && part.text().starts_with("\\x") && part.text().size() > 4) return std::nullopt;
  }
  return text_of(literal);
}

void Translator::declare(const Declaration& declaration) {
  if (declaration.signature()) return;
  if (declaration.says("extern")) unsupported(declaration.owner);
  // It is read as those outside functions are.
  if (declaration.says("static")) return;
  const Declared type = unit_.type_of(declaration);
  const Node initialiser = declaration.initialiser();
  require_sequenced(unit_, function_.owner, initialiser);
  if (type.is(Form::Pointer)) {
    const Var variable = declare_pointer(declaration, type);
    if (initialiser) point(variable, operand(initialiser), true);
  } else {
    declare_object(declaration, type, initialiser ? Yield([&] { return initial(type, initialiser); }) : Yield());
  }
}

void Translator::declare_object(const Declaration& declaration, const Declared& type, const Yield& value) {
  const std::string_view name = declaration.name.text();
  const bool is_boxed = !type.is(Form::Array) && takes_address(function_.owner, name);
  const bool is_plain = type.is(Form::Scalar) && !is_boxed;
  const Type held = value || is_plain ? type.type() : unset(type).type();
  const Var variable = builder_.declare(name, declaration.name, is_boxed ? list_type(held) : held);
  if (is_boxed) boxed_.insert(variable);
  if (is_plain && !value) {
    uninitialised_.insert(variable);
    return;
  }
  const Expr first = value ? value() : unset(type);
  builder_.assign(variable, is_boxed ? make(Op::MakeList, {first}) : first);
}

Expr Translator::initial(const Declared& type, Node initialiser) {
  if (!initialiser) return zeroed(type);
  if (!initialiser.is("initializer_list")) {
    return type.is(Form::Array) ? characters(type, initialiser) : converted(builder_, value(initialiser), type.type());
  }
  if (type.is(Form::Array) || type.is(Form::Struct)) return aggregate(type, initialiser);
  if (initialiser.child(1)) unsupported(initialiser);
  return initial(type, initialiser.child(0));
}

Expr Translator::aggregate(const Declared& type, Node list) {
  if (list.children().size() == 1 && list.child(0).text() == "0") return zeroed(type);
  const bool is_array = type.is(Form::Array);
  std::vector<Expr> parts(is_array ? std::max<int64_t>(type.count, 0) : type.parts.size());
  const auto type_of_part = [&](size_t at) -> const Declared& { return type.parts[is_array ? 0 : at]; };
  size_t next = 0;
  for (Node item : list.children()) {
    if (item.is("initializer_pair")) {
      const Node designator = item.child(0);
      if (item.child(2) || !designator.is(is_array ? "subscript_designator" : "field_designator")) unsupported(item);
      next = is_array ? unit_.constant_of(designator.child(0))
                      : std::ranges::find(type.fields, designator.child(0).text()) - type.fields.begin();
      item = item.field("value");
    }
    if (next >= parts.size() || parts[next]) unsupported(item, "an initialiser that has no place of its own");
    parts[next] = initial(type_of_part(next), item);
    ++next;
  }
  for (size_t at = 0; at < parts.size(); ++at) {
    if (!bool(parts[at])) parts[at] = zeroed(type_of_part(at));
  }
  return is_array ? list_of(parts, zeroed(type.parts[0])) : make(Op::MakeRecord, type.type(), parts);
}

std::optional<Var> Translator::local(Node name) const {
  const Declaration found = unit_.find(name);
  const bool is_automatic = found.owner.is_any({"declaration", "parameter_declaration"}) && !found.signature() &&
                            function_.owner.contains(found.owner) && !found.says("static") && !found.says("extern");
  return is_automatic ? builder_.find(name.text()) : std::nullopt;
}

Location Translator::variable(Node name) {
  if (const std::optional<Var> found = local(name)) {
    if (pointers_.contains(*found)) unsupported(name, "the address of a pointer");
    return boxed_.contains(*found) ? Location{*found}.then({.position = integer(0)}) : Location{*found};
  }
  const Declaration used = unit_.find(name);
  if (!used.owner.is("declaration") || used.signature()) unsupported(name);
  const Declaration global = unit_.defining(used);
  const std::string shown = "`" + std::string(name.text()) + "`";
  const bool is_own = global.says("static") || used.says("static");
  if (!unit_.is_fixed(global) || (!global.initialiser() && !is_own)) {
    unsupported(name, "the variable " + shown + ", which lasts between calls");
  }
  const Declared type = unit_.type_of(global);
  const bool is_constant = global.says("const") && global.declarator.text().find('*') == std::string::npos;
  if (!is_own && !is_constant) builder_.assume("no other file changes " + shown);
  const Var copy = builder_.hidden(name.text(), name, type.type());
  builder_.assign(copy, builder_.outer_constant(global.name, [&] { return initial(type, global.initialiser()); }));
  return {copy};
}

Location Translator::location(Node node) {
  node = unbracketed(node);
  if (node.is("identifier")) return variable(node);
  if (node.is("field_expression")) {
    const Node whole = node.field("argument");
    const Step step{std::string(node.field("field").text())};
    return (node.has_token("->") ? item_at(pointer(whole)) : location(whole)).then(step);
  }
  if (node.is("subscript_expression") || (node.is("pointer_expression") && node.has_token("*"))) {
    return item_at(target(node));
  }
  const Expr made = value(node);
  if (!made.is(Sort::Record)) unsupported(node);
  const Var temporary = builder_.hidden("", node, made.type());
  builder_.assign(temporary, made);
  return {temporary};
}

Operand Translator::object_at(const Location& location) {
  const Type type = type_at(builder_, location);
  if (type.is(Sort::List)) return {.pointer = {location, settled(type.item())}};
  if (uninitialised_.contains(location.variable)) {
    builder_.undefined_if(!builder_.is_set(location.variable), "reading a variable that was never set");
  }
  return operand_of(initialised(copied(load(builder_, location))));
}

Expr Translator::initialised(const Expr& value) {
  const Type type = settled(value.type());
  if (type == value.type()) return value;
  if (value.is(Sort::List)) unsupported({}, "copying an array that had no initialiser");
  if (value.is(Sort::Union)) {
    builder_.unsupported_if(has_shape(value, unset_type()), "reading memory that was never set");
    return typed(value, type);
  }
  std::vector<Expr> fields;
  fields.reserve(type.fields.size());
  for (const std::string& name : type.fields) fields.push_back(initialised(field(value, name)));
  return make(Op::MakeRecord, type, fields);
}

}  // namespace understudy::c_source
