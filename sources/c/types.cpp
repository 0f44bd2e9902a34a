// C's types and constants, as GCC and Clang have them on this platform.
#include <algorithm>
#include <charconv>
#include <climits>

#include "bundles/text.hpp"
#include "sources/braces/control.hpp"
#include "sources/braces/location.hpp"
#include "sources/c/unit.hpp"

namespace understudy::c_source {
namespace {

using Form = Declared::Form;

constexpr int kLongBits = CHAR_BIT * sizeof(long);
constexpr int64_t kLongestArray = 1 << 16;

Declared scalar(Type type) { return {.form = Form::Scalar, .scalar = std::move(type)}; }

std::optional<Type> standard_type(std::string_view name) {
  if (name == "_Bool") return bool_type();
  if (name == "char") return char_type();
  if (name == "int") return int_type(32);
  if (name == "float" || name == "double") return float_type(name == "float" ? 32 : 64);
  if (name == "size_t" || name == "uintptr_t") return int_type(kLongBits, false);
  if (is_among(name, {"ssize_t", "ptrdiff_t", "intptr_t", "time_t", "off_t"})) return int_type(kLongBits);
  const bool is_signed = !name.starts_with('u');
  name.remove_prefix(!is_signed);
  if (name == "intmax_t") return int_type(64, is_signed);
  for (const int bits : {8, 16, 32, 64}) {
    if (name == "int" + std::to_string(bits) + "_t") return int_type(bits, is_signed);
  }
  return std::nullopt;
}

Declared sized(Node specifier) {
  int bits = 32, longs = 0;
  for (const Node word : specifier.tokens()) {
    if (!is_among(word.text(), {"signed", "unsigned", "long", "short", "int", "char", "const"})) unsupported(specifier);
    if (word.text() == "long") bits = ++longs == 1 ? kLongBits : 64;
    if (word.text() == "short" || word.text() == "char") bits = word.text() == "short" ? 16 : 8;
  }
  return scalar(int_type(bits, !specifier.has_token("unsigned")));
}

// Any other word, such as `volatile` or an attribute, may change what is meant.
void require_plain_words(Node node) {
  for (const Node part : node.children()) {
    if (!part.role().empty() || node.is("parenthesized_declarator")) continue;
    const Node attribute = part.is("attribute_specifier") && !part.child(0).child(1) ? part.child(0).child(0) : Node();
    if (!is_among(part.text(), {"const", "static", "extern", "inline", "__inline", "__inline__", "register", "auto",
                                "restrict", "__restrict", "__restrict__"}) &&
        !is_among(attribute.text(), {"unused", "always_inline", "noinline", "hot", "cold", "warn_unused_result"})) {
      unsupported(part);
    }
  }
}

struct Extent {
  int64_t size, alignment;
};

Extent extent_of(const Declared& type) {
  if (type.is(Form::Scalar) || type.is(Form::Pointer)) {
    const int64_t size = type.is(Form::Pointer) ? sizeof(void*) : std::max(type.scalar.bits / CHAR_BIT, 1);
    return {size, size};
  }
  if (type.is(Form::Void) || (type.is(Form::Array) && type.count < 0)) unsupported({}, "this `sizeof`");
  Extent whole{0, 1};
  const auto pad_to = [&](int64_t alignment) { whole.size = (whole.size + alignment - 1) / alignment * alignment; };
  for (const Declared& part : type.parts) {
    const Extent inner = extent_of(part);
    pad_to(inner.alignment);
    whole = {whole.size + inner.size * (type.is(Form::Array) ? type.count : 1),
             std::max(whole.alignment, inner.alignment)};
  }
  if (whole.size > INT_MAX) unsupported({}, "an object this large");
  pad_to(whole.alignment);
  return whole;
}

// Of operands that are not negative, on which signed and unsigned arithmetic agree; -1 if it is not that plain.
int64_t folded(std::string_view op, int64_t a, int64_t b) {
  if (a < 0 || b < 0) return -1;
  if (op == "+" || op == "-") return op == "+" ? a + b : a - b;
  if (op == "*") return a * b;
  if (op == "|" || op == "&") return op == "|" ? a | b : a & b;
  if ((op == "/" || op == "%") && b > 0) return op == "/" ? a / b : a % b;
  if ((op == "<<" || op == ">>") && b < 31) return op == "<<" ? a << b : a >> b;
  return -1;
}

}  // namespace

Type char_type() { return int_type(8, std::is_signed_v<char>).written_as(Wire::Character); }

bool Declared::is_text() const { return is(Form::Pointer) && parts[0].scalar == char_type(); }

Type Declared::type() const {
  if (is_text()) return nullable(string_type(Units::Bytes));
  if (is(Form::Pointer)) unsupported({}, "storing or returning a pointer to anything but `char`");
  std::vector<Type> inner;
  inner.reserve(parts.size());
  for (const Declared& part : parts) inner.push_back(part.type());
  if (is(Form::Struct)) return record_type(fields, inner);
  return is(Form::Array) ? list_type(inner[0]) : is(Form::Void) ? null_type() : scalar;
}

Expr number_literal(Node literal) {
  std::string text = lower_case(literal.text().substr(literal.text().find_first_not_of("+-")));
  const bool hex = text.starts_with("0x"), binary = text.starts_with("0b");
  if (text.find_first_of(hex ? "p" : ".e") != std::string::npos) {
    const bool narrow = text.ends_with('f');
    return float_literal(literal, text.substr(0, text.size() - narrow), narrow ? 32 : 64);
  }
  const int base = hex ? 16 : binary ? 2 : text.starts_with('0') ? 8 : 10;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data() + (hex || binary ? 2 : 0), &*text.end(), number, base);
  const std::string_view suffix = end;
  if (error != std::errc() || suffix.find_first_not_of("ul") != std::string::npos) unsupported(literal);
  const bool is_unsigned = suffix.find('u') != std::string::npos;
  const std::array widths = {32, kLongBits, 64};
  for (size_t rank = std::ranges::count(suffix, 'l'); rank < widths.size(); ++rank) {
    for (const bool is_signed : {true, false}) {
      const bool allowed = is_signed ? !is_unsigned : is_unsigned || base != 10;
      if (allowed && number <= UINT64_MAX >> (64 - widths[rank] + is_signed)) {
        return constant(int_type(widths[rank], is_signed), Value::from_digits(std::to_string(number)));
      }
    }
  }
  unsupported(literal);
}

