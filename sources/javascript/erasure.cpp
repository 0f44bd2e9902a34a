// Blanking out TypeScript's types.
#include <fmt/core.h>

#include <algorithm>

#include "sources/javascript/names.hpp"
#include "sources/javascript/runnable.hpp"

namespace understudy::javascript {
namespace {

// adapters/shims/node/typescript.js knows a copy by this.
constexpr std::string_view kMark = "/* erased */";

bool declares_type(Node node) {
  return node.is_any({"interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature"});
}

// Syntax that stands for code, or whose meaning depends on the compiler's options.
bool needs_compiler(Node node) {
  if (node.is("await")) {
    while (node && !is_function(node)) node = node.parent();
    return !node;
  }
  const bool is_of_parameter = node.parent().is_any({"required_parameter", "optional_parameter"});
  return node.is_any({"enum_declaration", "internal_module", "module", "abstract_class_declaration", "decorator",
                      "public_field_definition", "method_signature", "index_signature", "type_assertion",
                      "instantiation_expression", "import", "import_alias", "meta_property", "using", "readonly",
                      "hash_bang_line", "override_modifier"}) ||
         (is_of_parameter && node.is_any({"accessibility_modifier", "this"}));
}

class Eraser {
 public:
  explicit Eraser(Node root) : text_(root.text().data() - root.begin(), root.end()) {}

  // These are false if the compiler is needed.
  bool erase(Node node) {
    if (needs_compiler(node)) return false;
    if (node.is_any({"import_statement", "export_statement"})) return erase_link(node);
    if (declares_type(node)) return erase_statement(node);
    if (node.is_any({"as_expression", "satisfies_expression"})) {
      blank(node.child(0).end(), node.end());
      // Without the type, what follows might bind to the operand.
      const size_t next = text_.find_first_not_of(" \t\r\n", node.end());
      const bool binds = next != std::string::npos && std::string_view("([`").find(text_[next]) != std::string::npos;
      return !binds && !node.parent().is("binary_expression") && erase(node.child(0));
    }
    const bool is_sign = node.is_any({"?", "!"}) && node.parent().is_any({"optional_parameter", "non_null_expression",
                                                                          "variable_declarator", "method_definition"});
    if (is_sign || node.kind().ends_with("_annotation") ||
        node.is_any({"type_parameters", "type_arguments", "implements_clause", "accessibility_modifier"})) {
      blank(node.begin(), node.end());
      // No line may end before `=>`, or after `return`.
      return !node.parent().is("arrow_function") ||
             (node.line() == node.last_line() &&
              (node.is("type_parameters") || node.line() == node.parent().field("parameters").last_line()));
    }
    return std::ranges::all_of(node.tokens(), [&](Node each) { return erase(each); });
  }

  std::string text() const {
    const char* opening = "'use strict'; Object.defineProperty(exports, '__esModule', { value: true }); ";
    return fmt::format("{}{}{}\n;{}", kMark, is_module_ ? opening : "", text_, exports_);
  }

 private:
  void blank(size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) text_[at] = text_[at] == '\n' ? '\n' : ' ';
  }

  bool erase_statement(Node node) {
    blank(node.begin(), node.end());
    text_[node.begin()] = ';';
    return true;
  }

  bool erase_link(Node node) {
    is_module_ = true;
    const Node declaration = node.field("declaration");
    if (node.has_token("type") || declares_type(declaration)) return erase_statement(node);
    std::vector<Node> names;
    if (declaration.is_any({"function_declaration", "class_declaration"})) names = {declaration.field("name")};
    for (const Node each : declaration.has_token("const") ? declaration.children() : std::vector<Node>())
      std::ranges::copy(bound_names(each.field("name")), std::back_inserter(names));
    for (const Node each : names)
      exports_ += fmt::format("exports.{} = {};", node.has_token("default") ? "default" : each.text(), each.text());
    if (names.empty() || node.child(0) != declaration) return false;
    blank(node.begin(), declaration.begin());
    text_[node.begin()] = ';';
    return erase(declaration);
  }

  std::string text_, exports_;
  bool is_module_ = false;
};

}  // namespace

std::optional<std::string> without_types(Node root) {
  Eraser eraser(root);
  return !root.has_error() && eraser.erase(root) ? std::optional(eraser.text()) : std::nullopt;
}

}  // namespace understudy::javascript
