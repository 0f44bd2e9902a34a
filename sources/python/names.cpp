#include "sources/python/names.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::python {
namespace {

using Is = Meaning::Is;
using Nodes = std::map<std::string_view, std::vector<Node>>;

constexpr int kMaxImportDepth = 20;

struct Module {
  explicit Module(Node root);

  Nodes bindings, uses;
  std::vector<Node> wildcards, classes;
  std::map<std::string_view, Node> rebound;  // by `global`, or as an attribute of something in the module
  Node reflection;                           // something that may bind any name
};

Node base_of(Node node) {
  while (node.is_any({"attribute", "subscript"})) node = node.child(0);
  return node;
}

Module::Module(Node root) {
  for (const Node name : bindings_in(root)) bindings[name.text()].push_back(name);
  for (const Node node : root.descendants()) {
    if (node.is("identifier")) uses[node.text()].push_back(node);
    if (node.is("wildcard_import")) wildcards.push_back(node.parent());
    if (node.is("class_definition")) classes.push_back(node);
    if (node.is("identifier") && node.parent().is("global_statement")) rebound[node.text()] = node;
    if (node.is("attribute") && bindings.contains(base_of(node).text())) {
      const std::string_view name = node.field("attribute").text();
      if (is_target(node)) rebound[name] = node;
      if (is_among(name, {"__defaults__", "__kwdefaults__", "__code__", "__dict__"})) reflection = node;
    }
    const std::string_view called = node.is("call") ? node.field("function").text() : "";
    const bool on_module = bindings.contains(base_of(node.field("arguments").child(0)).text());
    if (node.is_any({"exec_statement", "ERROR"}) || is_among(called, {"globals", "exec", "execfile"}) ||
        (is_among(called, {"setattr", "delattr", "vars"}) && on_module) ||
        (is_among(called, {"locals", "vars"}) && !enclosing(node, {"function_definition"}))) {
      reflection = node;
    }
  }
}

const Module& module_of(Sources& sources, Node node) { return sources.index_of<Module>(root_of(node)); }

void require_stable(Sources& sources, std::string_view name) {
  for (const fs::path& file : sources.files()) {
    const Module& module = module_of(sources, sources.root_of(file));
    if (module.reflection) unsupported(module.reflection);
    if (const auto found = module.rebound.find(name); found != module.rebound.end()) {
      unsupported(found->second, "`" + std::string(name) + "`, which is assigned again");
    }
  }
}

fs::path source_of(const fs::path& stem) {
  for (const fs::path& file : {stem / "__init__.py", fs::path(stem.string() + ".py")}) {
    if (fs::is_regular_file(file)) return file;
  }
  return {};
}

bool is_module(const fs::path& stem) { return fs::is_directory(stem) || !source_of(stem).empty(); }

// In the order of the shim's sys.path.
std::optional<Meaning> top_module(Sources& sources, Node from, std::string_view name) {
  const fs::path own = sources.file_of(from).parent_path();
  fs::path folder = own;
  while (fs::exists(folder / "__init__.py") && folder != folder.parent_path()) folder = folder.parent_path();
  std::vector<fs::path> folders = {folder, sources.project(), sources.project() / "src"};
  if (is_python2(from) && !has_future(from, "absolute_import")) folders.insert(folders.begin(), own);
  const bool standard = is_computing_module(name) || name == "logging";
  for (const fs::path& each : folders) {
    if (source_of(each / name).empty()) continue;
    if (standard) return std::nullopt;
    return Meaning{Is::Module, {}, each / name};
  }
  for (const fs::path& each : folders) {
    if (!standard && fs::is_directory(each / name)) return Meaning{Is::Module, {}, each / name};
  }
  return Meaning{Is::Library, {}, std::string(name)};
}

// Takes a dotted name or a relative one. With `whole` off, only its first part counts.
Meaning imported(Sources& sources, Node name, bool whole = true) {
  std::vector<Node> parts = (name.is("relative_import") ? name.child(1) : name).children();
  std::optional<Meaning> module;
  if (name.is("relative_import")) {
    fs::path folder = sources.file_of(name);
    for (const char letter : name.child(0).text()) folder = letter == '.' ? folder.parent_path() : folder;
    module = {Is::Module, {}, folder};
  } else {
    module = top_module(sources, name, parts.front().text());
    parts.erase(parts.begin(), whole ? parts.begin() + 1 : parts.end());
  }
  if (!module) unsupported(name, "a module that has the name of a standard one");
  for (const Node part : parts) module->name += (module->is == Is::Module ? "/" : ".") + std::string(part.text());
  return *module;
}

std::optional<Meaning> in_module(Sources& sources, Node root, std::string_view name, int depth);

std::optional<Meaning> member(Sources& sources, const Meaning& owner, std::string_view name, int depth) {
  if (owner.is == Is::Class) return class_member(sources, owner.node, name);
  if (owner.is != Is::Module && owner.is != Is::Library) return std::nullopt;
  require_stable(sources, name);
  if (owner.is == Is::Library) return Meaning{Is::Library, {}, owner.name + "." + std::string(name)};
  const fs::path file = source_of(owner.name), inner = fs::path(owner.name) / name;
  if (!file.empty() && depth < kMaxImportDepth) {
    if (std::optional<Meaning> found = in_module(sources, sources.root_of(file), name, depth + 1)) return found;
  }
  if (!is_module(inner)) unsupported({}, "`" + std::string(name) + "`, whose definition was not found");
  return Meaning{Is::Module, {}, inner};
}

// Of a binding that is a statement of `body` itself, and so always runs.
std::optional<Meaning> bound_by(Sources& sources, Node name, Node body, int depth) {
  const Node parent = name.parent();
  const Node statement = enclosing(name, {"import_statement", "import_from_statement"});
  if (statement && statement.parent() == body) {
    const Node source = parent.is("aliased_import") ? parent.field("name") : parent;
    if (statement.is("import_statement")) return imported(sources, source, parent.is("aliased_import"));
    return member(sources, imported(sources, statement.field("module_name")), source.text(), depth);
  }
  const std::string text(name.text());
  const Node outer = parent.parent().is("decorated_definition") ? parent.parent() : parent;
  if (outer.parent() == body && parent.is("function_definition")) return Meaning{Is::Function, parent, text};
  if (outer.parent() == body && parent.is("class_definition")) return Meaning{Is::Class, parent, text};
  const bool assigned = parent.is("assignment") && parent.parent().parent() == body && parent.field("right");
  if (assigned) return Meaning{Is::Constant, parent.field("right"), text};
  const Node alias = parent.parent();
  if (alias.is("type_alias_statement")) return Meaning{Is::Constant, alias.field("right"), text};
  unsupported(name, "`" + text + "`, which is not simply defined");
}

std::optional<Meaning> bound_once(Sources& sources, const std::vector<Node>& bindings, Node body, int depth) {
  const auto is_import = [](Node name) { return name.parent().parent().is("import_statement") && name.role().empty(); };
  if (bindings.size() > 1 && !std::ranges::all_of(bindings, is_import)) {
    unsupported(bindings[1], "`" + std::string(bindings[1].text()) + "`, which is assigned again");
  }
  return bindings.empty() ? std::nullopt : bound_by(sources, bindings.front(), body, depth);
}

std::optional<Meaning> through_wildcard(Sources& sources, Node statement, std::string_view name, int depth) {
  const Meaning from = imported(sources, statement.field("module_name"));
  if (from.name == "typing") {
    const bool has_it = is_among(name, {"List", "Tuple", "Optional", "Union", "Literal", "TypedDict", "Final"});
    return has_it ? member(sources, from, name, depth) : std::nullopt;
  }
  const fs::path file = from.is == Is::Module ? source_of(from.name) : "";
  if (file.empty() || !statement.parent().is("module") || depth >= kMaxImportDepth ||
      module_of(sources, sources.root_of(file)).uses.contains("__all__")) {
    unsupported(statement);
  }
  return name.starts_with('_') ? std::nullopt : in_module(sources, sources.root_of(file), name, depth + 1);
}

std::optional<Meaning> in_module(Sources& sources, Node root, std::string_view name, int depth) {
  const Module& module = module_of(sources, root);
  require_stable(sources, name);
  const auto own = module.bindings.find(name);
  std::optional<Meaning> found;
  if (own != module.bindings.end()) found = bound_once(sources, own->second, root, depth);
  for (const Node statement : module.wildcards) {
    const std::optional<Meaning> other = through_wildcard(sources, statement, name, depth);
    if (other && found && (other->node != found->node || other->name != found->name)) unsupported(statement);
    if (other) found = other;
  }
  return found;
}

// A module may be imported for what it does on loading alone.
void read_imports_that_name(Sources& sources, std::string_view name) {
  for (const fs::path& file : sources.files()) {
    for (const Node statement : sources.root_of(file).children()) {
      if (!statement.is_any({"import_statement", "import_from_statement"})) continue;
      const Node from = statement.field("module_name");
      for (const Node each : fields_of(statement, "name")) {
        const Node own = each.is("aliased_import") ? each.field("name") : each;
        const Meaning module = imported(sources, from ? from : own);
        if (module.is != Is::Module) continue;
        for (const fs::path& source : {source_of(module.name), source_of(fs::path(module.name) / own.text())}) {
          if (!source.empty() && read_file(source).find(name) != std::string::npos) sources.root_of(source);
        }
      }
    }
  }
}

bool only_reads(Node use) {
  Node node = use.role() == "attribute" ? use.parent() : use;
  const Node whole = node;
  while (node.parent().is_any({"subscript", "attribute"}) && node.parent().child(0) == node) node = node.parent();
  const Node parent = node.parent();
  if (node != whole && node.role() == "function") {
    return is_among(node.field("attribute").text(),
                    {"get", "items", "keys", "values", "index", "count", "upper", "lower"});
  }
  if (node != whole) return !is_target(node);
  if (parent.is("argument_list")) {
    const Node called = parent.parent().field("function");
    return called.field("attribute").text() == "join" ||
           is_among(called.text(), {"len", "sum", "min", "max", "sorted", "enumerate", "zip", "list", "tuple", "any",
                                    "all", "reversed", "set", "frozenset"});
  }
  return parent.is_any({"comparison_operator", "binary_operator", "dotted_name"}) ||
         (node.role() == "right" && parent.is_any({"for_statement", "for_in_clause"}));
}

}  // namespace

