#include "prove/pr/outline.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy::pr {
namespace {

bool is_name(Node node) {
  return node.kind().ends_with("identifier") || node.kind().ends_with("identifier_pattern") || node.is("constant");
}

bool is_method(Node node) {
  return node.is_any({"function_definition", "method", "singleton_method", "method_definition", "method_declaration",
                      "constructor_declaration"});
}

// One whose members are parts of their own.
bool is_container(Node node) {
  return node.is_any({"class_definition", "class", "module", "singleton_class", "class_declaration"});
}

bool is_docstring(Node node) {
  return node.is("expression_statement") && node.child(0).child(0).is("string_start") && !node.child(1) &&
         !node.child(0).has_token("interpolation");
}

Node unwrapped(Node node) {
  while (true) {
    const Node inner = node.is("expression_statement")   ? node.child(0)
                       : node.is("export_statement")     ? node.field("declaration")
                       : node.is("decorated_definition") ? node.field("definition")
                                                         : Node();
    if (!inner) return node;
    node = inner;
  }
}

// Leaves out the members of `hollow`.
void read(Node node, Part& part, Node hollow = {}) {
  if (node == hollow || is_docstring(node)) return;
  const std::vector<Node> tokens = node.tokens();
  const bool is_text =
      node.is_any({"string_content", "string_fragment", "preproc_arg", "system_lib_string", "simple_symbol"});
  if (is_name(node)) part.mentions.emplace(node.text());
  if (is_text) {
    std::string words(node.text());
    std::ranges::replace_if(
        words, [](unsigned char c) { return c < 0x80 && !std::isalnum(c) && c != '_' && c != '-'; }, ' ');
    for (const std::string& word : split(words, ' ')) part.mentions.insert(word);
    std::ranges::replace(words, '-', ' ');
    for (const std::string& word : split(words, ' ')) part.mentions.insert(word);
  }
  if (tokens.empty() || is_text) {
    part.shape.append(std::to_string(node.text().size())).append(":").append(node.text());
    return;
  }
  part.shape.append(node.kind()).append("(");
  for (const Node token : tokens) read(token, part, hollow);
  part.shape += ')';
}

// What a declaration names, without its type or value. Empty if it is no simple declaration.
Names declared_by(Node node) {
  Names found;
  for (const Node token : node.tokens()) {
    const bool binds = is_among(token.role(), {"name", "left", "declarator"}) || token.is("variable_declarator");
    if (token.role() == "type" && token.field("body")) return {};
    if (!binds) continue;
    const Names inner = declared_by(token);
    found.insert(inner.begin(), inner.end());
    for (const Node name : inner.empty() ? token.descendants() : std::vector<Node>()) {
      if (is_name(name)) found.emplace(name.text());
    }
  }
  return found;
}

// The names whose values it may change: `x = `, `x[0] = ` and `x.push()` each change x.
Names changed_by(Node node) {
  Names found;
  for (Node each : node.descendants()) {
    const Node parent = each.parent();
    const bool assigned = (each.role() == "left" && parent.kind().find("assignment") != std::string_view::npos) ||
                          parent.is_any({"update_expression", "delete_statement"}) || parent.field("operator").is("<<");
    const std::string_view method = parent.is_any({"attribute", "member_expression"})
                                        ? parent.child(1).text()
                                        : parent.field(parent.is("method_invocation") ? "name" : "method").text();
    const bool changes = is_among(method, {"push",   "append", "extend",  "insert", "pop",   "shift",     "unshift",
                                           "splice", "sort",   "reverse", "clear",  "add",   "put",       "set",
                                           "update", "remove", "delete",  "concat", "store", "setdefault"}) ||
                         method.ends_with('!');
    if (!assigned && !(changes && each == parent.child(0))) continue;
    while (each.child(0)) each = each.child(0);
    if (is_name(each)) found.emplace(each.text());
  }
  return found;
}

bool is_call(Node node) {
  const std::string_view callee = node.field(node.field("function") ? "function" : "method").text();
  return node.is_any(
             {"call", "call_expression", "new_expression", "method_invocation", "object_creation_expression"}) &&
         !is_among(callee, {"require", "require_relative", "private", "private_constant", "module_function", "freeze",
                            "Object.freeze"});
}

bool is_function(Node node) {
  return is_method(node) ||
         node.is_any({"arrow_function", "function_expression", "function_declaration", "generator_function",
                      "generator_function_declaration", "lambda", "lambda_expression", "do_block"}) ||
         (node.is("block") && node.parent().is("call"));
}

// It changes what the rest of its file means.
bool is_directive(Node node) {
  return node.is("future_import_statement") || (node.is("expression_statement") && node.child(0).is("string") &&
                                                node.child(0).child(0).text() == "use strict");
}

class Cutter {
 public:
  Cutter(Node root, const ir::FrontEnd& language, bool is_package)
      : definitions_(language.definitions(root)), is_package_(is_package) {
    if (language.methods) methods_ = language.methods(root);
    for (ir::Definition method : methods_) {
      method.exported =
          !method.node.field("name").text().starts_with('_') && !method.node.text().starts_with("private");
      definitions_.push_back(std::move(method));
    }
  }

