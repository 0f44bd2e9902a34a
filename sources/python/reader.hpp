// Translates one Python function. docs/proving-python.md says what it covers.
#pragma once

#include <map>

#include "sources/python/operators.hpp"

namespace understudy::python {

// For Python 2 and for Python 3.
const FrontEnd& front_end2();
const FrontEnd& front_end3();

struct Formal {
  std::string name;
  Node annotation, fallback;
  bool by_position = true, by_name = true;
};
// Of a def or a lambda. Throws Unsupported for *args and **kwargs.
std::vector<Formal> formals_of(Node function);

// A call's arguments, as written.
struct Arguments {
  explicit Arguments(Node call);
  // Gives up unless there are this many positional ones, and no other keywords than these.
  void expect(size_t least, size_t most, std::initializer_list<std::string_view> keywords = {}) const;
  Node at(size_t position) const { return position < positional.size() ? positional[position] : Node(); }
  Node keyword(std::string_view name) const;

  Node call;
  std::vector<Node> positional, named;
};

class Reader {
 public:
  explicit Reader(Builder& builder) : b_(builder), sources_(builder.sources()) {}

  void function(Node definition, const std::vector<Var>& arguments);

 private:
  Operators on(Node where) { return {b_, where}; }
  Loops loops(Node where) { return {b_, where}; }

  // statements.cpp
  void declare_locals(Node function, bool named);
  void check_cached(Node definition, const std::vector<Var>& arguments);
  void block(Node node);
  void statement(Node node);
  void branch(Node node, const std::vector<Node>& alternatives, size_t next);
  void loop(Node node);
  void raise(Node node);
  void attempt(Node node);
  void handle(const std::vector<Node>& clauses, const Expr& type, const Expr& message);

  // assignments.cpp
  Expr assignment(Node node);
  void augmented(Node node);
  void assign(Node target, const Expr& value);
  void store(Var variable, Node where, const Expr& key, const Expr& value);
  void set_field(Var variable, std::string_view name, const Expr& value);
  Var variable(Node name);
  void match(Node node);
  Expr matches(Node pattern, const Expr& value);
  Expr matches_all(const std::vector<Node>& patterns, const Expr& value);

  // expressions.cpp
  Expr value(Node node);
  std::vector<Expr> values(const std::vector<Node>& nodes);
  Expr condition(Node node);
  std::optional<Var> local(Node name);
  std::optional<Meaning> outer(Node name);
  Expr named(Node node, const Meaning& meaning);
  Expr fixed_value(Node node);
  Expr string(Node node);
  Expr bitwise(Node node);
  Expr comparison(Node node);
  Expr attribute(Node node);
  Expr slice(const Expr& sequence, Node node);

  // calls.cpp
  Expr call(Node node);
  Expr invoke(Node callee, const std::vector<Expr>& arguments);
  std::vector<Expr> bound(const std::vector<Formal>& formals, Node call, std::vector<Expr> given);
  Expr call_function(Node definition, Node call, std::vector<Expr> given);
  Expr call_inline(Node function, Node call, std::vector<Expr> given);
  Node local_function(Node name);
  Expr construct(const Class& made, Node call);
  Expr call_method(Node node);
  Expr event(Node node, Callee callee);
  Expr print(const std::vector<Node>& nodes, Node separator, Node end);

  // iteration.cpp
  Walk walk(Node node);
  Walk walk_call(const std::string& name, const Arguments& given);
  Walk walk_value(Node where, const Expr& value, std::string_view view = "keys");
  Walk comprehension(Node node);
  std::vector<Expr> range_bounds(const Arguments& given);
  Expr extreme(const std::string& name, const Arguments& given);
  std::optional<Expr> consume(const std::string& name, const Arguments& given);

  // library.cpp
  Expr library(const std::string& name, Node where, const std::vector<Expr>& given);
  Expr math(std::string_view name, Node where, const std::vector<Expr>& given);
  Expr rounded(Node where, const std::vector<Expr>& given);
  Expr is_instance(const Expr& value, Node classes);

  // methods.cpp
  Expr string_method(const Expr& text, std::string_view name, const Arguments& given);
  Expr list_method(const Expr& list, std::string_view name, const Arguments& given);
  Expr dict_method(const Expr& dict, std::string_view name, const Arguments& given);

  // collections.cpp
  Expr collection_method(const Expr& collection, std::string_view name, const Arguments& given);

  Builder& b_;
  Sources& sources_;
  Locals locals_;
  Jumps jumps_;
  std::vector<Node> inlining_;
  Expr handling_;  // the error that a bare `raise` raises again
};

}  // namespace understudy::python
