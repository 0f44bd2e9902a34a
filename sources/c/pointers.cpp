// C's pointers. One that moves keeps to its array, and may go no further than just past its end.
#include "sources/c/arithmetic.hpp"
#include "sources/c/translator.hpp"

namespace understudy::c_source {
namespace {

Expr offset_of(const Pointer& pointer) { return pointer.offset ? pointer.offset : integer(0); }

bool is_null_constant(const Operand& operand) {
  const Expr& value = operand.value;
  return value && (value.is(Sort::Null) || (value->op == Op::Constant && value->value == Value(0)));
}

bool in_one_variable(const Pointer& a, const Pointer& b) {
  return a.array.variable == b.array.variable && a.array.path.empty() && b.array.path.empty();
}

}  // namespace

Var Translator::declare_pointer(const Declaration& declaration, const Declared& type) {
  const Type item = type.parts[0].type();
  const Var variable = builder_.declare(declaration.name.text(), declaration.name, int_type());
  pointers_[variable] = {.item = item};
  return variable;
}

void Translator::receive_pointer(const Declaration& parameter, const Declared& type, Var argument,
                                 std::optional<Var> offset) {
  const std::string_view name = parameter.name.text();
  const Pointer given{{argument}, type.parts[0].type(), offset ? builder_.read(*offset) : Expr(), argument};
  builder_.assume(is_text(given) ? "a C string ends at its first NUL"
                                 : "a pointer argument is null, or the start of an array that overlaps no other");
  if (offset || assigns(function_.owner, name))
    return point(declare_pointer(parameter, type), {.pointer = given}, true);
  builder_.bind(name, argument);
  pointers_[argument] = given;
}

void Translator::point(Var variable, const Operand& target, bool is_initialiser) {
  Pointer& own = pointers_.at(variable);
  const bool is_first = own.array.variable < 0;
  if (target.value && (!is_null_constant(target) || own.item.bits != 8)) {
    unsupported({}, "making this pointer null, or a number");
  }
  const Pointer given = target.value ? text_pointer(null()) : target.pointer;
  if (is_text(given) && own.item.is(Sort::Int) && own.item.bits == 8 && (is_first || is_text(own))) {
    if (is_first) own.array = {builder_.hidden("", function_.name, nullable(string_type(Units::Bytes)))};
    changes_strings_ |= !is_first && own.origin != given.origin;
    if (is_first) own.origin = given.origin;
    builder_.assign(own.array.variable, load(builder_, given.array));
  } else if (given.item != own.item) {
    unsupported({}, "a pointer to another type");
  } else if (is_first && (is_initialiser || (given.array.variable < variable && given.array.path.empty()))) {
    // What was declared before the pointer lasts at least as long.
    own.array = given.array;
  } else if (!in_one_variable(own, given)) {
    unsupported({}, "a pointer that may lie in more than one array");
  }
  builder_.assign(variable, wrap(offset_of(given), int_type()));
}

Pointer Translator::pointer_in(Var variable) {
  Pointer found = pointers_.at(variable);
  if (found.array.variable < 0) unsupported({}, "a pointer that is used above where it is set");
  if (found.array.variable != variable) found.offset = builder_.read(variable);
  return found;
}

Pointer Translator::pointer(Node node) {
  const Operand found = operand(node);
  if (found.value) unsupported(node);
  return found.pointer;
}

Pointer Translator::viewed_as(Pointer pointer, const Declared& type) {
  const Type item = type.parts[0].type();
  if (item != pointer.item && !(is_text(pointer) && item.is(Sort::Int) && item.bits == 8)) {
    unsupported({}, "a pointer to another type");
  }
  pointer.item = item;
  return pointer;
}

Pointer Translator::text_pointer(const Expr& text) {
  const Var holder = builder_.hidden("", function_.name, join(string_type(Units::Bytes), text.type()));
  builder_.assign(holder, text);
  return {{holder}, char_type()};
}

bool Translator::is_text(const Pointer& pointer) { return present(type_at(builder_, pointer.array)).is(Sort::String); }

// How many items there are, with a string's NUL.
Expr Translator::extent(const Pointer& pointer) {
  const Expr array = load(builder_, pointer.array);
  if (array.is(Sort::Union)) builder_.undefined_if(is_null(array), "using a null pointer");
  return is_text(pointer) ? length(present(array)) + integer(1) : length(present(array));
}

Pointer Translator::moved(Pointer pointer, const Expr& distance) {
  if (!distance.is(Sort::Int)) unsupported({}, "moving a pointer by " + describe(distance.type()));
  pointer.offset = offset_of(pointer) + distance;
  builder_.when(!equal(distance, integer(0)), [&] {
    builder_.undefined_if(pointer.offset < integer(0) || pointer.offset > extent(pointer),
                          "moving a pointer out of its array");
  });
  return pointer;
}

// What `*p` or `p[i]` is at.
Pointer Translator::target(Node node) {
  Pointer found = pointer(node.field("argument"));
  if (node.is("subscript_expression")) {
    const Expr index = unary(builder_, "+", value(node.field("index")));
    found.offset = found.offset ? found.offset + index : index;
  }
  return found;
}

void Translator::require_item(const Pointer& pointer) {
  const Expr count = extent(pointer), position = offset_of(pointer);
  builder_.undefined_if(position < integer(0) || position >= count, "going outside an array");
}

Location Translator::item_at(const Pointer& pointer) {
  if (is_text(pointer)) unsupported({}, "changing a string");
  require_item(pointer);
  return pointer.array.then({.position = offset_of(pointer)});
}

Operand Translator::pointed_to(const Pointer& pointer) {
  if (!is_text(pointer)) return object_at(item_at(pointer));
  require_item(pointer);
  const Expr text = present(load(builder_, pointer.array)), position = offset_of(pointer);
  return {builder_.choose(
      position < length(text),
      [&] {
        return wrap(make(Op::At, {text, position}), pointer.item);
      },
      [&] { return zero(pointer.item); })};
}

Operand Translator::address_of(Node node) {
  node = unbracketed(node);
  if (node.is("subscript_expression")) {
    const Pointer start = pointer(node.field("argument"));
    return {.pointer = moved(start, unary(builder_, "+", value(node.field("index"))))};
  }
  const std::optional<Var> variable = node.is("identifier") ? local(node) : std::nullopt;
  if (!variable || !boxed_.contains(*variable)) unsupported(node.parent());
  return object_at({*variable});
}

Operand Translator::pointer_operation(std::string_view op, const Operand& left, const Operand& right) {
  const Operand &first = left.value ? right : left, &other = left.value ? left : right;
  if (is_null_constant(other) && (op == "==" || op == "!=")) {
    return {compared(op, is_null(load(builder_, first.pointer.array)), truth(true))};
  }
  if (other.value) {
    if (op != "+" && (op != "-" || left.value)) unsupported({}, "this operation on a pointer");
    const Expr distance = unary(builder_, "+", other.value);
    return {.pointer = moved(first.pointer, op == "-" ? -distance : distance)};
  }
  const bool in_one_string =
      is_text(left.pointer) && left.pointer.origin >= 0 && left.pointer.origin == right.pointer.origin;
  if (!in_one_string && (is_text(left.pointer) || !in_one_variable(left.pointer, right.pointer))) {
    unsupported({}, "comparing pointers that may lie in different arrays");
  }
  relates_strings_ |= in_one_string;
  const Expr a = offset_of(left.pointer), b = offset_of(right.pointer);
  return {is_comparison(op) ? compared(op, a, b) : wrap(a - b, int_type(8 * sizeof(ptrdiff_t)))};
}

Expr Translator::rest_of(const Pointer& text) {
  if (!is_text(text)) unsupported({}, "an array where a string is needed");
  require_item(text);
  const Expr whole = present(load(builder_, text.array));
  return text.offset ? make(Op::Slice, {whole, text.offset, length(whole)}) : whole;
}

}  // namespace understudy::c_source