  void cut(Node body, const std::string& owner) {
    for (const Node node : body.children()) {
      const Node inner = unwrapped(node);
      if (is_directive(node)) directives_ += node.text();
      if (is_docstring(node) || cut_list(node, inner)) continue;
      is_container(inner) ? cut_container(node, inner, owner) : add(node, inner, owner);
    }
  }

  Outline finished(bool frozen_strings) {
    for (Part& part : outline_.parts) {
      if (!part.function.empty()) part.shape += directives_ + (frozen_strings ? "frozen" : "");
    }
    Names variables;
    for (const Part& part : outline_.parts) {
      if (part.function.empty()) variables.insert(part.declares.begin(), part.declares.end());
    }
    for (const auto& [at, node] : functions_) {
      for (const std::string& name : changed_by(node)) {
        if (variables.contains(name)) outline_.parts[at].declares.insert(name);
      }
    }
    for (const Part& part : outline_.parts) outline_.mentions.insert(part.mentions.begin(), part.mentions.end());
    return std::move(outline_);
  }

 private:
  Part& part_for(Node node, Node hollow = {}) {
    Part& part = outline_.parts.emplace_back(Part{.line = node.line()});
    read(node, part, hollow);
    return part;
  }

  // Each name of an import or export list is a part, so that a function depends on those that it uses alone.
  bool cut_list(Node node, Node inner) {
    std::vector<Node> items;
    const bool exports = inner.field("left").text() == "module.exports" && inner.field("right").is("object");
    for (const Node each : exports ? inner.field("right").children()
                           : node.is_any({"import_statement", "import_from_statement", "export_statement"}) &&
                                   inner == node && !node.field("value")
                               ? node.descendants()
                               : std::vector<Node>()) {
      const bool listed = each.is_any({"import_specifier", "export_specifier", "namespace_import"}) ||
                          (each.parent() == node && each.role() == "name") ||
                          (each.is("identifier") && each.parent().is("import_clause"));
      if (exports || listed) items.push_back(each);
    }
    for (const Node item : items) {
      if (exports) {
        add(item, item, "");
        Part::Does& does = outline_.parts.back().does;
        if (item.is("shorthand_property_identifier") || item.field("value").is_any({"identifier", "member_expression"}))
          does = Part::Does::Forward;
        outline_.parts.back().exported_as = (item.is("pair") ? item.child(0) : item).text();
        continue;
      }
      Part& part = part_for(item);
      part.declares = part.mentions;
      part.does = Part::Does::Import;
      const bool is_type = node.has_token("type") || item.has_token("type");
      if (!is_type &&
          (item.is("export_specifier") || (is_package_ && node.field("module_name").is("relative_import")))) {
        part.does = Part::Does::Forward;
        part.exported_as = (item.field("alias")  ? item.field("alias")
                            : item.field("name") ? item.field("name")
                                                 : item)
                               .text();
      }
      if (item.is("identifier")) part.mentions.insert("default");
      if (const Node source = node.field("source") ? node.field("source") : node.field("module_name"))
        read(source, part);
    }
    return !items.empty();
  }

