#include "sources/javascript/names.hpp"

#include <algorithm>
#include <set>

#include "sources/lexicon.hpp"

namespace understudy::javascript {
namespace {

using ir::unsupported;
using enum Outer::Kind;

// A name, and the node that declares it or gives its value.
struct Binding {
  std::string name;
  Node node;
};

std::vector<Node> top_declarations(Node root) {
  std::vector<Node> found;
  for (Node node : root.children()) {
    if (node.is("export_statement") && node.field("declaration")) node = node.field("declaration");
    if (node.is("ambient_declaration")) node = node.child(0);
    found.push_back(node);
  }
  return found;
}

bool is_type_only(Node node) { return node.is_any({"interface_declaration", "type_alias_declaration"}); }

std::vector<Binding> bindings_in(Node declaration) {
  std::vector<Binding> found;
  const auto add = [&](Node name, Node node) { found.push_back({std::string(name.text()), node}); };
  if (declaration.is("import_statement")) {
    for (Node node : declaration.descendants()) {
      if (node.is("import_specifier")) add(node.field("alias") ? node.field("alias") : node.field("name"), node);
      if (node.is("identifier") && !node.parent().is("import_specifier")) add(node, node.parent());
    }
  } else if (declaration.is_any({"lexical_declaration", "variable_declaration"})) {
    for (Node declarator : declaration.children()) {
      for (Node name : bound_names(declarator.field("name"))) add(name, name);
    }
  } else if (const Node name = declaration.field("name")) {
    add(name, declaration);
  } else if (declaration.child(0).is("internal_module")) {
    add(declaration.child(0).field("name"), declaration);
  }
  return found;
}

bool is_use(Node node) {
  return node.is("this") || (node.kind().ends_with("identifier") && !node.is("property_identifier"));
}

// Whether a block or function around it declares a name like it.
bool is_shadowed(Node use) {
  const auto binds = [&](Node pattern) {
    return std::ranges::count(bound_names(pattern), use.text(), &Node::text) > 0;
  };
  for (Node inner = use, scope = use.parent(); scope; inner = std::exchange(scope, scope.parent())) {
    if (is_function(scope) && inner.role() == "body" && std::ranges::any_of(parameters_of(scope), binds)) return true;
    for (Node each : scope.is_any({"statement_block", "for_statement"}) ? scope.children() : std::vector<Node>()) {
      const auto declares = [&](Node declarator) { return binds(declarator.field("name")); };
      if (each.is("lexical_declaration") && std::ranges::any_of(each.children(), declares)) return true;
    }
  }
  return false;
}

// A file's names, so that looking one up does not take longer in a longer file.
class Index {
 public:
  explicit Index(Node root) {
    for (Node declaration : top_declarations(root)) {
      for (const Binding& each : bindings_in(declaration)) declared_[each.name].push_back(each.node);
    }
    for (Node node : root.descendants()) {
      if (is_use(node)) uses_[node.text()].push_back(node);
    }
    add_hoisted(root);
  }

  std::vector<Node> declarations(std::string_view name, bool types) const {
    std::vector<Node> found = at(declared_, name);
    if (!types) std::erase_if(found, is_type_only);
    if (std::ranges::any_of(found, is_function))
      std::erase_if(found, [](Node each) { return each.is("function_signature"); });
    return found;
  }

  std::vector<Node> uses(std::string_view name) const { return at(uses_, name); }
  bool is_declared_in_block(const std::string& name) const { return hoisted_.contains(name); }

 private:
  static std::vector<Node> at(const auto& nodes, std::string_view name) {
    const auto found = nodes.find(name);
    return found == nodes.end() ? std::vector<Node>() : found->second;
  }

  // A `var` or function within a top-level block belongs to the file too.
  void add_hoisted(Node node) {
    const bool is_block = node.parent() && !node.is_any({"export_statement", "ambient_declaration"});
    for (Node child : node.children()) {
      if (is_block && child.is_any({"variable_declaration", "function_declaration"})) {
        for (const Binding& each : bindings_in(child)) hoisted_.insert(each.name);
      }
      if (!is_function(child)) add_hoisted(child);
    }
  }