Declared Unit::specified(Node specifier) const {
  if (specifier.is("sized_type_specifier")) return sized(specifier);
  if (specifier.is_any({"struct_specifier", "enum_specifier"})) return tagged(specifier);
  if (specifier.text() == "void") return {};
  if (const Declaration own = find(specifier); own.name) {
    if (!own.owner.is("type_definition")) unsupported(specifier);
    return type_of(own);
  }
  const std::optional<Type> standard = standard_type(specifier.text());
  if (!standard) unsupported(specifier, "the type `" + std::string(specifier.text()) + "`");
  return scalar(*standard);
}

Declared Unit::tagged(Node specifier) const {
  const std::string key = "tag " + std::string(specifier.field("name").text());
  Node whole = specifier.field("body") ? specifier : visible(key, specifier);
  // A typedef may come before its struct.
  if (!whole && names_.count(key) == 1) whole = names_.find(key)->second;
  if (!whole || whole.field("underlying_type") || whole.kind() != specifier.kind()) unsupported(specifier);
  require_plain_words(whole);
  const std::vector<Node> members = whole.field("body").children();
  if (whole.is("enum_specifier")) {
    return scalar(int_type(32, std::ranges::any_of(members, [&](Node each) { return value_of(each) < 0; })));
  }
  Declared made{.form = Form::Struct};
  for (const Node member : members) {
    if (!member.is("field_declaration") || !member.field("declarator")) unsupported(member);
    for (const Node declarator : fields_of(member, "declarator")) {
      // Only text is followed, which also keeps a struct from leading back to itself.
      if (declarator.text().find('*') != std::string::npos && member.field("type").text() != "char")
        unsupported(member);
      made.fields.emplace_back(declaration_in(declarator).name.text());
      made.parts.push_back(derived(member, declarator));
    }
  }
  return made;
}

