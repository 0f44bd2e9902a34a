// Translates one Java method or constructor. The compiler has accepted the code, so its types are not checked again.
#pragma once

#include <set>

#include "sources/ir/setting.hpp"
#include "sources/java/classes.hpp"

namespace understudy::java {

// How the shim and the user name a method.
Definition definition_of(Node method);

class Translator final : Control {
 public:
  Translator(Builder& builder, Node method) : Control(builder), classes_(builder.sources()), method_(method) {}
  // One more argument than there are parameters is `this`. Without it, an instance method runs on a new object, whose
  // fields are constants.
  void translate(const std::vector<Var>& arguments);

 private:
  using Arguments = std::vector<Expr>;
  using Give = std::function<void(const Expr&)>;
  using Send = std::function<void(Node result)>;

  // The positions of a stream's first items, which are the items themselves if there is no list or string.
  struct Stream {
    Type item;
    Expr from, to, items;
  };

  // statements.cpp
  Expr condition(Node expression) override;
  void effect(Node expression) override;
  void own_statement(Node node) override;
  void declare(Node declarator);
  void for_each(Node node);
  Yield matcher(const Expr& subject, const std::vector<Node>& labels);
  void switch_on(Node node);
  Expr switch_value(Node node);

  // exceptions.cpp
  Expr new_exception(Node node);
  std::vector<std::string_view> ancestry(std::string_view name, Node from);
  void throw_it(const Expr& exception);
  void try_it(Node node);
  void catch_it(Node node, const Expr& type, const Expr& message, Label end);

  // expressions.cpp
  Expr value(Node node);
  Expr value_as(Node node, const Type& type);
  Expr left_operand(const Expr& left, std::string_view op, Node right);
  Expr operation(std::string_view op, const Expr& left, Node right);
  Expr assignment(Node node);
  Location own_variable(Node node);
  Expr ternary(Node node);
  Expr unified(const Expr& value, const Type& type);
  Expr item(const Expr& array, const Expr& position);
  Expr new_array(Node node);

  // members.cpp
  bool names_value(Node node);
  Node field_named(Node name);
  Expr named(Node name);
  Expr field_value(Node node);
  Expr field_in(const Expr& object, Node declarator);
  Expr constant_field(Node declarator);
  Expr enum_field(const Expr& object, Node declarator);
  void start_object();
  void finish_object();
  Expr new_object(Node node);

  // calls.cpp
  Expr invocation(Node node);
  Expr unqualified_call(Node node);
  Arguments arguments_of(Node node, bool unbox);
  Node overload(Node node, const std::vector<Node>& candidates, const Arguments& arguments);
  Expr own_call(Node node, const std::vector<Node>& candidates, const Expr& object);
  Expr call_with(Node method, Arguments arguments, const Expr& object);
  Expr library_call(Node node, std::string_view owner);
  Expr object_call(Node node);
  Expr print(Node node);

  // collections.cpp
  Expr list_method(Node node, const Expr& list, const Arguments& arguments);
  std::optional<Var> buffer_in(Node node);
  Expr applied(Node function, const Arguments& arguments, const std::optional<Type>& result);
  // Nothing if it ends no stream that is translated.
  Expr stream_result(Node node);
  std::optional<Stream> stream_from(Node source);
  Expr through(Node stage, const Expr& item, Label next);
  Expr accumulated(Node end, const Expr& so_far, const Expr& item);

  Classes classes_;
  Node method_;
  std::optional<Var> self_;
  // Where `return` and `yield` send their values.
  Send return_, yield_;
  Node giving_;               // the `switch` that `yield_` belongs to
  std::set<size_t> yielded_;  // where the results that it has been sent begin
  // Local lists that are known to be an ArrayList.
  std::set<Var> growing_;
  // The fields whose initialisers are being translated.
  std::vector<Node> initialising_;
};

}  // namespace understudy::java
