// Translates the body of one JavaScript or TypeScript function. docs/proving.md lists the fragment.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sources/javascript/library.hpp"
#include "sources/javascript/names.hpp"

namespace understudy::javascript {

class Reader {
 public:
  explicit Reader(ir::Builder& builder) : b_(builder) {}

  void function(Node node, const std::vector<ir::Var>& arguments);

 private:
  using Expr = ir::Expr;
  using Var = ir::Var;
  using Give = std::function<void(const Expr&)>;

  // A statement that `break` or `continue` can name.
  struct Target {
    Node node;
    ir::Exits exits;
  };
  // A function within this one, and what its identifiers meant where it was written.
  struct Closure {
    Node node;
    std::map<std::string_view, std::optional<Var>> names;
  };
  // What an assignment writes to, with its operands computed.
  struct Reference {
    ir::Yield get;
    Give set;
  };

  // statements.cpp
  void body(Node function, const std::vector<Var>& arguments, const Give& give);
  void declare_within(const std::vector<Node>& statements);
  void declare_hoisted(Node node, Node function);
  void block(Node node);
  void statement(Node node);
  void perform(Node node);
  void declaration(Node node);
  bool is_havoc(Node statement);
  Expr any_value(Node annotation, Node like);
  void loop(Node node);
  void for_of(Node node);
  void pass(Node node, ir::Exits exits, const ir::Body& run);
  void switch_statement(Node node);
  void jump(Node node);
  void throw_statement(Node node);
  void try_statement(Node node);

  // expressions.cpp
  Expr value(Node node);
  Expr condition(Node node);
  Expr literal(Node node);
  Expr name(Node node);
  Expr outer_value(Node node, const Outer& outer);
  Expr member(Node node);
  Expr link(Node node);
  void skip_if_nullish(Node link, const Expr& object);
  Expr subscript(Node node, const Expr& whole);
  Expr array(Node node);
  Expr object(Node node);
  std::optional<Outer> outer_of(Node node);

  // assignments.cpp
  Var local(Node node);
  Reference reference(Node node);
  Expr assignment(Node node);
  Expr update(Node node);
  void destructure(Node pattern, const Expr& given, bool declares);
  void destructure_object(Node pattern, const Expr& given, bool declares);
  Expr or_default(const Expr& given, Node fallback);

  // changes.cpp
  Reference changeable(Node node);
  bool is_alias(Node declarator);
  Expr sorted(Node call, const Expr& list);
  Expr changing_method(Node node);
  Expr deletion(Node node);

  // calls.cpp
  Arguments arguments(Node call, size_t first = 0);
  Expr call(Node node);
  Expr method(Node node);
  Expr own_method(Node node);
  Expr for_each_entry(Node node, const Expr& collection);
  Expr mapped_array(Node node);
  Expr filled_array(Node node);
  Expr extreme(Node node);
  Expr constructed(Node node);
  Expr event(Node node, ir::Callee callee, Node result_type = {});
  Callback callback(Node node);
  Closure closure(Node node);
  Expr run(const Closure& closure, const Arguments& given);

  ir::Builder& b_;
  Node entry_;
  Var arguments_ = 0;  // how many it was given
  Give give_;
  Give skip_;  // ends the optional chain that is being read
  std::vector<Target> targets_;
  std::set<Var> constants_;
  std::map<Var, Closure> closures_;
  std::map<Var, std::pair<Expr, Expr>> caught_;  // a catch clause's variable: the error's type and message
  std::vector<Node> running_;
};

const ir::FrontEnd& front_end();

}  // namespace understudy::javascript
