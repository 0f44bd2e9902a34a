#include "sources/javascript/types.hpp"

#include <algorithm>

#include "bundles/number.hpp"
#include "sources/javascript/names.hpp"
#include "sources/lexicon.hpp"

namespace understudy::javascript {
namespace {

using namespace ir;

constexpr int kMaxDepth = 24;

std::optional<Value> literal_value(Node node) {
  if (node.is_any({"true", "false"})) return node.is("true");
  if (const std::optional<std::string> text = text_of(node)) return *text;
  const std::optional<Value> number = number_of(node);
  return number && !number->is(Tag::BigInt) ? std::optional<Value>(to_double(*number)) : std::nullopt;
}

Type only(const Value& value) {
  Type type = value.is(Kind::String) ? kString : value.is(Kind::Bool) ? bool_type() : kNumber;
  type.among = {value};
  return type;
}

bool is_plain(const Type& type) { return type.is(Sort::Record) && type.wire == Wire::Plain; }

Type both(Node intersection, Type a, const Type& b) {
  const auto is_shared = [&](const std::string& name) { return a.field(name).has_value(); };
  if (!is_plain(a) || !is_plain(b) || std::ranges::any_of(b.fields, is_shared)) unsupported(intersection);
  a.fields.insert(a.fields.end(), b.fields.begin(), b.fields.end());
  a.parts.insert(a.parts.end(), b.parts.begin(), b.parts.end());
  return a;
}

class TypeReader {
 public:
  explicit TypeReader(Sources& sources) : sources_(sources) {}

  Type read(Node node) {
    if (++depth_ > kMaxDepth) unsupported(node, "a type that contains itself");
    Type type = read_once(node);
    --depth_;
    return type;
  }

  Type instance(Node declaration) {
    for (Node each : declaration.children()) {
      if (each.is("decorator") || (each.is("class_heritage") && !each.child(0).is("implements_clause")))
        unsupported(each);
    }
    Type type = record_type({}, {});
    for (Node member : declaration.field("body").children()) {
      if (member.is("decorator") || member.field("name").is("private_property_identifier")) unsupported(member);
      if (member.is("public_field_definition") && !member.has_token("static")) add_field(type, member);
      for (Node each : member.field("name").text() == "constructor" ? parameters_of(member) : std::vector<Node>()) {
        if (each.has_token("accessibility_modifier") || each.has_token("readonly")) add_field(type, each);
      }
    }
    return type;
  }

 private:
  std::vector<Type> read_all(Node node) {
    std::vector<Type> types;
    for (Node child : node.children()) types.push_back(read(child));
    return types;
  }

  Type read_once(Node node) {
    const std::string_view text = node.text();
    if (text == "number") return kNumber;
    if (text == "string") return kString;
    if (text == "boolean") return bool_type();
    if (text == "bigint") return kBigInt;
    if (text == "null") return null_type();
    if (text == "undefined" || text == "void") return kUndefined;
    if (node.is_any({"type_annotation", "parenthesized_type", "readonly_type"})) return read(node.child(0));
    if (node.is("union_type")) return one_of(read_all(node));
    if (node.is("intersection_type")) return both(node, read(node.child(0)), read(node.child(1)));
    if (node.is("index_type_query")) return keys_of(node.child(0));
    if (node.is("required_parameter")) return read(node.field("type"));
    if (node.is("array_type")) return list_type(read(node.child(0)));
    if (node.is("tuple_type")) return tuple_type(read_all(node), Wire::Sequence);
    if (node.is_any({"object_type", "interface_body"})) return record(node, record_type({}, {}));
    if (node.is("type_identifier")) return declared(node);
    if (const auto value = node.is("literal_type") ? literal_value(node.child(0)) : std::nullopt) return only(*value);
    if (node.is("generic_type")) {
      const Node argument = node.field("type_arguments").child(0);
      if (is_among(node.field("name").text(), {"Array", "ReadonlyArray"})) return list_type(read(argument));
      if (node.field("name").text() == "Readonly") return read(argument);
      if (const auto type = sources_.is_for_contracts ? generic(node.field("name"), node) : std::nullopt) return *type;
    }
    unsupported(node, "the type `" + std::string(text.substr(0, text.find('\n'))) + "`");
  }

