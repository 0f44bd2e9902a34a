#include "sources/c/sequencing.hpp"
#include "sources/c/arithmetic.hpp"

#include <algorithm>
#include <set>

#include "sources/braces/control.hpp"

namespace understudy::c_source {
namespace {

// The names of variables, and these two.
using Names = std::set<std::string_view>;
constexpr std::string_view kMemory = "*", kOutput = "\"";

struct Accesses {
  Names read, written;
  Names pending;  // written, and perhaps only after the value is known

  void add(const Accesses& other) {
    read.insert(other.read.begin(), other.read.end());
    written.insert(other.written.begin(), other.written.end());
    pending.insert(other.pending.begin(), other.pending.end());
  }

  bool disturbs(const Accesses& other) const {
    return std::ranges::any_of(written,
                               [&](auto name) { return other.read.contains(name) || other.written.contains(name); });
  }
};

bool is_indirect(Node node) {
  return node.is("subscript_expression") || (node.is("pointer_expression") && node.has_token("*")) ||
         (node.is("field_expression") && node.has_token("->"));
}

class Analysis {
 public:
  Analysis(const Unit& unit, Node function) : unit_(unit) {
    for (const Node node : function.descendants()) {
      if (node.is("pointer_expression") && node.has_token("&")) exposed_.insert(variable_in(node.field("argument")));
    }
  }

  Accesses of(Node node) const {
    if (node.is_any({"compound_statement", "sizeof_expression"})) return {};
    if (node.is_any({"assignment_expression", "update_expression"})) return of_assignment(node);
    if (node.is("pointer_expression") && node.has_token("&")) return of_finding(node.field("argument"));
    const bool ordered = node.is_any({"comma_expression", "conditional_expression"}) ||
                         is_among(node.field("operator").text(), {"&&", "||"});
    Accesses all;
    for (const Node operand : node.children()) combine(all, of(operand), ordered ? Node() : node);
    if (node.is("identifier") || is_indirect(node)) all.read.insert(object_in(node));
    if (node.is("call_expression")) {
      all.pending.clear();
      Names seen;
      add_call(all, unbracketed(node.field("function")).text(), seen);
    }
    return all;
  }

 private:
  static std::string_view variable_in(Node node) {
    node = unbracketed(node);
    if (is_indirect(node)) return kMemory;
    return node.is_any({"field_expression", "unary_expression"}) ? variable_in(node.field("argument")) : node.text();
  }

  std::string_view object_in(Node node) const {
    const std::string_view name = variable_in(node);
    return exposed_.contains(name) ? kMemory : name;
  }

  static void combine(Accesses& all, const Accesses& next, Node unordered) {
    if (unordered && (all.disturbs(next) || next.disturbs(all))) refuse(unordered);
    all.add(next);
  }

  [[noreturn]] static void refuse(Node node) {
    unsupported(node, "an expression whose result may depend on the order of its operands");
  }

  // What it takes to find an object, without reading it.
  Accesses of_finding(Node target) const {
    const Node node = unbracketed(target);
    if (node.is("identifier")) return {};
    if (node.is("field_expression") && !is_indirect(node)) return of_finding(node.field("argument"));
    Accesses all;
    for (const Node operand : node.children()) combine(all, of(operand), node);
    return all;
  }

  Accesses of_assignment(Node node) const {
    const Node target = node.child(0);
    Accesses all = node.has_token("=") ? of_finding(target) : of(target);
    if (node.field("right")) combine(all, of(node.field("right")), node);
    const std::string_view object = object_in(target);
    if (all.pending.contains(object)) refuse(node);
    all.written.insert(object);
    all.pending.insert(object);
    return all;
  }

  // A function reaches its caller's objects only through pointers, as changing a global is not translated.
  void add_call(Accesses& all, std::string_view name, Names& seen) const {
    if (prints(name)) all.written.insert(kOutput);
    if (name == "frexp") all.written.insert(kMemory);
    if (name.starts_with("str")) all.read.insert(kMemory);
    const Declaration callee = unit_.function(name);
    if (!callee.name && unit_.is_declared(name) && !is_numeric_function(name)) all.written.insert(kOutput);
    if (!callee.name || !seen.insert(name).second) return;
    const auto may_point = [&](const Declaration& each) { return unit_.type_of(each).is(Declared::Form::Pointer); };
    const bool has_pointers = std::ranges::any_of(unit_.parameters(callee), may_point);
    if (has_pointers) all.read.insert(kMemory);
    for (const Node node : callee.owner.field("body").descendants()) {
      if (has_pointers && is_assigned(node) && variable_in(node) == kMemory) all.written.insert(kMemory);
      if (node.is("call_expression")) add_call(all, unbracketed(node.field("function")).text(), seen);
    }
  }

  const Unit& unit_;
  Names exposed_;
};

}  // namespace

bool prints(std::string_view function) { return is_among(function, {"printf", "puts", "putchar", "fprintf", "fputs"}); }

bool takes_address(Node function, std::string_view name) {
  return std::ranges::any_of(function.descendants(), [&](Node node) {
    return node.is("pointer_expression") && node.has_token("&") && unbracketed(node.field("argument")).text() == name;
  });
}

void require_sequenced(const Unit& unit, Node function, Node expression) { Analysis(unit, function).of(expression); }

}  // namespace understudy::c_source