bool is_target(Node node) {
  while (node.parent().is_any({"pattern_list", "tuple_pattern", "list_pattern", "expression_list"}))
    node = node.parent();
  const Node parent = node.parent();
  return parent.is_any({"delete_statement", "as_pattern_target"}) ||
         (node.role() == "left" &&
          parent.is_any({"assignment", "augmented_assignment", "for_statement", "for_in_clause"}));
}

std::optional<Meaning> class_member(Sources& sources, Node definition, std::string_view name) {
  require_stable(sources, name);
  std::vector<Node> bindings = bindings_in(definition.field("body"));
  std::erase_if(bindings, [&](Node each) { return each.text() != name; });
  return bound_once(sources, bindings, definition.field("body"), 0);
}

std::optional<Meaning> meaning_of(Sources& sources, Node name) {
  if (name.is("attribute")) {
    const std::optional<Meaning> owner = meaning_of(sources, name.field("object"));
    return owner ? member(sources, *owner, name.field("attribute").text(), 0) : std::nullopt;
  }
  if (!name.is("identifier")) return std::nullopt;
  Node scope = enclosing(name, {"function_definition", "class_definition"});
  if (scope && !scope.field("body").contains(name))
    scope = enclosing(scope, {"function_definition", "class_definition"});
  if (scope.is("class_definition") && !enclosing(name, {"type"})) {
    if (std::optional<Meaning> found = class_member(sources, scope, name.text())) return found;
  }
  return in_module(sources, root_of(name), name.text(), 0).value_or(Meaning{Is::Library, {}, std::string(name.text())});
}