  // `keyof T`, and `keyof typeof X` for a constant that is an object literal.
  Type keys_of(Node node) {
    std::vector<Type> keys;
    if (!node.is("type_query")) {
      const Type type = read(node);
      for (const std::string& key : is_plain(type) ? type.fields : std::vector<std::string>())
        keys.push_back(only(key));
    } else if (const Node name = declared_name(sources_, root_of(node), node.child(0).text())) {
      Node value = name.parent().field("type") ? Node() : name.parent().field("value");
      if (value.is("as_expression") && !value.child(1)) value = value.child(0);
      for (const Node pair : value.is("object") ? value.children() : std::vector<Node>()) {
        const Node key = pair.field("key");
        if (!key.is_any({"property_identifier", "string"})) unsupported(pair);
        keys.push_back(only(text_of(key).value_or(std::string(key.text()))));
      }
    }
    if (keys.empty()) unsupported(node.parent());
    return one_of(keys);
  }

  std::optional<Type> generic(Node name, Node node) {
    const std::vector<Type> given = read_all(node.field("type_arguments"));
    if (const Node own = resolve_type(sources_, name)) {
      const std::vector<Node> parameters = own.field("type_parameters").children();
      if (parameters.size() != given.size() || own.child(2).is("extends_type_clause")) return std::nullopt;
      const size_t outer = bound_.size();
      for (size_t at = 0; at < given.size(); ++at) bound_.emplace_back(parameters[at], given[at]);
      const Type type = read(own.field(own.is("type_alias_declaration") ? "value" : "body"));
      bound_.resize(outer);
      return type;
    }
    if (is_among(name.text(), {"Set", "ReadonlySet"})) return collection_type("Set", given[0]);
    if (name.text() == "Partial" && is_plain(given[0])) {
      Type type = given[0];
      for (Type& part : type.parts) part = one_of({part, null_type(Wire::Absent), kUndefined});
      return type;
    }
    if (given.size() != 2) return std::nullopt;
    if (is_among(name.text(), {"Pick", "Omit"}) && is_plain(given[0]) && !given[1].among.empty()) {
      Type type = record_type({}, {});
      for (const std::string& key : given[0].fields) {
        if ((std::ranges::count(given[1].among, Value(key)) > 0) != (name.text() == "Pick")) continue;
        type.fields.push_back(key);
        type.parts.push_back(given[0].parts[*given[0].field(key)]);
      }
      return type;
    }
    if (is_among(name.text(), {"Map", "ReadonlyMap"})) return collection_type("Map", tuple_type(given, Wire::Sequence));
    if (name.text() != "Record" || !given[0].is(Sort::String)) return std::nullopt;
    if (given[0].among.empty()) return collection_type("Record", tuple_type(given, Wire::Sequence));
    std::vector<std::string> keys;
    for (const Value& key : given[0].among) keys.push_back(key.string());
    return record_type(keys, std::vector(keys.size(), given[1]));
  }

  // That of a function stands for a few types, which is a listed assumption.
  std::optional<Type> type_parameter(Node name) {
    for (Node holder = name; holder && sources_.is_for_contracts; holder = holder.parent()) {
      for (Node each : holder.field("type_parameters").children()) {
        if (each.field("name").text() != name.text()) continue;
        const auto given =
            std::find_if(bound_.rbegin(), bound_.rend(), [&](const auto& entry) { return entry.first == each; });
        if (given != bound_.rend()) return given->second;
        return each.field("constraint") ? read(each.field("constraint").child(0))
                                        : one_of({kNumber, kString, bool_type()});
      }
    }
    return std::nullopt;
  }

