#include "sources/java/unknown_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bundles/text.hpp"

namespace understudy::java {
namespace {

std::string_view simple(std::string_view name) { return name.substr(name.rfind('.') + 1); }

// Those with static methods.
bool is_of_java_lang(std::string_view name) {
  return is_among(
      name, {"Boolean",    "Byte",           "CharSequence",  "Character", "Class",       "ClassLoader", "Compiler",
             "Double",     "Enum",           "Float",         "Integer",   "Long",        "Math",        "ModuleLayer",
             "Package",    "ProcessBuilder", "ProcessHandle", "Runtime",   "ScopedValue", "Short",       "StackWalker",
             "StrictMath", "String",         "System",        "Thread",    "ThreadLocal", "IO"});
}

// The full name, if the simple one means a class that is not there.
std::string if_missing(const Classes& classes, std::string_view name, Node from) {
  if (name.empty() || !std::isupper(name[0]) || classes.find(name, from)) return "";
  bool may_be_elsewhere = is_of_java_lang(name) || inherits(enclosing_class(from));
  for (const Node import : members_of(root_of(from), "import_declaration")) {
    const std::string_view full = import.child(0).text();
    may_be_elsewhere |= import.has_token("asterisk");
    if (simple(full) != name) continue;
    const bool is_of_jdk = is_among(full.substr(0, full.find('.')), {"java", "javax", "jdk", "sun"});
    return is_of_jdk || import.has_token("static") ? "" : std::string(full);
  }
  const std::string package = package_of(root_of(from));
  return may_be_elsewhere ? "" : package + (package.empty() ? "" : ".") + std::string(name);
}

// "void" if it is not used.
std::string_view wanted_of(Node call) {
  const Node whole = with_brackets(call), user = whole.parent();
  if (user.is("expression_statement") && !user.parent().is("switch_rule")) return "void";
  if (user.is("variable_declarator") && !user.field("dimensions")) return user.parent().field("type").text();
  const bool is_tested = whole.role() == "condition" && !user.is("switch_expression");
  if (is_tested || is_among(user.field("operator").text(), {"!", "&&", "||"})) return "boolean";
  Node owner = user;
  while (owner && !owner.is_any({"method_declaration", "lambda_expression"})) owner = owner.parent();
  return user.is("return_statement") ? owner.field("type").text() : "";
}

size_t arity(Node call) { return call.field("arguments").children().size(); }

}  // namespace

bool is_unknown(Node method, Node caller) {
  if (has_modifier(method, "native")) return true;
  if (root_of(method) == root_of(caller)) return false;
  return std::ranges::any_of(method.descendants(), [](Node name) {
    return name.is_any({"identifier", "type_identifier"}) &&
           is_among(name.text(), {"URL", "Socket", "HttpClient", "HttpRequest", "HttpURLConnection", "DriverManager",
                                  "PreparedStatement", "Files", "FileWriter", "FileOutputStream", "ProcessBuilder"});
  });
}

std::string missing_class(const Classes& classes, Node call) {
  const Node object = call.field("object");
  if (!call.is("method_invocation") || !object.is("identifier")) return "";
  std::vector<Node> named = root_of(call).descendants();
  std::erase_if(named, [&](Node each) {
    return each.role() != "name" || each.text() != object.text() || each.parent().is("scoped_identifier");
  });
  if (named.empty()) return if_missing(classes, object.text(), call);
  // A class's one logger stands for the class of loggers.
  const Node declarator = named[0].parent(), type = declarator.parent().field("type");
  const bool is_logger = named.size() == 1 && declarator.parent().is("field_declaration") &&
                         is_among(type.text(), {"Logger", "Log"}) && has_modifier(declarator, "final");
  return is_logger ? if_missing(classes, type.text(), call) : "";
}

std::string_view missing_result(const Classes& classes, Node call) {
  std::set<std::string_view> wanted;
  for (const Node other : root_of(call).descendants()) {
    if (other.is("method_invocation") && name_of(other) == name_of(call) && arity(other) == arity(call) &&
        missing_class(classes, other) == missing_class(classes, call))
      wanted.insert(wanted_of(other));
  }
  if (wanted.size() > 1) wanted.erase("void");
  if (wanted.size() > 1) wanted.erase("");
  return wanted.size() == 1 ? *wanted.begin() : "";
}

std::map<std::string, std::string> stand_ins(Sources& sources, Node root) {
  const Classes classes(sources);
  std::map<std::string, std::set<std::string>> methods;
  for (const Node call : root.descendants()) {
    const std::string owner = missing_class(classes, call);
    if (owner.empty()) continue;
    std::string result(missing_result(classes, call));
    const std::string made = is_among(result, {"Logger", "Log"}) ? if_missing(classes, result, call) : "";
    if (!made.empty()) methods[result = made];
    if (made.empty() && result != "String" && !primitive_named(result)) result = "int";
    const char* value = result == "void" ? "" : result == "boolean" ? "false" : primitive_named(result) ? "0" : "null";
    std::vector<std::string> parameters;
    while (parameters.size() < arity(call)) parameters.push_back(fmt::format("Object a{}", parameters.size()));
    methods[owner].insert(fmt::format("  public static {} {}({}) {{ return {}; }}\n", result, name_of(call),
                                      joined(parameters, ", "), value));
  }
  std::map<std::string, std::string> files;
  for (const auto& [owner, own] : methods) {
    std::string& text = files[joined(split(owner, '.'), "/") + ".java"];
    if (const size_t dot = owner.rfind('.'); dot != std::string::npos) text = "package " + owner.substr(0, dot) + ";\n";
    text += fmt::format("public class {} {{\n{}}}\n", simple(owner), joined({own.begin(), own.end()}, ""));
  }
  return files;
}

}  // namespace understudy::java
