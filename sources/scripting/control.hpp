// Local names, jumps and error classes, as Python and Ruby both have them.
#pragma once

#include <map>

#include "sources/ir/setting.hpp"
#include "sources/scripting/walks.hpp"

namespace understudy::scripting {

// The variables of each function, block or comprehension that has been entered.
class Locals {
 public:
  void add(Node scope, std::string_view name, Var variable) { all_.push_back({scope, std::string(name), variable}); }
  std::optional<Var> in(Node scope, std::string_view name) const;

 private:
  struct Local {
    Node scope;
    std::string name;
    Var variable;
  };
  std::vector<Local> all_;
};

// What each statement that jumps builds; empty where it is not allowed.
struct Jumps {
  Visit returns, breaks, continues;
};

// Builds `body` so that `cleanup` follows it however it ends. `jumps` is the one that `body` uses.
Expr with_cleanup(Builder& builder, Node where, Jumps& jumps, const Yield& body, const Body& cleanup);

// `left and right`, or else `left or right`, where only its truth counts.
Expr short_circuit(Builder& builder, bool needs_both, const Expr& left, const Yield& right);
// The value of each node, in order.
std::vector<Expr> values_of(const std::vector<Node>& nodes, const std::function<Expr(Node)>& value);
// The pieces of a string literal, with what `filled` makes of each interpolation between them.
Expr interpolated(Builder& builder, Node literal, const std::vector<std::string>& pieces,
                  const std::function<Expr(Node)>& filled);

// The parent of each class of error.
using Ancestry = std::map<std::string, std::string, std::less<>>;
// Whether the error named by `type` is of the class `wanted`.
Expr is_error_of(Builder& builder, const Expr& type, std::string_view wanted, const Ancestry& ancestry);

Node root_of(Node node);
std::string file_text(Node node);
// The nearest node around it of one of these kinds.
Node enclosing(Node node, std::initializer_list<std::string_view> kinds);
// Its tokens that fill this field.
std::vector<Node> fields_of(Node node, std::string_view role);

// The report's words for what a proof takes of module-level names.
constexpr const char* kConstantsHold = "Code that was not read does not change a constant or redefine a function.";

}  // namespace understudy::scripting
