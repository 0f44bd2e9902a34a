// What a front end builds one function with. Each call adds statements where the last left off, so a front end that
// translates operands in the language's order gets that order. An Expr keeps its value whatever is assigned later.
//
// If a Body or Yield throws Unsupported, that becomes a statement there. A proof must then show that no input reaches
// it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sources/ir/front_end.hpp"

namespace understudy::ir {

class Inference;
struct Specialised;

using Body = std::function<void()>;
using Yield = std::function<Expr()>;

class Builder {
 public:
  Builder(Inference& inference, Specialised& specialised);
  void build(const Definition& definition, const std::vector<Type>& arguments);

  Sources& sources();
  // Whether this is the function that was asked for, and not one that it calls.
  bool is_outermost() const;
  // A sentence for the report.
  void assume(const std::string& assumption);
  // Gives up on the whole function, for what changes its meaning even if it is never reached.
  void refuse(Node node, std::string what);

  // Names that are declared in `body` end with it.
  void scoped(const Body& body);
  // A new variable, not yet set. Without `type`, it has that of all that is ever assigned to it.
  Var declare(std::string_view name, Node where, const std::optional<Type>& type = {});
  // Likewise, but the source cannot name it.
  Var hidden(std::string_view name, Node where, const std::optional<Type>& type = {});
  void bind(std::string_view name, Var variable);
  void unbind(std::string_view name) { scope_.erase(std::string(name)); }
  std::optional<Var> find(std::string_view name) const;
  const Type& type_of(Var variable) const;

  // Reading a variable that is not set is unsupported.
  Expr read(Var variable);
  Expr is_set(Var variable);
  void assign(Var variable, const Expr& value);
  // How many have been translated so far.
  int assignments_to(Var variable) const { return slots_[variable].assigned; }
  // Changes the variable's own list or record in place, to `value`; never one that lies within it. The function is
  // refused if another name may see that object.
  void change(Var variable, const Expr& value);

  // Wraps the translation of each source statement, for its place and its comments.
  void statement(Node node, const Body& body);
  // Keeps the comments before a token that starts no statement, such as a closing brace.
  void note(Node node);

  void when(const Expr& condition, const Body& then, const Body& otherwise = {});
  // Computes only the one that is chosen.
  Expr choose(const Expr& condition, const Yield& then, const Yield& otherwise);
  // Calls `with` for each shape that the value may have, narrowed to it.
  Expr split(const Expr& value, const std::function<Expr(const Expr&)>& with);
  Expr split(const Expr& a, const Expr& b, const std::function<Expr(const Expr&, const Expr&)>& with);

  void labelled(const std::function<void(Label end)>& body);
  void loop(const std::function<void(Label end)>& body);
  void leave(Label label);
  // False if the block so far always leaves, so that an implicit result after it need not widen a type.
  bool is_reached() const;
  void return_value(const Expr& value);
  // A lambda or block, in line. Each path through `body` calls `give`, which ends it with that value.
  Expr inlined(const std::function<void(const std::function<void(const Expr&)>& give)>& body);

  void raise(const Expr& type, const Expr& message);
  void raise_if(const Expr& condition, std::string_view type, std::string_view message);
  // Catches every error. `handler` raises again those that it does not want.
  void attempt(const Body& body, const std::function<void(const Expr& type, const Expr& message)>& handler);
  void undefined_if(const Expr& condition, std::string why);
  // What the language allows, but a contract does not: "an index is out of range".
  void hazard_if(const Expr& condition, std::string what);
  void unsupported_if(const Expr& condition, std::string what);

  // The callee is translated for these types of arguments.
  Expr call(const Definition& definition, const std::vector<Expr>& arguments);
  // `result` is the declared type, or opaque_type(), or a null type if the result is not used.
  Expr event(Callee callee, const std::vector<Expr>& arguments, const Type& result);
  // How many have been translated so far, with those of the functions that were called.
  int events() const { return events_; }
  // The value of a constant outside the function. `value` sees no local name, and may cause no event.
  Expr outer_constant(Node definition, const Yield& value);

  // A string of the language.
  Expr text(std::string_view content) const;

 private:
  struct Slot {
    std::string key;  // under which its type is inferred; empty if that is fixed
    std::shared_ptr<Storage> storage;
    Node changed_at;
    int assigned = 0;
    bool returned = false;
  };

  Statement& add(Statement::Kind kind, std::vector<Expr> values = {});
  Block nested(const Body& body);
  void guarded(const Body& body);
  void add_unsupported(const Unsupported& problem);
  Var add_variable(std::string name, Type type, std::string key = "");
  Expr value_of(Var variable, std::vector<Identity> identities = {}) const;
  void widen(Var variable, const Type& type);
  void note_change(Var variable);
  void check_changes();

  Inference& inference_;
  Specialised& specialised_;
  Function& function_;
  const FrontEnd* front_end_ = nullptr;
  Block* block_;
  Node node_;
  Scope scope_;
  std::vector<Slot> slots_;
  std::vector<Node> open_constants_;
  std::optional<Unsupported> refusal_;
  Label labels_ = 0;
  int events_ = 0;
};

}  // namespace understudy::ir
