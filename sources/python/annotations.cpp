// Reads the type that an annotation names.
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "sources/lexicon.hpp"
#include "sources/python/collections.hpp"

namespace understudy::python {
namespace {

constexpr int kMaxDepth = 12;

class Reader {
 public:
  explicit Reader(Sources& sources) : sources_(sources) {}

  Type read(Node node) {
    const Setting<int> deeper(depth_, depth_ + 1);
    if (depth_ > kMaxDepth) unsupported(node, "a type that holds itself");
    while (node.is_any({"type", "parenthesized_expression"})) node = node.child(0);
    if (node.is("none")) return null_type();
    if (node.is("union_type") || node.field("operator").is("|")) return any_of(node.children());
    if (node.is("generic_type")) return generic(node, node.child(1).children());
    if (node.is("subscript")) return generic(node, fields_of(node, "subscript"));
    if (const std::optional<std::string> text = text_of(node)) return quoted(node, *text);
    const std::optional<Meaning> meaning = meaning_of(sources_, node);
    if (meaning && meaning->is == Meaning::Is::Class) return instance(class_at(sources_, meaning->node));
    if (meaning && meaning->is == Meaning::Is::Constant) return read(meaning->node);
    if (node.is("call") && library_name(sources_, node) == "typing.NewType")
      return read(node.field("arguments").child(1));
    return built_in(node, meaning && meaning->is == Meaning::Is::Library ? meaning->name : "");
  }

 private:
  [[noreturn]] static void unknown(Node node) { unsupported(node, "the type `" + abridged(node.text(), 60) + "`"); }

  static Type built_in(Node node, std::string_view name) {
    if (name == "int") return int_type();
    if (name == "float") return float_type();
    if (name == "bool") return bool_type();
    if (name != "str") unknown(node);
    return text_type(node);
  }

  // Only a name in quotes: that of a class of the same file, or a built-in.
  Type quoted(Node node, const std::string& name) {
    for (const Node bound : bindings_in(root_of(node))) {
      if (bound.text() == name) return read(bound);
    }
    return built_in(node, name);
  }

  // Keys of other types may be equal though they differ, so no samples could be drawn.
  Type key(Node node) {
    Type type = read(node);
    if (!sources_.is_for_contracts && (type.wire != Wire::Plain || (!type.is(Sort::Int) && !type.is(Sort::String))))
      unsupported(node, "a key that is " + describe(type));
    return type;
  }

  Type any_of(const std::vector<Node>& nodes) { return one_of(each(nodes)); }

  std::vector<Type> each(const std::vector<Node>& nodes) {
    std::vector<Type> types;
    types.reserve(nodes.size());
    for (const Node node : nodes) types.push_back(read(node));
    return types;
  }

  static Type literal(Node node) {
    if (node.is("type")) node = node.child(0);
    if (node.is("none")) return null_type();
    const std::optional<std::string> text = node.text().starts_with('b') ? std::nullopt : text_of(node);
    const std::optional<Value> number = number_of(node);
    if (!text && !(number && is_integer(*number)) && !node.is_any({"true", "false"})) unknown(node);
    Type type = text ? text_type(node) : number ? int_type() : bool_type();
    type.among = {text ? Value(*text) : number ? *number : Value(node.is("true"))};
    return type;
  }

  Type generic(Node node, const std::vector<Node>& arguments) {
    std::string name = library_name(sources_, node.child(0));
    name.erase(0, name.starts_with("typing") || name.starts_with("collections.abc.") ? name.rfind('.') + 1 : 0);
    if (is_among(name, {"list", "List", "Sequence", "Iterable"})) return list_type(read(arguments.at(0)));
    if (is_among(name, {"tuple", "Tuple"})) return tuple_type(each(arguments));
    if (is_among(name, {"dict", "Dict", "Mapping"}) && arguments.size() == 2)
      return dict_type(key(arguments[0]), read(arguments[1]));
    if (is_among(name, {"set", "Set"})) return collection_type("Set", key(arguments.at(0)));
    if (is_among(name, {"Final", "Annotated"})) return read(arguments.at(0));
    if (name == "Optional") return one_of({read(arguments.at(0)), null_type()});
    if (name == "NotRequired") return one_of({read(arguments.at(0)), null_type(Wire::Absent)});
    if (name == "Union") return any_of(arguments);
    if (name != "Literal") unknown(node);
    Type all;
    for (const Node argument : arguments) all = one_of({all, literal(argument)});
    return all;
  }

  Type instance(const Class& named) {
    if (named.is == Class::Is::Enum) {
      Type type = named.members.front().member.type();
      for (const Class::Member& member : named.members) type.among.push_back(member.value->value);
      return type;
    }
    if (named.is != Class::Is::Dataclass && named.is != Class::Is::TypedDict) unknown(named.node.field("name"));
    Type type = record_type({}, {});
    for (const Class::Field& field : named.fields) {
      type.fields.push_back(field.name);
      type.parts.push_back(one_of({read(field.annotation), named.total ? Type() : null_type(Wire::Absent)}));
    }
    return named.is == Class::Is::Dataclass ? type.written_as(Wire::Object, named.name) : type;
  }

  Sources& sources_;
  int depth_ = 0;
};

}  // namespace

Type annotated_type(Sources& sources, Node annotation) { return Reader(sources).read(annotation); }

}  // namespace understudy::python
