// Functions, classes, types, imports and exports.
#include <algorithm>

#include "sources/effects/javascript.hpp"
#include "sources/lexicon.hpp"

namespace understudy::effects {
namespace {

using Is = Atom::Kind;

// Whether a signature has a body further on.
bool is_overload(Node node) {
  if (!node.is_any({"function_signature", "method_signature"})) return false;
  const Node holder = node.parent().is("export_statement") ? node.parent().parent() : node.parent();
  return std::ranges::any_of(holder.children(), [&](Node other) {
    if (other.field("declaration")) other = other.field("declaration");
    return other.field("body") && other.field("name").text() == node.field("name").text();
  });
}

bool is_type_parameter(Node name) {
  for (Node at = name; at; at = at.parent()) {
    if (at.is_any({"program", "statement_block", "class_body"})) continue;
    for (const Node one : at.field("type_parameters").children()) {
      if (one.field("name").text() == name.text()) return true;
    }
  }
  return false;
}

std::vector<Node> decorators_in(Node node) {
  std::vector<Node> found = node.children();
  std::erase_if(found, [](Node child) { return !child.is("decorator"); });
  return found;
}

void add_spellings(std::vector<fs::path>& candidates, const fs::path& stem) {
  const std::string extension = stem.extension();
  if (is_among(extension, {".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".jsx", ".tsx"})) {
    candidates.push_back(stem);
    candidates.push_back(fs::path(stem).replace_extension(extension.substr(0, extension.size() - 2) + "ts"));
    candidates.push_back(fs::path(stem).replace_extension(".tsx"));
  }
  for (const char* ending :
       {".ts", ".tsx", ".js", ".jsx", ".d.ts", "/index.ts", "/index.tsx", "/index.js", "/index.jsx"})
    candidates.emplace_back(stem.native() + ending);
}

}  // namespace

void JavaScriptReader::read_parameter(Node node) {
  Node pattern = node.field("pattern") ? node.field("pattern") : node;
  Node fallback = node.field("value");
  if (pattern.is("this")) return;
  if (pattern.is("assignment_pattern")) fallback = pattern.field("right");
  if (pattern.is("assignment_pattern")) pattern = pattern.field("left");
  const bool rest = pattern.is("rest_pattern");
  if (rest) pattern = pattern.child(0);
  const Op* described = node.field("type") ? type(node.field("type")) : nullptr;
  const std::string_view name = pattern.is("identifier") ? pattern.text() : "arguments";
  const Op* given = parameter(node, name, described, next_position(), rest);
  if (fallback) given = either(node, {given, value(fallback)});
  bind(pattern, given, Binding::Block);
  if (node.has_token("accessibility_modifier") || node.has_token("readonly"))
    define(node, read(node, "this"), name, given, false);
}

Op* JavaScriptReader::routine(Node node, std::string name, const Body& opening) {
  if (is_overload(node)) {
    carry_bound(node);
    return nullptr;
  }
  return function(node, std::move(name), [&] {
    const Node body = node.field("body");
    function_->is_async = function_->rejects = node.has_token("async") && !node.has_token("*");
    function_->is_getter = node.has_token("get");
    function_->has_body = static_cast<bool>(body);
    if (!node.is("arrow_function")) declare(node, "this", parameter(node, "this", nullptr, Variable::kSelf));
    if (node.field("parameter")) read_parameter(node.field("parameter"));
    for (const Node one : node.field("parameters").children()) read_parameter(one);
    if (!node.is("arrow_function") && body.text().find("arguments") != std::string_view::npos)
      declare(node, "arguments", parameter(node, "arguments", nullptr, 0, true));
    if (opening) opening();
    if (body.is("statement_block")) {
      for (const Node child : body.children()) statement(child);
    } else {
      emit(Op::Kind::Return, node, "", {body ? value(body) : type(node.field("return_type"))});
    }
  });
}

void JavaScriptReader::method(Node node, const Op* owner, const std::string& prefix, std::vector<Node> decorators) {
  const std::string_view key = key_of(node.field("name"));
  const Node first = decorators.empty() ? Node() : decorators[0];
  std::ranges::copy(decorators_in(node), std::back_inserter(decorators));
  const Op* made = nullptr;
  block([&] {
    // A standard decorator returns the method to call. An experimental one stores it in its third argument.
    if (!decorators.empty()) {
      const Op* descriptor = object(node);
      define(node, descriptor, "value", constant(node, Is::Builtin, "<body>"));
      declare(node, "@descriptor", descriptor);
      for (const Node one : decorators) decorate(one, value(one.child(0)), {{constant(one, Is::Opaque), descriptor}});
    }
    if (first) carry_bound(first);
    made = routine(node, prefix + std::string(key), [&] {
      function_->is_constructor = key == kConstructor;
      if (key == kConstructor) implicit(node, kFields, read(node, "this"));
      if (decorators.empty()) return;
      std::vector<const Op*> wrappers = {constant(node, Is::Builtin, "<body>")};
      for (const Node one : decorators) wrappers.push_back(read(one, one.text()));
      Arguments given;
      for (const Variable* one : function_->parameters) {
        if (one->position >= 0) given.add(read(node, one->name));
      }
      call(decorators[0], either(node, wrappers), read(node, "this"), given);
      for (const std::string_view name : {"value", "get", "set"}) {
        if (name == "value" || node.has_token(name))
          call_method(decorators[0], read(node, "this"), name, given, read(node, "@descriptor"));
      }
    });
  });
  if (made) define(node, owner, node.has_token("set") ? kept(std::string(key) + "=") : key, made);
}

void JavaScriptReader::initialise(Node field, const Op* holder, const std::string& prefix) {
  const std::string_view key = key_of(field.field("name") ? field.field("name") : field.field("property"));
  for (const Node one : decorators_in(field))
    call(one, either(one, {read(one, one.text()), constant(one, Is::Builtin, "<body>")}), nullptr, {});
  const Node given = field.field("value");
  if (!given && !field.field("type")) return;
  define(field, holder, key, given ? value(given, prefix + std::string(key)) : type(field.field("type")), false);
}

const Op* JavaScriptReader::type_class(Node node, std::string name) {
  const Op* made = new_class(node, name);
  const Op *own = instance(node, made), *base = nullptr;
  for (const Node part : node.children()) {
    const Node first = part.is("class_heritage") ? part.child(0) : Node();
    if (first && !first.is("implements_clause")) base = value(first.is("extends_clause") ? first.child(0) : first);
  }
  block([&] {
    if (base) declare(node, "super", base);
    if (node.field("name")) declare(node, node.field("name").text(), made);
    declare(node, "this", made);
    std::vector<Node> fields, decorators;
    for (const Node part : node.field("body").children()) {
      const bool is_static = part.has_token("static");
      if (part.is("decorator")) decorators.push_back(part);
      if (part.is("class_static_block")) statement(part.field("body"));
      if (part.field("parameters")) method(part, is_static ? made : own, name + ".", std::exchange(decorators, {}));
      if (!part.kind().ends_with("field_definition")) continue;
      for (const Node one : decorators_in(part)) decorate(one, value(one.child(0)), {{constant(one, Is::Opaque)}});
      is_static ? initialise(part, made, name + ".") : fields.push_back(part);
    }
    if (fields.empty()) return;
    const Op* initialiser = function(node.field("body"), "", [&] {
      function_->is_constructor = true;
      function_->name = name + ".<fields>";
      declare(node, "this", parameter(node, "this", nullptr, Variable::kSelf));
      for (const Node field : fields) initialise(field, own, name + ".");
    });
    define(node, own, kFields, initialiser, false);
  });
  if (base) inherit(node, made, base);
  std::vector<const Op*> classes = {made};
  for (const Node holder : {node, node.parent().is("export_statement") ? node.parent() : Node()}) {
    for (const Node one : decorators_in(holder))
      classes.push_back(call(one, value(one.child(0)), nullptr, {{made, constant(one, Is::Opaque)}, {"", ""}}));
  }
  return classes.size() == 1 ? made : either(node, classes);
}

const Op* JavaScriptReader::shape(Node node) {
  Op* made = object(node);
  made->is_type = true;
  for (const Node part : (node.field("body") ? node.field("body") : node).children()) {
    if (part.is("call_signature") || part.is("construct_signature")) return constant(node, Is::Lost, "function");
    if (part.is("method_signature") && has_bound(part)) {
      method(part, made, std::string(node.field("name").text()) + ".");
    } else {
      const Op* held = part.is("method_signature") ? constant(part, Is::Lost, "function") : type(part.field("type"));
      define(part, made, part.is("index_signature") ? kAny : key_of(part.field("name")), held);
    }
  }
  for (const Node clause : node.children()) {
    for (const Node base : clause.is("extends_type_clause") ? clause.children() : std::vector<Node>())
      define(base, made, kDelegate, type(base));
  }
  return made;
}

const Op* JavaScriptReader::type(Node node) {
  const std::string_view text = node.text();
  if (node.is_any({"type_annotation", "parenthesized_type", "readonly_type", "optional_type"}))
    return type(node.child(0));
  if (is_among(text, {"null", "undefined", "void", "never"})) return constant(node, Is::Nothing);
  if (is_among(text, {"string", "number", "boolean", "bigint", "symbol"}) ||
      node.is_any({"literal_type", "template_literal_type", "index_type_query"}))
    return scalar(node);
  if (node.is("function_type") || text == "Function") return constant(node, Is::Lost, "function");
  if (node.is("object_type")) return shape(node);
  if (node.is("type_identifier") && !is_type_parameter(node)) return instance(node, read(node, text));
  if (node.is("nested_type_identifier"))
    return instance(node, member(node, read(node, node.field("module").text()), node.field("name").text()));
  if (!node.is_any({"generic_type", "array_type", "tuple_type", "union_type", "intersection_type"})) return lost(node);
  std::vector<const Op*> parts;
  for (const Node part : (node.is("generic_type") ? node.field("type_arguments") : node).children())
    parts.push_back(type(part));
  if (node.is_any({"array_type", "tuple_type"})) return container(node, "Array", parts);
  if (!node.is("generic_type") || parts.empty()) return either(node, parts);
  std::string_view name = node.field("name").text();
  if (is_among(name, {"Readonly", "Partial", "Required", "Pick", "Omit", "NonNullable"})) return parts[0];
  if (name == "Record") return container(node, "", {parts.back()});
  if (is_among(name, {"Iterable", "AsyncIterable", "IterableIterator"})) return container(node, "any", {parts[0]});
  if (is_among(name, {"ReadonlyArray", "ArrayLike"})) name = "Array";
  if (is_among(name, {"ReadonlyMap", "ReadonlySet"})) name.remove_prefix(std::string_view("Readonly").size());
  return emit(Op::Kind::Instance, node, "", {read(node, name), parts.back()});
}

const Op* JavaScriptReader::load(Node source) {
  std::string name = text_of(source).value_or("");
  if (name.empty()) return call(source, lost(source), nullptr, {});
  if (name.ends_with(".json")) return constant(source, Is::Opaque);
  std::vector<fs::path> candidates;
  if (name.starts_with('.')) add_spellings(candidates, module_.path.parent_path() / name);
  for (const auto& [pattern, target] : config_.paths) {
    const size_t star = pattern.find('*');
    if (star == std::string::npos ? name != pattern : !name.starts_with(pattern.substr(0, star))) continue;
    const std::string start = target.native().substr(0, target.native().find('*'));
    add_spellings(candidates, start + name.substr(std::min(star, name.size())));
  }
  if (!config_.base_url.empty()) add_spellings(candidates, config_.base_url / name);
  if (name.starts_with("node:")) name.erase(0, name.find(':') + 1);
  if (!name.starts_with('.')) std::ranges::replace(name, '/', '.');
  return import(source, first_file(candidates), name);
}

void JavaScriptReader::read_import(Node node) {
  const Node required = node.child(0).is("import_require_clause") ? node.child(0) : Node();
  const Op* from = load((required ? required : node).field("source"));
  if (required) declare(required, required.child(0).text(), from);
  if (node.children().size() == 1 && !required && from->kind != Op::Kind::Import) call(node, from, nullptr, {});
  for (const Node part : node.child(0).is("import_clause") ? node.child(0).children() : std::vector<Node>()) {
    if (part.is("identifier")) declare(part, part.text(), member(part, from, "default"));
    if (part.is("namespace_import")) declare(part, part.child(0).text(), from);
    for (const Node one : part.is("named_imports") ? part.children() : std::vector<Node>())
      declare(one, one.field(one.field("alias") ? "alias" : "name").text(),
              member(one, from, one.field("name").text()));
  }
}

void JavaScriptReader::read_export(Node node) {
  const Op* exports = read(node, "exports");
  const Op* from = node.field("source") ? load(node.field("source")) : nullptr;
  const bool is_default = node.has_token("default");
  has_default_ = has_default_ || is_default;
  if (node.field("value")) define(node, exports, "default", value(node.field("value"), "default"));
  if (node.has_token("=")) define(node, read(node, "module"), "exports", value(node.child(0)));
  if (from && node.has_token("*")) define(node, exports, kDelegate, from);
  const size_t before = function_->ops.size();
  statement(node.field("declaration"));
  for (const Op* op : std::vector(function_->ops.begin() + static_cast<long>(before), function_->ops.end())) {
    if (op->kind == Op::Kind::Write && op->declares && op->scope == scope_)
      define(node, exports, is_default ? "default" : op->name, read(node, op->name));
  }
  if (from && node.child(0).is("namespace_export")) define(node, exports, node.child(0).child(0).text(), from);
  for (const Node one : node.child(0).is("export_clause") ? node.child(0).children() : std::vector<Node>()) {
    const std::string_view name = one.field("name").text();
    const std::string_view shown = one.field("alias") ? one.field("alias").text() : name;
    has_default_ = has_default_ || shown == "default";
    define(one, exports, shown, from ? member(one, from, name) : read(one, name));
  }
}

}  // namespace understudy::effects
