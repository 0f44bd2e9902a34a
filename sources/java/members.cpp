// Java's fields and objects. A field outside the method's own objects is translated only if it is a constant.
#include <algorithm>

#include "sources/java/arithmetic.hpp"
#include "sources/java/translator.hpp"

namespace understudy::java {
namespace {

// Whether no code can change an object of this type.
bool is_immutable(const Classes& classes, const Type& type) {
  const Type plain = present(type);
  if (!plain.is(Sort::Record)) return !plain.is(Sort::List);
  const Node owner = classes.class_of(plain);
  const auto is_final = [&](Node field) { return owner.is("record_declaration") || has_modifier(field, "final"); };
  return owner && std::ranges::all_of(instance_fields(owner), is_final) &&
         std::ranges::all_of(plain.parts, [&](const Type& part) { return is_immutable(classes, part); });
}

// Whether this mention of a field leaves it, and all that it holds, as it is.
bool only_reads(const Classes& classes, Node use, const Type& declared) {
  Type type = present(declared);
  use = with_brackets(use.role() == "field" ? use.parent() : use);
  for (; use.role() == "array" && type.is(Sort::List); use = with_brackets(use.parent())) type = present(type.item());
  if (is_assigned(use)) return false;
  const Node user = use.parent();
  if (is_immutable(classes, type)) return true;
  if (!type.is(Sort::List)) return false;
  if (user.field("field").text() == "length") return true;
  const bool is_streamed = name_of(user.parent()) == "stream" && user.parent().field("object").text() == "Arrays";
  return is_immutable(classes, type.item()) &&
         (user.is("enhanced_for_statement") || is_streamed ||
          (use.role() == "object" && is_among(name_of(user), {"size", "get", "contains", "isEmpty", "stream"})));
}

}  // namespace

// The field that a simple name means, if any.
Node Translator::field_named(Node name) {
  for (Node owner = enclosing_class(name); owner; owner = enclosing_class(owner)) {
    if (const Node found = field_of(owner, name.text())) return found;
    for (const Node part : owner.children()) {
      if (!part.is_any({"superclass", "super_interfaces", "extends_interfaces"})) continue;
      for (const Node parent : (part.is("superclass") ? part : part.child(0)).children()) {
        const Node known = classes_.find((parent.is("generic_type") ? parent.child(0) : parent).text(), owner);
        if (inherits(known) || field_of(known, name.text())) unsupported(name, "a field that may be inherited");
      }
    }
  }
  for (const std::string_view imported : classes_.static_imports(name.text(), name)) {
    if (const Node found = field_of(classes_.find(imported, name), name.text())) return found;
  }
  return {};
}

// Whether it is an expression, and not the name of a class or a package.
bool Translator::names_value(Node node) {
  if (node.is("identifier")) return builder_.find(node.text()) || field_named(node);
  if (!node.is("field_access") || names_value(node.field("object"))) return true;
  const std::string_view owner = node.field("object").text(), name = node.field("field").text();
  return field_of(classes_.find(owner, node), name) || numeric_constant(classes_.library_name(owner, node), name);
}

Expr Translator::named(Node name) {
  if (const std::optional<Var> found = builder_.find(name.text())) return builder_.read(*found);
  if (const Node member = field_named(name)) {
    if (is_static(member)) return constant_field(member);
    if (enclosing_class(member) != enclosing_class(method_)) unsupported(name);
    return self_ ? field_in(builder_.read(*self_), member) : constant_field(member);
  }
  for (const std::string_view imported : classes_.static_imports(name.text(), name)) {
    if (Expr found = numeric_constant(classes_.library_name(imported, name), name.text())) return found;
  }
  unsupported(name);
}

Expr Translator::field_value(Node node) {
  const Node whole = node.field("object");
  const std::string_view name = node.field("field").text();
  if (node.children().size() != 2) unsupported(node);
  if (!names_value(whole) || (whole.is("this") && !self_)) {
    const Node owner = whole.is("this") ? enclosing_class(node) : classes_.find(whole.text(), node);
    if (const Node member = field_of(owner, name)) return constant_field(member);
    Expr found = numeric_constant(classes_.library_name(whole.text(), node), name);
    if (!bool(found)) unsupported(node);
    return found;
  }
  const Expr object = value(whole);
  if (present(object.type()).is(Sort::List)) return wrap(length(dereferenced(builder_, object)), int_type(32));
  const Node member = field_of(classes_.class_of(object.type()), name);
  if (!member || is_static(member)) unsupported(node);
  return field_in(object, member);
}

Expr Translator::field_in(const Expr& object, Node declarator) {
  const Expr plain = dereferenced(builder_, object);
  return is_enum(plain.type()) ? enum_field(plain, declarator) : field(plain, name_of(declarator));
}

Expr Translator::constant_field(Node declarator) {
  const Node owner = enclosing_class(declarator);
  const std::string name(name_of(declarator));
  if (declarator.is("enum_constant")) return constant(classes_.instance_type(owner), name);
  const Type type = classes_.declared_type(declarator);
  const bool is_final = has_modifier(declarator, "final") || declarator.parent().is("constant_declaration");
  const bool is_sealed = is_final && is_immutable(classes_, type);
  const auto leaves_it = [&](Node use) {
    return !use.is("identifier") || use.text() != name || use.role() == "name" || only_reads(classes_, use, type);
  };
  if (!declarator.field("value") || root_of(owner).has_error() ||
      (!is_sealed && !std::ranges::all_of(root_of(owner).descendants(), leaves_it))) {
    unsupported({}, "the field `" + name + "`, which is no constant");
  }
  if (!is_sealed && !has_modifier(declarator, "private")) builder_.assume("no other file changes `" + name + "`");
  // An initialiser could see a field that is not yet set.
  for (const Node open : initialising_) {
    const bool comes_later = declarator.begin() >= open.begin() && (is_static(open) || !is_static(declarator));
    if (enclosing_class(open) == owner && (comes_later || enclosing_class(initialising_.back()) != owner)) {
      unsupported(open, "a constant that depends on the order of initialisation");
    }
  }
  const Setting<std::vector<Node>> within(initialising_, initialising_);
  initialising_.push_back(declarator);
  return typed(builder_.outer_constant(declarator, [&] { return value_as(declarator.field("value"), type); }), type);
}

Expr Translator::enum_field(const Expr& object, Node declarator) {
  const Node owner = enclosing_class(declarator);
  const std::vector<Node> constructors = members_of(owner, "constructor_declaration");
  const Type type = classes_.declared_type(declarator);
  if (!has_modifier(declarator, "final") || is_reference(type) || constructors.size() != 1) unsupported(declarator);
  const std::vector<Node> parameters = parameters_of(constructors[0]);
  size_t position = parameters.size();
  for (const Node each : constructors[0].field("body").children()) {
    if (!only_keeps(each)) unsupported(each);
    if (each.child(0).field("left").field("field").text() != name_of(declarator)) continue;
    position = std::ranges::find(parameters, each.child(0).field("right").text(), name_of) - parameters.begin();
  }
  if (position == parameters.size()) unsupported(declarator);
  const Type passed = classes_.declared_type(parameters[position]);
  Expr found = default_value(type);
  for (const Node each : members_of(owner, "enum_constant")) {
    const Setting<std::vector<Node>> within(initialising_, {each});
    const Expr given =
        builder_.outer_constant(each, [&] { return value_as(each.field("arguments").child(position), passed); });
    found = pick(equal(object, constant(object.type(), name_of(each))), converted(builder_, typed(given, passed), type),
                 found);
  }
  return found;
}

void Translator::start_object() {
  const Node owner = enclosing_class(method_);
  const Type type = join(classes_.instance_type(owner), {});
  if (!members_of(owner, "block").empty()) unsupported(members_of(owner, "block")[0]);
  std::vector<Expr> fields;
  for (const Node each : instance_fields(owner)) {
    if (each.field("value")) unsupported(each, "making an object whose field has an initialiser");
    fields.push_back(default_value(type.parts[fields.size()]));
  }
  const Var self = builder_.hidden("this", method_, type);
  builder_.assign(self, make(Op::MakeRecord, type, fields));
  self_ = self;
}

void Translator::finish_object() {
  const Expr made = builder_.read(self_.value_or(0));
  if (!method_.is("compact_constructor_declaration")) return builder_.return_value(made);
  std::vector<Expr> fields;
  for (const Node component : parameters_of(method_)) fields.push_back(named(component.field("name")));
  builder_.return_value(make(Op::MakeRecord, made.type(), fields));
}

Expr Translator::new_object(Node node) {
  if (node.children().size() != 2) unsupported(node);
  if (Expr exception = new_exception(node)) return exception;
  const Type type = present(classes_.type_of(node.field("type")));
  if (type == buffer_type() || type.is(Sort::List)) {
    const Arguments given = arguments_of(node, false);
    if (type.is(Sort::List) && given.empty()) return list_of({}, default_value(type.item()));
    if (type.is(Sort::List) || (!given.empty() && !is_text(given[0].type()))) unsupported(node);
    return make(Op::MakeRecord, type, {given.empty() ? builder_.text("") : dereferenced(builder_, given[0])});
  }
  const Node owner = classes_.class_of(type);
  if (!owner) unsupported(node);
  const std::vector<Node> constructors = members_of(owner, "constructor_declaration");
  const std::vector<Node> compact = members_of(owner, "compact_constructor_declaration"),
                          given = node.field("arguments").children();
  if (!owner.is("record_declaration")) return own_call(node, constructors, {});
  if (!constructors.empty() || given.size() != type.parts.size()) unsupported(node);
  if (!compact.empty()) return own_call(node, compact, {});
  std::vector<Expr> fields;
  fields.reserve(given.size());
  for (const Node each : given) fields.push_back(value_as(each, type.parts[fields.size()]));
  return make(Op::MakeRecord, type, fields);
}

}  // namespace understudy::java