Declared Unit::derived(Node owner, Node declarator) const {
  require_plain_words(owner);
  Declared type = specified(owner.field("type"));
  while (declarator.kind().ends_with("_declarator")) {
    require_plain_words(declarator);
    const std::string_view kind = declarator.kind();
    if (kind.ends_with("pointer_declarator")) {
      type = {.form = Form::Pointer, .parts = {type}};
    } else if (kind.ends_with("array_declarator")) {
      const Node size = declarator.field("size");
      const bool is_ignored = owner.is("parameter_declaration") && (!size || size.is("identifier"));
      type = {.form = Form::Array, .parts = {type}, .count = size && !is_ignored ? constant_of(size) : -1};
      if (type.count > kLongestArray) unsupported(size, "an array this long");
    } else if (!declarator.is_any({"init_declarator", "parenthesized_declarator"}) &&
               (owner.is_any({"type_definition", "parameter_declaration"}) ||
                declaration_in(declarator).signature() != declarator)) {
      unsupported(declarator, "a pointer to a function");
    }
    declarator = declarator.is("parenthesized_declarator") ? declarator.child(0) : declarator.field("declarator");
  }
  return type;
}

Declared Unit::type_named(Node descriptor) const { return derived(descriptor, descriptor.field("declarator")); }

Declared Unit::type_of(const Declaration& declaration) const {
  Declared type = derived(declaration.owner, declaration.declarator);
  if (!type.is(Form::Array)) return type;
  if (declaration.owner.is("parameter_declaration")) type.form = Form::Pointer;
  if (type.count >= 0) return type;
  int64_t next = 0;
  for (const Node item :
       declaration.initialiser().is("initializer_list") ? declaration.initialiser().children() : std::vector<Node>()) {
    const bool is_whole = type.parts[0].parts.empty() || type.parts[0].is_text() || item.is("initializer_list") ||
                          item.field("value").is("initializer_list");
    if (!is_whole) unsupported(item, "an initialiser that leaves out braces");
    if (item.is("initializer_pair")) next = constant_of(item.field("designator").child(0));
    type.count = std::max(type.count, ++next);
  }
  if (type.count > kLongestArray) unsupported(declaration.name, "an array this long");
  return type;
}

Declared Unit::type_of_object(Node expression) const {
  const Node node = unbracketed(expression);
  if (const Declaration found = find(node); found.declarator && !found.signature()) return type_of(defining(found));
  const bool is_item = node.is("subscript_expression") || (node.is("pointer_expression") && node.has_token("*"));
  if (!is_item && !node.is("field_expression")) unsupported(expression);
  Declared whole = type_of_object(node.field("argument"));
  if (whole.parts.empty()) unsupported(expression);
  if (is_item) return whole.parts[0];
  if (node.has_token("->")) whole = Declared(whole.parts[0]);
  const auto field = std::ranges::find(whole.fields, node.field("field").text());
  if (field == whole.fields.end()) unsupported(expression);
  return whole.parts[field - whole.fields.begin()];
}

int64_t Unit::value_of(Node enumerator) const {
  int64_t steps = 0;
  const std::vector<Node> all = enumerator.parent().children();
  for (auto each = std::ranges::find(all, enumerator);; --each, ++steps) {
    const Node given = each->field("value");
    if (!given && each != all.begin()) continue;
    const int64_t value = steps + (given ? constant_of(given) : 0);
    if (value > INT_MAX) unsupported(enumerator);
    return value;
  }
}

int64_t Unit::constant_of(Node expression) const {
  const Node node = unbracketed(expression);
  int64_t value = -1;
  if (node.is("number_literal")) {
    const Expr number = number_literal(node);
    if (number->value.is(Kind::Int)) value = number->value.integer();
    if (node.text().starts_with('-')) {
      if (number.type() != int_type(32)) unsupported(node);
      return -value;
    }
  } else if (node.is("char_literal") && node.text().size() == 3 && node.text()[1] > 0) {
    value = static_cast<unsigned char>(node.text()[1]);
  } else if (node.is("sizeof_expression")) {
    value = extent_of(node.field("type") ? type_named(node.field("type")) : type_of_object(node.field("value"))).size;
  } else if (node.is("binary_expression")) {
    value = folded(node.field("operator").text(), constant_of(node.field("left")), constant_of(node.field("right")));
  } else if (const Node owner = find(node).owner; owner.is("enumerator") && !owner.contains(node)) {
    return value_of(owner);
  }
  if (value < 0 || value > INT_MAX) unsupported(node, "`" + std::string(node.text()) + "` where a constant is needed");
  return value;
}

}  // namespace understudy::c_source