std::string library_name(Sources& sources, Node name) {
  const std::optional<Meaning> found = meaning_of(sources, name.is("call") ? name.field("function") : name);
  return found && found->is == Is::Library ? found->name : "";
}

std::vector<std::string> decorators_of(Sources& sources, Node definition) {
  std::vector<std::string> names;
  if (!definition.parent().is("decorated_definition")) return names;
  for (const Node child : definition.parent().children()) {
    if (child.is("decorator")) names.push_back(library_name(sources, child.child(0)));
  }
  return names;
}

void require_unchanged(Sources& sources, const Meaning& constant, bool items_can_change) {
  read_imports_that_name(sources, constant.name);
  for (const fs::path& file : sources.files()) {
    const Nodes& uses = module_of(sources, sources.root_of(file)).uses;
    const auto found = uses.find(constant.name);
    if (found == uses.end()) continue;
    for (const Node use : found->second) {
      if (use.parent() == constant.node.parent() || use.parent().parent().is("import_from_statement")) continue;
      if (!only_reads(use) || use.parent().parent().is("aliased_import") ||
          (items_can_change && !enclosing(use, {"function_definition"}))) {
        unsupported(use, "`" + constant.name + "`, which may be changed here");
      }
    }
  }
}

std::vector<Node> classes_read(Sources& sources) {
  std::vector<Node> all;
  for (const fs::path& file : sources.files()) {
    const std::vector<Node>& classes = module_of(sources, sources.root_of(file)).classes;
    all.insert(all.end(), classes.begin(), classes.end());
  }
  return all;
}

}  // namespace understudy::python