  std::map<std::string, std::vector<Node>, std::less<>> declared_;
  std::map<std::string_view, std::vector<Node>> uses_;
  std::set<std::string> hoisted_;
};

// Later ones come first, since they win.
std::vector<Binding> exports_of(Node root) {
  std::vector<Binding> found;
  const auto add = [&](std::string_view name, Node node) { found.insert(found.begin(), {std::string(name), node}); };
  for (Node statement : root.children()) {
    const Node left = statement.child(0).field("left"), right = bare(statement.child(0).field("right"));
    if (statement.is("export_statement")) {
      for (const Binding& each : bindings_in(statement.field("declaration"))) {
        const Node name = each.node.is("identifier") ? each.node : each.node.field("name");
        add(each.name, name);
        if (statement.has_token("default")) add("default", name);
      }
      if (statement.field("value")) add("default", bare(statement.field("value")));
      for (Node each : statement.child(0).is("export_clause") ? statement.child(0).children() : std::vector<Node>()) {
        add(each.field(each.field("alias") ? "alias" : "name").text(), each.field("name"));
      }
    } else if (left.text() == "module.exports") {
      found.clear();
      if (!right.is("object")) add("default", right);
      for (Node each : right.is("object") ? right.children() : std::vector<Node>()) {
        if (each.is("spread_element")) found.clear();
        const Node key = each.is("pair") ? each.field("key") : each.field("name") ? each.field("name") : each;
        add(text_of(key).value_or(std::string(key.text())), each.is("pair") ? bare(each.field("value")) : each);
      }
    } else if (is_among(left.field("object").text(), {"exports", "module.exports"})) {
      add(left.field("property").text(), right);
    }
  }
  return found;
}

Node module_root(ir::Sources& sources, Node specifier) {
  const std::string request = text_of(specifier).value_or("");
  if (!request.starts_with("./") && !request.starts_with("../")) return {};
  const fs::path stem = sources.file_of(specifier).parent_path() / request;
  const std::string typed = stem.extension().string().ends_with("js") ? stem.string() : "";
  for (const std::string& file : {stem.string(), stem.string() + ".js", stem.string() + "/index.js",
                                  typed.empty() ? "" : typed.substr(0, typed.size() - 2) + "ts", stem.string() + ".ts",
                                  stem.string() + "/index.ts"}) {
    if (!fs::is_regular_file(file)) continue;
    if (ir::front_end_of(file) != ir::front_end_of(sources.file_of(specifier))) unsupported(specifier);
    return sources.root_of(file);
  }
  return {};
}

Outer imported(ir::Sources& sources, Node specifier, std::string_view member) {
  const Node root = module_root(sources, specifier);
  if (root) return member.empty() ? Outer{Module, root} : resolve_export(sources, root, member);
  const std::optional<std::string> request = text_of(specifier);
  if (!request) unsupported(specifier);
  return {Foreign, specifier, *request, std::string(member == "default" ? "" : member)};
}

Node enclosing(Node node, std::string_view kind) {
  while (node && !node.is(kind)) node = node.parent();
  return node;
}

Outer of_variable(ir::Sources& sources, Node name) {
  const Node declarator = enclosing(name, "variable_declarator"), value = bare(declarator.field("value"));
  const bool is_whole = declarator.field("name") == name;
  if (!value && declarator.parent().parent().is("ambient_declaration")) return {};
  if (value.field("function").text() == "require") {
    const bool is_direct = name.parent().is("object_pattern") && name.parent().parent() == declarator;
    if (is_whole || is_direct) return imported(sources, value.field("arguments").child(0), is_whole ? "" : name.text());
  }
  if (!is_whole || !value) unsupported(declarator);
  return {is_function(value) ? Function : Constant, value};
}

Outer of_binding(ir::Sources& sources, Node node) {
  if (const Node import = enclosing(node, "import_statement")) {
    if (!import.field("source")) unsupported(import);
    const std::string_view whole = node.is("namespace_import") ? "" : "default";
    return imported(sources, import.field("source"), node.is("import_specifier") ? node.field("name").text() : whole);
  }
  if (enclosing(node, "variable_declarator")) return of_variable(sources, node);
  if (node.is("function_signature")) return {Signature, node};
  return {is_function(node) ? Function : Declared, node};
}

// Whether each field gets its value from an argument of its own to the constructor.
bool takes_any_state(Node declaration) {
  std::set<std::string_view> kept, assigned;
  const std::vector<Node> members = declaration.field("body").children();
  for (Node member : members) {
    for (Node step :
         member.field("name").text() == "constructor" ? member.field("body").children() : std::vector<Node>()) {
      const Node target = step.child(0).field("left"), source = step.child(0).field("right");
      if (!step.child(0).is("assignment_expression") || !target.field("object").is("this") ||
          !source.is("identifier") || !kept.insert(source.text()).second)
        return false;
      assigned.insert(target.field("property").text());
    }
  }
  return std::ranges::all_of(members, [&](Node member) {
    return !member.kind().ends_with("field_definition") || member.has_token("static") ||
           assigned.contains(member.field("name").text());
  });
}

}  // namespace

std::vector<Node> uses_of(Node within, std::string_view name) {
  std::vector<Node> found = within.descendants();
  std::erase_if(found, [&](Node node) { return node.text() != name || !is_use(node); });
  return found;
}

bool is_target(Node node) {
  while (node.parent().is_any({"array_pattern", "object_pattern", "pair_pattern", "rest_pattern"}) ||
         (node.role() == "left" && node.parent().kind().ends_with("assignment_pattern")) ||
         bare(node.parent()) == bare(node))
    node = node.parent();
  const Node parent = node.parent();
  const bool assigns = parent.is_any({"assignment_expression", "augmented_assignment_expression"}) ||
                       (parent.is("for_in_statement") && !parent.field("kind"));
  return (assigns && node.role() == "left") || parent.is("update_expression") || parent.has_token("delete");
}

bool is_changing(std::string_view method) {
  return is_among(method, {"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin", "add",
                           "set", "delete", "clear"});
}

Node class_of(Node function) {
  const bool is_method = function.is("method_definition") && !function.has_token("static");
  return is_method && function.parent().is("class_body") ? function.parent().parent() : Node();
}

Node root_of(Node node) { return enclosing(node, "program"); }

bool is_function(Node node) {
  return node.is_any({"function_declaration", "function_expression", "arrow_function", "method_definition"});
}

Node bare(Node node) {
  while (node.is_any({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})) {
    node = node.child(0);
  }
  return node;
}

std::vector<Node> bound_names(Node pattern) {
  if (pattern.is_any({"identifier", "shorthand_property_identifier_pattern"})) return {pattern};
  for (const std::string_view inner : {"pattern", "left", "value"}) {
    if (pattern.field(inner)) return bound_names(pattern.field(inner));
  }
  std::vector<Node> found;
  for (Node child : pattern.children()) std::ranges::copy(bound_names(child), std::back_inserter(found));
  return found;
}

std::vector<Node> parameters_of(Node function) {
  return function.field("parameter") ? std::vector{function.field("parameter")}
                                     : function.field("parameters").children();
}

bool is_changed(ir::Sources& sources, Node root, std::string_view name) {
  return std::ranges::any_of(sources.index_of<Index>(root).uses(name), [](Node use) {
    Node node = use;
    while (node.role() == "object" || bare(node.parent()) == bare(node)) node = node.parent();
    return (is_target(node) || is_changing(node.field("property").text())) && !is_shadowed(use);
  });
}

bool is_changed_elsewhere(ir::Sources& sources, Node root, std::string_view name) {
  // A module may be imported for what it does on loading alone.
  for (const fs::path& file : sources.files()) {
    for (Node statement : sources.root_of(file).children()) {
      if (statement.is("import_statement") && !statement.child(1)) module_root(sources, statement.field("source"));
      if (statement.child(0).field("function").text() == "require")
        module_root(sources, statement.child(0).field("arguments").child(0));
    }
  }
  return std::ranges::any_of(sources.files(), [&](const fs::path& file) {
    const Node other = sources.root_of(file);
    const auto is_imported = [](Node each) {
      return each.is("import_specifier") || each.parent().is("object_pattern");
    };
    return other != root &&
           std::ranges::any_of(sources.index_of<Index>(other).declarations(name, false), is_imported) &&
           is_changed(sources, other, name);
  });
}

Node patch_of(ir::Sources& sources, Node root, std::string_view name) {
  const bool is_exports = name == "exports" || name == "module";
  for (Node node : sources.index_of<Index>(root).uses(name)) {
    while (node.role() == "object" || bare(node.parent()) == bare(node)) node = node.parent();
    const Node called = node.parent().child(0) == node ? node.parent().parent().field("function") : Node();
    const bool is_reflected =
        is_among(called.field("property").text(), {"assign", "defineProperty", "defineProperties", "set"});
    if (is_exports ? is_target(node) && node.is("subscript_expression")
                   : is_target(node) || is_reflected || bare(node).field("property").text() == "prototype")
      return node;
  }
  return {};
}

bool is_handed_on(ir::Sources& sources, Node root, std::string_view name) {
  return std::ranges::any_of(sources.index_of<Index>(root).uses(name), [](Node node) {
    const Node parent = node.parent();
    return !is_among(node.role(), {"object", "name"}) &&
           !parent.is_any({"for_in_statement", "spread_element", "binary_expression", "type_query"}) &&
           parent.parent().field("left").text() != "module.exports";
  });
}

Outer resolve(ir::Sources& sources, Node identifier) {
  const Node root = root_of(identifier);
  const std::string name(identifier.text());
  const auto& index = sources.index_of<Index>(root);
  const std::vector<Node> found = index.declarations(name, false);
  if (found.size() > 1 || index.is_declared_in_block(name)) {
    unsupported(identifier, "`" + name + "`, which is declared in more than one way");
  }
  if (is_changed(sources, root, name)) unsupported(identifier, "`" + name + "`, which is state that the file changes");
  return found.empty() ? Outer() : of_binding(sources, found.front());
}

Outer resolve_export(ir::Sources& sources, Node root, std::string_view name) {
  const std::vector<Binding> exported = exports_of(root);
  const auto found = std::ranges::find(exported, name, &Binding::name);
  if (found == exported.end() || enclosing(found->node, "export_statement").field("source")) {
    unsupported({},
                "`" + std::string(name) + "`, whose export from " + shown(sources.file_of(root)) + " was not found");
  }
  if (found->node.kind().ends_with("identifier")) return resolve(sources, found->node);
  return {is_function(found->node) ? Function : Constant, found->node};
}

Node declared_name(ir::Sources& sources, Node root, std::string_view name) {
  for (Node declaration : sources.index_of<Index>(root).declarations(name, false)) {
    for (Node each : declaration.descendants()) {
      if (each.is("identifier") && each.text() == name) return each;
    }
  }
  return {};
}

Node resolve_type(ir::Sources& sources, Node identifier) {
  std::vector<Node> found = sources.index_of<Index>(root_of(identifier)).declarations(identifier.text(), true);
  if (found.size() == 1 && found[0].is("import_specifier")) {
    const Node root = module_root(sources, enclosing(found[0], "import_statement").field("source"));
    if (!root) return {};
    found = sources.index_of<Index>(root).declarations(found[0].field("name").text(), true);
  }
  return found.size() == 1 ? found[0] : Node();
}

std::vector<ir::Definition> definitions(Node root) {
  const Index index(root);
  std::vector<ir::Definition> found;
  std::set<std::string> names;
  const auto add = [&](const std::string& name, Node node, bool exported) {
    if (node.kind().ends_with("identifier")) {
      const std::vector<Node> declared = index.declarations(node.text(), false);
      node = declared.empty() ? Node() : declared.back();
    }
    if (node.is("identifier")) node = bare(node.parent().field("value"));
    if ((!is_function(node) && !node.is("class_declaration")) || !names.insert(name).second) return;
    if (is_function(node)) return found.push_back({name, node, "", name, exported});
    for (Node member : node.field("body").children()) {
      const std::string method(member.field("name").text());
      if (is_function(member) && member.has_token("static"))
        found.push_back({name + "." + method, member, name, method, exported});
    }
  };
  for (const Binding& each : exports_of(root)) {
    const Node own = each.node.kind().ends_with("identifier") ? each.node : each.node.field("name");
    add(each.name == "default" && own ? std::string(own.text()) : each.name, each.node, true);
  }
  for (Node declaration : top_declarations(root)) {
    for (const Binding& each : bindings_in(declaration)) {
      add(each.name, each.node.field("name") ? each.node.field("name") : each.node, false);
    }
  }
  std::ranges::stable_sort(found, {}, [](const ir::Definition& each) { return each.node.begin(); });
  return found;
}

std::vector<ir::Definition> methods(Node root) {
  std::vector<ir::Definition> found;
  for (Node declaration : top_declarations(root)) {
    for (Node member :
         declaration.is("class_declaration") ? declaration.field("body").children() : std::vector<Node>()) {
      const std::string owner(declaration.field("name").text()), name(member.field("name").text());
      if (class_of(member) && member.field("name").is("property_identifier") && name != "constructor" &&
          !member.has_token("get") && !member.has_token("set"))
        found.push_back({owner + "." + name, member, "", owner + "$" + name, false, takes_any_state(declaration)});
    }
  }
  return found;
}

}  // namespace understudy::javascript