  void cut_container(Node node, Node inner, const std::string& owner) {
    const std::string own(inner.field("name").text());
    const size_t header = outline_.parts.size();
    part_for(node, inner.field("body")).declares = {own};
    cut(inner.field("body"), own.empty() ? owner : own);
    for (size_t at = header + 1; at < outline_.parts.size(); ++at) {
      Part& member = outline_.parts[at];
      member.mentions.insert(own);
      // Fields and special methods bear on every use of the class, with no mention of their own names.
      const std::string_view name = std::string_view(member.function).substr(member.function.rfind('.') + 1);
      const bool is_constant =
          std::ranges::all_of(member.declares, [](const std::string& each) { return std::isupper(each.front()); }) &&
          !member.declares.empty() && !inner.field("superclasses");
      const bool is_field = member.function.empty() && !is_constant;
      if (is_field && !member.is_statement) member.does = Part::Does::Run;
      if (is_field || name.starts_with("__") || is_among(name, {"initialize", "constructor", own}))
        member.declares.insert(own);
    }
  }

  void add(Node node, Node inner, const std::string& owner) {
    std::vector<ir::Definition> held;
    std::ranges::copy_if(definitions_, std::back_inserter(held),
                         [&](const ir::Definition& each) { return node.contains(each.node); });
    Part part = part_for(node);
    outline_.parts.pop_back();
    part.declares = inner.is_any({"pair", "shorthand_property_identifier"})
                        ? Names{std::string(inner.is("pair") ? inner.child(0).text() : inner.text())}
                        : declared_by(inner);
    if (part.mentions.contains("require")) part.mentions.insert("default");
    if (node.has_token("default") || inner.field("left").text() == "module.exports") part.declares.insert("default");
    const std::vector<Node> all = node.descendants();
    part.is_statement =
        part.declares.empty() || inner.field("left").is_any({"member_expression", "attribute", "subscript"});
    const bool calls = std::ranges::any_of(all, is_call);
    const bool forwards_all =
        (node.is("export_statement") && node.field("source")) || (is_package_ && node.is("import_from_statement"));
    part.does = forwards_all                                                            ? Part::Does::Forward
                : std::ranges::any_of(all, is_function) || (calls && part.is_statement) ? Part::Does::Run
                : calls                                                                 ? Part::Does::Compute
                : part.mentions.contains("require")                                     ? Part::Does::Import
                                                                                        : Part::Does::Nothing;
    if (node.is("export_statement") && inner.is_any({"lexical_declaration", "enum_declaration"}) &&
        part.declares.size() == 1)
      part.exported_as = *part.declares.begin();
    if (part.declares.empty()) {
      // A statement bears on whatever it mentions, apart from the functions that it calls.
      part.declares = part.mentions;
      for (const Node name : node.descendants()) {
        if (is_among(name.role(), {"function", "method"})) part.declares.erase(std::string(name.text()));
      }
      part.declares.erase("");
    }
    if (held.empty() && is_method(inner))
      part.function = (owner.empty() ? "" : owner + ".") + std::string(inner.field("name").text());
    if (held.empty()) keep(part, inner);
    for (const ir::Definition& definition : held) {
      part.function = definition.name;
      part.definition = definition;
      part.needs_object = std::ranges::count(methods_, definition.node, &ir::Definition::node) > 0;
      part.declares.insert(definition.operation);
      keep(part, inner);
    }
  }

  void keep(const Part& part, Node node) {
    if (!part.function.empty()) functions_.emplace_back(outline_.parts.size(), node);
    outline_.parts.push_back(part);
  }

  std::vector<ir::Definition> definitions_, methods_;
  bool is_package_;
  std::string directives_;
  Outline outline_;
  std::vector<std::pair<size_t, Node>> functions_;
};

}  // namespace

Outline outline_of(const fs::path& file, Node root) {
  Cutter cutter(root, *ir::front_end_of(file), file.filename() == "__init__.py");
  cutter.cut(root, "");
  return cutter.finished(root.text().find("frozen_string_literal: true") != std::string_view::npos);
}

std::string import_word(const fs::path& file) {
  const std::string name = file.filename(), stem = name.substr(0, name.find('.', 1));
  return is_among(stem, {"index", "__init__"}) && file.has_parent_path() ? file.parent_path().filename().string()
                                                                         : stem;
}

}  // namespace understudy::pr
