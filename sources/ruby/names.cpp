#include "sources/ruby/names.hpp"

#include <algorithm>

#include "sources/lexicon.hpp"
#include "sources/ruby/index.hpp"

namespace understudy::ruby {
namespace {

using Is = Declared::Is;

std::vector<const Index*> indexes(Sources& sources) {
  std::vector<const Index*> all;
  for (const fs::path& file : sources.files()) all.push_back(&sources.index_of<Index>(sources.root_of(file)));
  return all;
}

std::vector<Declared> declared_where(Sources& sources, const std::function<bool(const Declared&)>& test) {
  std::vector<Declared> found;
  for (const Index* index : indexes(sources)) std::ranges::copy_if(index->declared, std::back_inserter(found), test);
  return found;
}

bool inherits(Sources& sources, const std::string& owner) {
  return std::ranges::any_of(indexes(sources), [&](const Index* index) { return index->inheriting.contains(owner); });
}

std::optional<Declared> only(Sources& sources, const std::string& owner, std::string_view name, bool function) {
  const std::vector<Declared> found = declared_where(sources, [&](const Declared& each) {
    return each.owner == owner && (each.name == name || each.name == "*") && each.is != Is::Method &&
           function == (each.is == Is::Function);
  });
  for (const Declared& each : found) {
    const bool reopened = each.is == Is::Namespace && found.front().is == Is::Namespace;
    if (!each.is_certain || (each.node != found.front().node && !reopened)) {
      unsupported(each.node, "`" + std::string(name) + "`, which is not defined once and for all");
    }
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

bool only_reads(Node use) {
  Node node = use.role() == "name" ? use.parent() : use;
  const Node whole = node;
  while (node.role() == "object") node = node.parent();
  const Node parent = node.parent();
  if (node.role() == "left") return parent.is("binary") && !parent.field("operator").is("<<");
  if (parent.is("left_assignment_list")) return false;
  if (node.role() == "receiver") {
    const std::string_view name = parent.field("method").text();
    return !name.ends_with('!') && parent.role() != "left" &&
           !is_among(name, {"push",
                            "append",
                            "pop",
                            "shift",
                            "unshift",
                            "prepend",
                            "insert",
                            "concat",
                            "clear",
                            "fill",
                            "replace",
                            "store",
                            "update",
                            "delete",
                            "delete_at",
                            "delete_if",
                            "keep_if",
                            "send",
                            "tap",
                            "then",
                            "itself",
                            "to_a",
                            "to_h",
                            "instance_variable_set",
                            "compare_by_identity",
                            "each_with_object"});
  }
  return node != whole || parent.is_any({"binary", "in", "interpolation", "pattern"}) ||
         (!parent.is_any({"assignment", "operator_assignment"}) && enclosing(use, {"method", "singleton_method"}));
}

// Such as `xs.map` without a block, whose `each` collects the values of its own.
bool is_enumerator(Node node) {
  return is_call(node) && !node.field("block") &&
         is_among(node.field("method").text(), {"map", "collect", "select", "filter", "reject"});
}

std::vector<fs::path> imports_of(Sources& sources, Node root) {
  const fs::path folder = sources.file_of(root).parent_path();
  std::vector<fs::path> found;
  for (const Node call : sources.index_of<Index>(root).requirements) {
    std::string name = text_of(call.field("arguments").child(0)).value_or("");
    if (!name.ends_with(".rb")) name += ".rb";
    std::vector<fs::path> folders = {folder};
    if (call.field("method").text() != "require_relative") {
      const size_t library = (folder.string() + "/").rfind("/lib/");
      folders = {
          library == std::string::npos ? sources.project() / "lib" : fs::path(folder.string().substr(0, library + 4)),
          sources.project() / "lib", folder};
    }
    const auto holder =
        std::ranges::find_if(folders, [&](const fs::path& each) { return fs::is_regular_file(each / name); });
    if (holder != folders.end()) found.push_back((*holder / name).lexically_normal());
  }
  return found;
}

}  // namespace

bool is_call(Node node) { return node.is_any({"call", "_call"}); }

bool is_used(Node node) {
  const Node parent = node.parent();
  if (parent.is_any({"do", "ensure"}) || (node.role() == "body" && parent.is_any({"while_modifier", "until_modifier"})))
    return false;
  if (parent.is_any({"body_statement", "block_body", "then", "else", "begin", "parenthesized_statements"})) {
    std::vector<Node> statements = parent.children();
    std::erase_if(statements, [](Node each) { return each.is_any({"rescue", "else", "ensure", "empty_statement"}); });
    return (node.is_any({"rescue", "else"}) || (!statements.empty() && node == statements.back())) && is_used(parent);
  }
  if (parent.is_any({"block", "do_block"})) {
    return !is_among(parent.parent().field("method").text(),
                     {"each", "each_with_index", "each_index", "each_char", "each_pair", "reverse_each", "times",
                      "upto", "downto", "step", "loop"}) ||
           is_enumerator(parent.parent().field("receiver"));
  }
  const bool branches =
      parent.is_any({"if", "elsif", "unless", "if_modifier", "unless_modifier", "case", "when", "rescue"});
  return !branches || is_among(node.role(), {"condition", "value", "pattern"}) || is_used(parent);
}

std::vector<Definition> definitions(Node root) {
  std::vector<Definition> found;
  for (const Declared& each : Index(root).declared) {
    if (each.is != Is::Function || !each.node.is_any({"method", "singleton_method"})) continue;
    const std::string name = each.owner.empty() ? each.name : each.owner + "." + each.name;
    std::erase_if(found, [&](const Definition& other) { return other.name == name; });
    const bool hidden =
        each.node.parent().is("argument_list") && each.node.parent().parent().text().starts_with("private");
    found.push_back({name, each.node, each.owner, each.name, !hidden});
  }
  return found;
}

void load(Sources& sources, Node root) {
  std::vector<Node> roots = {root};
  for (size_t at = 0; at < roots.size(); ++at) {
    if (const Node disturbance = sources.index_of<Index>(roots[at]).disturbance) unsupported(disturbance);
    for (const fs::path& file : imports_of(sources, roots[at])) {
      if (const Node next = sources.root_of(file); !std::ranges::count(roots, next)) roots.push_back(next);
    }
  }
}

std::string owner_of(Node node) {
  const Node owner = enclosing(node, {"class", "module"});
  if (owner && !owner.field("body").contains(node)) return owner_of(owner);
  return owner ? Declared{Is::Namespace, owner_of(owner), std::string(owner.field("name").text())}.path() : "";
}

std::optional<Declared> function_of(Sources& sources, const std::string& owner, std::string_view name) {
  return only(sources, owner, name, true);
}

std::optional<Declared> method_of(Sources& sources, const std::string& owner, std::string_view name) {
  const std::vector<Declared> found = declared_where(sources, [&](const Declared& each) {
    return each.owner == owner && (each.name == name || each.name == "*") &&
           (each.is == Is::Method || !each.is_certain);
  });
  if (inherits(sources, owner)) unsupported({}, "a class that inherits");
  if (found.empty()) return std::nullopt;
  if (found.size() > 1 || !found[0].is_certain)
    unsupported(found.back().node, "`" + std::string(name) + "`, which is not defined once and for all");
  return found[0];
}

bool needs_object(Sources& sources, Node method) {
  return !declared_where(sources, [&](const Declared& each) {
            return each.node == method && each.is == Is::Method;
          }).empty();
}

std::optional<Declared> function_seen_from(Sources& sources, Node where, std::string_view name) {
  const std::string owner = owner_of(where);
  if (std::optional<Declared> own = function_of(sources, owner, name)) return own;
  if (inherits(sources, owner) || inherits(sources, ""))
    unsupported(where, "`" + std::string(name) + "`, which may be inherited");
  std::optional<Declared> top = function_of(sources, "", name);
  if (!top) return top;
  // It runs with the owner as self, so its own calls would find the owner's functions first.
  for (const Declared& own : declared_where(sources, [&](const Declared& each) { return each.owner == owner; })) {
    if (function_of(sources, "", own.name) || is_among(own.name, {"raise", "fail", "puts", "print", "format", "loop"}))
      unsupported(where);
  }
  return top;
}

std::optional<Declared> constant_named(Sources& sources, Node name) {
  if (name.is("scope_resolution")) {
    if (!name.field("scope")) return only(sources, "", name.field("name").text(), false);
    const std::optional<Declared> scope = constant_named(sources, name.field("scope"));
    if (!scope) return std::nullopt;
    std::optional<Declared> found = only(sources, scope->path(), name.field("name").text(), false);
    if (!found) unsupported(name);
    return found;
  }
  if (!name.is("constant")) unsupported(name);
  for (Node at = name; !owner_of(at).empty(); at = enclosing(at, {"class", "module"})) {
    if (std::optional<Declared> found = only(sources, owner_of(at), name.text(), false)) return found;
  }
  if (!owner_of(name).empty() && inherits(sources, owner_of(name)))
    unsupported(name, "a constant that may be inherited");
  return only(sources, "", name.text(), false);
}

void require_unchanged(Sources& sources, const Declared& constant, bool items_can_change) {
  const bool frozen = is_call(constant.node) && constant.node.field("method").text() == "freeze";
  if (frozen && !items_can_change) return;
  for (const Index* index : indexes(sources)) {
    const auto uses = index->constant_uses.find(constant.name);
    if (uses == index->constant_uses.end()) continue;
    for (const Node use : uses->second) {
      if (use.parent() == constant.node.parent()) continue;
      if (!only_reads(use) || (items_can_change && !enclosing(use, {"method", "singleton_method"}))) {
        unsupported(use, "`" + constant.name + "`, which may be changed here");
      }
    }
  }
}

std::vector<std::string> members_of(Sources& sources, const std::string& path) {
  const std::vector<Declared> found =
      declared_where(sources, [&](const Declared& each) { return each.path() == path; });
  const Node made = found.size() == 1 ? found.front().node : Node();
  if (!is_call(made) || made.field("receiver").text() != "Struct" || made.field("method").text() != "new" ||
      made.field("block") || constant_named(sources, made.field("receiver"))) {
    unsupported({}, "an instance of " + path);
  }
  std::vector<std::string> members;
  for (const Node argument : made.field("arguments").children()) {
    if (!argument.is("simple_symbol")) unsupported(argument);
    members.emplace_back(argument.text().substr(1));
  }
  return members;
}

Ancestry errors_of(Sources& sources) {
  Ancestry all = {{"Exception", ""},
                  {"StandardError", "Exception"},
                  {"ScriptError", "Exception"},
                  {"NotImplementedError", "ScriptError"},
                  {"ArgumentError", "StandardError"},
                  {"IndexError", "StandardError"},
                  {"KeyError", "IndexError"},
                  {"IOError", "StandardError"},
                  {"RangeError", "StandardError"},
                  {"FloatDomainError", "RangeError"},
                  {"RuntimeError", "StandardError"},
                  {"TypeError", "StandardError"},
                  {"ZeroDivisionError", "StandardError"},
                  {"Math::DomainError", "StandardError"}};
  const std::vector<Declared> classes =
      declared_where(sources, [](const Declared& each) { return each.is == Is::Namespace || each.is == Is::Constant; });
  for (size_t known = 0; std::exchange(known, all.size()) != all.size();) {
    for (const Declared& each : classes) {
      const Node node = each.node;
      const bool by_new = node.field("receiver").text() == "Class" && !node.field("block");
      const Node parent = by_new ? node.field("arguments").child(0) : node.field("superclass").child(0);
      const auto is_it = [&](const Declared& other) { return other.path() == each.path(); };
      if (!parent || node.field("body") || std::ranges::count_if(classes, is_it) > 1) continue;
      try {
        const std::optional<Declared> own = constant_named(sources, parent);
        const std::string name = own ? own->path() : std::string(parent.text());
        if (all.contains(name)) all.emplace(each.path(), name);
      } catch (const Unsupported&) {
        continue;  // Translated code cannot raise it.
      }
    }
  }
  return all;
}

std::string error_named(Sources& sources, Node name) {
  const std::optional<Declared> own = constant_named(sources, name);
  std::string path = own ? own->path() : std::string(name.text());
  if (!errors_of(sources).contains(path) || (own && own->node.field("body"))) unsupported(name);
  return path;
}

}  // namespace understudy::ruby