  // Whether `//@ type nat` follows it on its line.
  bool is_natural(Node member) const {
    const std::string_view body = member.parent().text();
    const std::string_view rest = body.substr(member.end() - member.parent().begin());
    const std::string_view line = rest.substr(0, rest.find('\n'));
    return sources_.is_for_contracts &&
           line.substr(std::min(line.find_first_not_of(";, \t"), line.size())).starts_with("//@ type nat");
  }

  // That of a field which has a value but no annotation.
  Type initial_type(Node member) {
    const Node given = member.field("value");
    if (const std::optional<Type> type = literal_type(given))
      return member.has_token("readonly") ? only(literal_value(given).value_or(Value())) : *type;
    const bool is_generic = given.is("new_expression") && given.field("type_arguments");
    const std::optional<Type> type = is_generic ? generic(given.field("constructor"), given) : std::nullopt;
    if (!type) unsupported(member);
    return *type;
  }

  void add_field(Type& type, Node member) {
    const Node key = member.field(member.field("name") ? "name" : "pattern");
    Type value = member.field("type") ? read(member.field("type")) : initial_type(member);
    if (value == kNumber && is_natural(member)) value.is_signed = false;
    if (member.has_token("?")) value = one_of({value, null_type(Wire::Absent), kUndefined});
    const std::string name = text_of(key).value_or(std::string(key.text()));
    if (const std::optional<size_t> at = type.field(name)) {
      type.parts[*at] = value;
    } else {
      type.fields.push_back(name);
      type.parts.push_back(value);
    }
  }

  Type record(Node body, Type type) {
    const Node first = body.child(0);
    if (sources_.is_for_contracts && first.is("index_signature") && first.field("index_type").text() == "string" &&
        !body.child(1) && type.fields.empty())
      return collection_type("Record", tuple_type({kString, read(first.field("type"))}, Wire::Sequence));
    for (Node member : body.children()) {
      if (!member.is("property_signature")) unsupported(member);
      add_field(type, member);
    }
    return type;
  }

  Type declared(Node name) {
    if (const std::optional<Type> type = type_parameter(name)) return *type;
    const Node node = resolve_type(sources_, name);
    if (node.is("type_alias_declaration") && !node.field("type_parameters")) return read(node.field("value"));
    if (node.is("enum_declaration")) {
      std::vector<Type> members;
      for (const Member& member : enum_members(node)) members.push_back(only(member.value));
      return one_of(members);
    }
    const Node bases = node.child(1).is("extends_type_clause") ? node.child(1) : Node();
    if (!node.is("interface_declaration") || node.field("type_parameters") || bases.child(1)) {
      unsupported(name, "the type `" + std::string(name.text()) + "`");
    }
    const Type base = bases ? read(bases.child(0)) : record_type({}, {});
    if (!is_plain(base)) unsupported(bases);
    return record(node.field("body"), base);
  }

  Sources& sources_;
  std::vector<std::pair<Node, Type>> bound_;
  int depth_ = 0;
};

}  // namespace

std::optional<Type> literal_type(Node value) {
  const std::optional<Value> found = value && !value.is("identifier") ? literal_value(value) : std::nullopt;
  return found ? std::optional(join(only(*found), {})) : std::nullopt;
}

Type annotated_type(Sources& sources, Node annotation) { return TypeReader(sources).read(annotation); }

Type instance_type(Sources& sources, Node declaration) { return TypeReader(sources).instance(declaration); }

Record enum_members(Node declaration) {
  Record members;
  for (Node member : declaration.field("body").children()) {
    const Node key = member.is("enum_assignment") ? member.field("name") : member;
    std::optional<Value> value = 0.0;
    if (member.is("enum_assignment")) {
      value = literal_value(member.field("value"));
    } else if (!members.empty()) {
      value =
          members.back().value.is(Kind::Float) ? std::optional<Value>(members.back().value.real() + 1) : std::nullopt;
    }
    if (!value) unsupported(member);
    members.push_back({text_of(key).value_or(std::string(key.text())), *value});
  }
  return members;
}

}  // namespace understudy::javascript
