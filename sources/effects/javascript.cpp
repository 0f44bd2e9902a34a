// Statements and expressions.
#include "sources/effects/javascript.hpp"

#include "sources/lexicon.hpp"

namespace understudy::effects {

namespace {

using Is = Atom::Kind;

// Its digits are kept, as they are part of a scope.
bool is_port(Node number) {
  const Node parent = number.parent();
  if (parent.is("pair")) return parent.field("key").text() == "port";
  const std::string_view callee = parent.is("arguments") ? parent.parent().field("function").text() : "";
  return callee.ends_with("connect") || callee.ends_with("createConnection");
}

// Whether `using` declares it.
bool is_disposed(Node binding) {
  return (binding.is("assignment_expression") && binding.has_token("using")) ||
         (binding.is("variable_declarator") && binding.parent().has_token("using"));
}

bool is_discarded(Node node) {
  const Node parent = node.parent();
  const bool passes_it = parent.is_any({"parenthesized_expression", "sequence_expression"}) ||
                         is_among(node.role(), {"consequence", "alternative"}) ||
                         (node.role() == "right" && is_among(parent.field("operator").text(), {"&&", "||", "??"}));
  // A promise is always true, so a test of one drops it.
  return parent.is("expression_statement") || node.role() == "condition" || (passes_it && is_discarded(parent));
}

}  // namespace

std::string_view JavaScriptReader::symbol_of(Node key) const {
  if (key.field("object").text() == "Symbol") return key.text();
  const auto found = symbols_.find(key.text());
  if (found == symbols_.end()) return "";
  for (const Scope* scope = scope_; scope->outer; scope = scope->outer) {
    if (scope->variables.contains(key.text())) return "";
  }
  return found->second;
}

std::string_view JavaScriptReader::key_of(Node node) {
  if (!node.is("computed_property_name")) return node.is("string") ? text(node)->name : node.text();
  if (const std::string_view symbol = symbol_of(node.child(0)); !symbol.empty()) return symbol;
  implicit(node, "<key>", value(node.child(0)));
  return kAny;
}

Arguments JavaScriptReader::list(Node node) {
  Arguments found;
  if (node.is("template_string")) found.add(container(node, "Array", {scalar(node)}));
  for (Node item : node.children()) {
    if (node.is("template_string") && !item.is("template_substitution")) continue;
    if (node.is("template_string")) item = item.child(0);
    const bool spread = item.is("spread_element");
    found.add(spread ? member(item, value(item.child(0)), kEach) : value(item), spread ? kAny : "");
  }
  return found;
}

const Op* JavaScriptReader::access(Node node, const Op* stored) {
  const Node index = node.field("index");
  const Op* base = value(node.field("object"));
  const std::string_view symbol = symbol_of(index);
  const Op* key = index && !index.is("number") && symbol.empty() ? value(index) : nullptr;
  const std::string_view name = !symbol.empty() ? symbol : index ? index.text() : node.field("property").text();
  return stored ? store(node, base, name, stored, key) : member(node, base, name, key);
}

void JavaScriptReader::bind(Node pattern, const Op* given, Binding binding) {
  if (pattern.is_any({"member_expression", "subscript_expression"})) {
    access(pattern, given);
  } else if (pattern.is_any({"assignment_pattern", "object_assignment_pattern"})) {
    bind(pattern.field("left"), either(pattern, {given, value(pattern.field("right"))}), binding);
  } else if (pattern.is_any({"object_pattern", "array_pattern"})) {
    if (pattern.is("array_pattern")) implicit(pattern, "<iterate>", given);
    int index = 0;
    for (const Node part : pattern.tokens()) {
      index += part.is(",") ? 1 : 0;
      if (part.is_any({",", "{", "}", "[", "]"})) continue;
      const bool is_array = pattern.is("array_pattern"), is_pair = part.is("pair_pattern");
      if (part.is("rest_pattern")) {
        const Op* rest = is_array ? container(part, "Array", {member(part, given, kEach)}) : object(part);
        if (!is_array) define(part, rest, kDelegate, implicit(part, "<copy>", given));
        bind(part.child(0), rest, binding);
        continue;
      }
      const Node key = is_pair ? part.field("key") : part.field("left") ? part.field("left") : part;
      const std::string_view name = is_array ? kept(std::to_string(index)) : key_of(key);
      bind(is_pair ? part.field("value") : part, member(part, given, name), binding);
    }
  } else if (pattern.child(0)) {
    bind(pattern.child(0), given, binding);
  } else if (binding == Binding::Assigned) {
    assign(pattern, pattern.text(), given);
  } else {
    declare(pattern, pattern.text(), given, binding == Binding::Hoisted);
  }
}

const Op* JavaScriptReader::invocation(Node node) {
  Node callee = node.field(node.is("new_expression") ? "constructor" : "function");
  const Node given = node.field("arguments");
  if (callee.is("import") || (callee.text() == "require" && text_of(given.child(0)))) return load(given.child(0));
  // The grammar reads `await f<T>()` as a call of `await f`.
  const bool awaits = callee.is("await_expression");
  while (callee.is_any({"non_null_expression", "await_expression"})) callee = callee.child(0);
  const Arguments arguments = list(given);
  const Node owner = callee.field("object");
  Op* made = nullptr;
  if (callee.is("super") || owner.is("super")) {
    const std::string_view name = owner ? callee.field("property").text() : kConstructor;
    made = call_method(node, read(node, "this"), name, arguments, instance(node, read(node, "super")));
  } else if (callee.is("member_expression") && !node.is("new_expression")) {
    made = call_method(node, value(owner), callee.field("property").text(), arguments);
  } else if (const std::string_view symbol = symbol_of(callee.field("index")); !symbol.empty()) {
    made = call_method(node, value(owner), symbol, arguments);
  } else {
    const Op* target = value(callee);
    made = call(node, target, callee.is("subscript_expression") ? target->in[0] : nullptr, arguments);
  }
  made->constructs = node.is("new_expression");
  made->discarded = !awaits && is_discarded(node);
  made->managed = is_disposed(node.parent().is("await_expression") ? node.parent().parent() : node.parent());
  return awaits ? emit(Op::Kind::Await, node, "", {made}) : made;
}

const Op* JavaScriptReader::record(Node node, const std::string& name) {
  const Op* made = object(node);
  const std::string prefix = name.empty() ? "" : name + ".";
  size_t last_spread = 0;
  for (const Node part : node.children()) last_spread = part.is("spread_element") ? part.begin() : last_spread;
  std::vector<const Op*> spreads;
  for (const Node part : node.children()) {
    if (part.is("method_definition")) {
      method(part, made, prefix);
    } else if (part.is("spread_element")) {
      spreads.push_back(implicit(part, "<copy>", value(part.child(0))));
    } else {
      const std::string_view key = key_of(part.is("pair") ? part.field("key") : part);
      const Op* held = part.is("pair") ? value(part.field("value"), prefix + std::string(key)) : read(part, key);
      define(part, made, key, held, part.begin() > last_spread);
    }
  }
  for (const Op* spread : spreads) define(node, made, kDelegate, spread);
  return made;
}

// One whose result is a primitive.
const Op* JavaScriptReader::operation(Node node) {
  const std::string_view sign = node.field("operator").text();
  const Op *first = value(node.child(0)), *second = node.child(1) ? value(node.child(1)) : nullptr;
  if (second && (sign == "in" || sign == "instanceof")) {
    implicit(node, sign == "in" ? "<has>" : "Symbol.hasInstance", second, first);
  } else if (!is_among(sign, {"===", "!==", "!", "typeof", "void"}) && !node.child(1).is_any({"null", "undefined"})) {
    implicit(node, "<text>", first);
    if (second) implicit(node, "<text>", second);
  }
  return scalar(node);
}

const Op* JavaScriptReader::value(Node node, const std::string& name) {
  const std::string_view kind = node.kind();
  if (!node || (kind == "false" && node.parent().is("pair")) || kind == "null" || kind == "undefined")
    return constant(node, Is::Nothing);
  if (kind == "identifier" || kind == "this" || kind == "meta_property") return read(node, node.text());
  if (kind == "member_expression" || kind == "subscript_expression") return access(node);
  if (kind == "call_expression" || kind == "new_expression") return invocation(node);
  if (kind == "string" || (kind == "template_string" && text_of(node))) return text(node);
  if (kind == "number" && is_port(node)) return constant(node, Is::Text, node.text());
  if (kind == "regex") return object(node, "RegExp");
  if (kind == "array") return array(node, list(node));
  if (kind == "object") return record(node, name);
  if (kind == "class") return type_class(node, node.field("name") ? std::string(node.field("name").text()) : name);
  if (is_among(kind, {"arrow_function", "function_expression", "generator_function"})) {
    const Node own = node.field("name");
    const Op* made = nullptr;
    block([&] {
      made = routine(node, name.empty() ? std::string(own.text()) : name);
      if (own) declare(own, own.text(), made);
    });
    return made;
  }
  if (kind == "await_expression") return emit(Op::Kind::Await, node, "", {value(node.child(0))});
  if (kind == "ternary_expression") {
    value(node.field("condition"));
    return either(node, {value(node.field("consequence")), value(node.field("alternative"))});
  }
  const std::string_view sign = node.field("operator").text();
  const Node left = node.field("left");
  if (kind == "binary_expression" && is_among(sign, {"||", "&&", "??"})) {
    const Op *first = value(left), *second = value(node.field("right"));
    return sign == "&&" ? second : either(node, {first, second});
  }
  if (kind == "assignment_expression" || kind == "augmented_assignment_expression") {
    const Op* given = value(node.field("right"), left.is("subscript_expression") ? "" : std::string(left.text()));
    if (!sign.empty()) {
      const Op* both = either(node, {given, value(left)});
      given = is_among(sign, {"||=", "&&=", "?\?="}) ? both : (implicit(node, "<text>", both), scalar(node));
    }
    if (is_disposed(node)) implicit(node, "Symbol.dispose Symbol.asyncDispose", given);
    bind(left, given, is_disposed(node) ? Binding::Block : Binding::Assigned);
    return given;
  }
  if (kind == "update_expression" || sign == "delete") {
    if (sign != "delete") implicit(node, "<text>", value(node.field("argument")));
    const Op* result = constant(node, sign == "delete" ? Is::Nothing : Is::Scalar);
    bind(node.field("argument"), result, Binding::Assigned);
    return result;
  }
  if (is_among(kind, {"as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression",
                      "parenthesized_expression"}))
    return value(node.child(0), name);
  if (kind == "type_assertion") return value(node.child(1), name);
  if (is_among(kind, {"binary_expression", "unary_expression", "template_substitution"})) return operation(node);
  const Op* last = nullptr;
  for (const Node child : node.children()) last = value(child);
  if (kind == "sequence_expression" && last) return last;
  if (kind == "jsx_opening_element" || kind == "jsx_self_closing_element") call(node, lost(node), nullptr, {});
  if (kind != "yield_expression") return scalar(node);
  if (last && node.has_token("*")) last = member(node, last, kEach);
  if (last) emit(Op::Kind::Return, node.child(0), "", {container(node, "Array", {last})});
  return lost(node);
}

void JavaScriptReader::statement(Node node) {
  const std::string_view kind = node.kind();
  const std::string name(node.field("name").text());
  const auto children = [&] {
    for (const Node child : node.children()) statement(child);
  };
  if (kind == "variable_declarator") {
    const bool declared = node.parent().parent().is("ambient_declaration");
    const Op* given = declared ? type(node.field("type")) : value(node.field("value"), name);
    if (is_disposed(node)) implicit(node, "Symbol.dispose Symbol.asyncDispose", given);
    bind(node.field("name"), given, node.parent().is("variable_declaration") ? Binding::Hoisted : Binding::Block);
  } else if (is_among(kind, {"function_declaration", "generator_function_declaration", "function_signature"})) {
    if (const Op* made = routine(node, name)) declare(node, node.field("name").text(), made);
  } else if (kind == "class_declaration" || kind == "abstract_class_declaration") {
    declare(node, node.field("name").text(), type_class(node, name));
  } else if (kind == "interface_declaration" || kind == "type_alias_declaration") {
    declare(node, node.field("name").text(), node.field("value") ? type(node.field("value")) : shape(node));
  } else if (kind == "enum_declaration") {
    for (const Node one : node.field("body").children()) value(one.field("value"));
    declare(node, node.field("name").text(), scalar(node));
  } else if (is_among(kind, {"internal_module", "module"}) && node.field("name").is("identifier")) {
    read_namespace(node);
  } else if (kind == "with_statement") {
    call(node, lost(node), nullptr, {});
    children();
  } else if (kind == "import_statement") {
    read_import(node);
  } else if (kind == "export_statement") {
    read_export(node);
  } else if (kind == "return_statement" || kind == "throw_statement") {
    emit(kind == "throw_statement" ? Op::Kind::Throw : Op::Kind::Return, node, "", {value(node.child(0))});
  } else if (kind == "try_statement") {
    guarded({.catches_all = static_cast<bool>(node.field("handler"))}, [&] { statement(node.field("body")); });
    statement(node.field("handler"));
    statement(node.field("finalizer"));
  } else if (kind == "catch_clause" || kind == "for_in_statement") {
    const Op* source = kind == "catch_clause" ? nullptr : value(node.field("right"));
    block([&] {
      const std::string_view word = node.field("kind").text();
      if (node.field("parameter")) bind(node.field("parameter"), constant(node, Is::Opaque), Binding::Block);
      if (source) {
        const Op* element = node.has_token("of") ? member(node, source, kEach) : scalar(node);
        if (!node.has_token("of")) implicit(node, "<has>", source);
        const Binding binding = word.empty() ? Binding::Assigned : word == "var" ? Binding::Hoisted : Binding::Block;
        bind(node.field("left"), element, binding);
      }
      statement(node.field("body"));
    });
  } else if (kind == "if_statement" && node.field("condition").text() == "(require.main === module)") {
    statement(node.field("alternative"));
  } else if (is_among(kind, {"statement_block", "for_statement", "switch_body"})) {
    block(children);
  } else if (kind.ends_with("statement") || kind.ends_with("declaration") || kind.ends_with("_clause") ||
             is_among(kind, {"switch_case", "switch_default", "internal_module", "module", "ERROR"})) {
    children();
  } else if (node) {
    value(node);
  }
}

void JavaScriptReader::read_namespace(Node node) {
  Op* made = object(node);
  made->is_exports = true;
  declare(node, node.field("name").text(), made);
  block([&] {
    declare(node, "exports", made);
    for (const Node child : node.field("body").children()) statement(child);
  });
}

void JavaScriptReader::read_module() {
  const Node root = module_.source.root();
  Op* exports = object(root);
  exports->is_exports = true;
  const Op* holder = object(root);
  define(root, holder, "exports", exports);
  declare(root, "module", holder);
  declare(root, "exports", exports);
  module_.exports = member(root, holder, "exports");
  for (const Node child : root.children()) {
    const Node declaration = child.is("export_statement") ? child.field("declaration") : child;
    for (const Node one : declaration.has_token("const") ? declaration.children() : std::vector<Node>()) {
      const Node made = one.field("value");
      if (!is_among(made.field("function").text(), {"Symbol", "Symbol.for"})) continue;
      // Two files that register one text mean one member, however they quote it.
      const Node given = made.field("arguments").child(0);
      if (const std::optional<std::string> label = given ? text_of(given) : std::string(one.field("name").text()))
        symbols_[one.field("name").text()] = kept("Symbol(" + *label + ")");
    }
  }
  for (const Node child : root.children()) statement(child);
  if (!has_default_) define(root, exports, "default", module_.exports);
  finish();
}

void read_javascript(Module& module, const Table& table, const Tsconfig& config) {
  JavaScriptReader(module, table, config).read_module();
}

}  // namespace understudy::effects
