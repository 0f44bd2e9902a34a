// Translates one Ruby method. docs/proving-ruby.md says what it covers.
#pragma once

#include "sources/ruby/operators.hpp"

namespace understudy::ruby {

const FrontEnd& front_end();

// A call as it is written; or, without a node, one that `&:name` stands for.
struct Call {
  Node node;
  std::string name;
  std::vector<Node> arguments;
  Node block;    // a block, or the symbol after `&`
  Visit breaks;  // what `break` in the block does

  explicit Call(Node call);
  Call(Node where, std::string name) : node(where), name(std::move(name)) {}
  // Gives up unless it has this many arguments, and a block just if one is wanted.
  void expect(size_t least, size_t most, bool with_block = false) const;
};

// The statements of a body, without its rescue, else and ensure clauses.
std::vector<Node> statements_of(Node body);
// Throws Unsupported for a splat, a block parameter or the like.
std::vector<Node> formals_of(Node method);
std::string_view formal_name(Node formal);

class Reader {
 public:
  explicit Reader(Builder& builder) : b_(builder), sources_(builder.sources()) {}

  void method(Node definition, std::vector<Var> arguments);

 private:
  Loops loops(Node where) { return {b_, where}; }

  // statements.cpp
  Expr sequence(Node body);
  Expr body(Node node);
  Expr rescued(const Yield& tried, const std::vector<Node>& clauses, Node otherwise);
  Expr conditional(Node node);
  Expr selection(Node node);
  Expr matches(Node pattern, const Expr& subject);
  Expr repetition(Node node);
  Expr jump(Node node);
  Expr raise(const Call& call);

  // variables.cpp
  void declare_locals(Node scope);
  std::optional<Var> local_around(Node inner, Node name);
  std::optional<Var> local(Node name);
  Var variable(Node name);
  Expr object(Node where);
  void assign(Node target, const Expr& value);
  void spread(const std::vector<Node>& targets, const Expr& value);
  void store(Node target, const Expr& key, const Expr& value);
  Expr assignment(Node node);
  Expr operator_assignment(Node node);
  Expr append(Node node);

  // expressions.cpp
  Expr value(Node node);
  std::vector<Expr> values(const std::vector<Node>& nodes);
  Expr condition(Node node);
  Expr string(Node node);
  Expr named(Node node);
  Expr hash(Node node);
  Expr unary(Node node);
  Expr logical(std::string_view symbol, const Expr& left, const Yield& right);
  std::optional<Expr> is_instance(const Expr& value, Node name);

  // calls.cpp
  Expr call(Node node);
  Expr dispatch(const Call& call);
  Expr call_function(const Declared& function, const Call& call);
  std::optional<Expr> call_own(const Call& call);
  Expr call_kernel(const Call& call);
  std::optional<Expr> call_constant(Node receiver, const Call& call);
  Expr event(const std::string& target, const Call& call);
  Expr yield(const Call& call, const std::vector<Expr>& given);
  Expr send(const Expr& receiver, const Call& call);

  // enumerable.cpp
  Walk items_of(Node where, const Expr& collection);
  // What the method yields, if it is `each`, `times` or the like.
  Walk yielded(const Expr& receiver, const Call& call);
  // Of a call without a block; empty if it is no enumerator.
  Walk enumerator(Node node);
  std::optional<Expr> enumerate(const Walk& items, const Call& call);
  std::optional<Expr> search(const Walk& items, const Call& call);
  Expr inject(const Walk& items, const Call& call);

  // collections.cpp
  Expr element(const Expr& receiver, const std::vector<Expr>& given);
  Expr string_method(const Expr& text, const Call& call);
  Expr array_method(const Expr& array, const Call& call);
  Expr change_array(const Expr& array, const Call& call);
  Expr hash_method(const Expr& hash, const Call& call);

  Builder& b_;
  Sources& sources_;
  std::optional<Var> self_;
  Locals locals_;
  std::map<Var, size_t> declared_at_;
  Jumps jumps_;
  Expr handling_;  // the error that a bare `raise` raises again
};

}  // namespace understudy::ruby
