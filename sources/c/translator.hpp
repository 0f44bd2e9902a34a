// Translates one C function. Structs and arrays are values, and a pointer is a position in an array that is known when
// translating, or in a string, which never changes.
#pragma once

#include <map>
#include <set>

#include "sources/braces/control.hpp"
#include "sources/braces/location.hpp"
#include "sources/c/unit.hpp"

namespace understudy::c_source {

struct Pointer {
  Location array;   // holds a list or a string, or null
  Type item;        // what it points to
  Expr offset;      // nothing for the start
  Var origin = -1;  // for a string, the parameter that it came from, if it did
};

struct Operand {
  Expr value;  // nothing for a pointer
  Pointer pointer;
};

class Translator final : Control {
 public:
  Translator(Builder& builder, Node function);
  // After the arguments may come an offset for each pointer among them.
  void translate(const std::vector<Var>& arguments);

 private:
  // statements.cpp
  Expr condition(Node expression) override;
  void effect(Node expression) override;
  void own_statement(Node node) override;
  void block(Node node) override;
  void discard(Node node);
  void switch_on(Node node);
  void return_from(Node node);
  void fall_off_end();

  // objects.cpp
  void declare(const Declaration& declaration);
  void declare_object(const Declaration& declaration, const Declared& type, const Yield& value);
  Expr initial(const Declared& type, Node initialiser);
  Expr aggregate(const Declared& type, Node list);
  std::optional<Var> local(Node name) const;
  Location variable(Node name);
  Location location(Node node);
  Operand object_at(const Location& location);
  Expr initialised(const Expr& value);

  // pointers.cpp
  Var declare_pointer(const Declaration& declaration, const Declared& type);
  void receive_pointer(const Declaration& parameter, const Declared& type, Var argument, std::optional<Var> offset);
  void point(Var variable, const Operand& target, bool is_initialiser);
  Pointer pointer_in(Var variable);
  Pointer pointer(Node node);
  Pointer viewed_as(Pointer pointer, const Declared& type);
  Pointer text_pointer(const Expr& text);
  bool is_text(const Pointer& pointer);
  Expr extent(const Pointer& pointer);
  Pointer moved(Pointer pointer, const Expr& distance);
  Pointer target(Node node);
  void require_item(const Pointer& pointer);
  Location item_at(const Pointer& pointer);
  Operand pointed_to(const Pointer& pointer);
  Operand address_of(Node node);
  Operand pointer_operation(std::string_view op, const Operand& left, const Operand& right);
  Expr rest_of(const Pointer& text);

  // expressions.cpp
  Operand operand(Node node);
  Operand operand_of(const Expr& value);
  Expr value(Node node);
  Expr value_of(const Operand& operand);
  Expr test(Node node);
  Operand named(Node name);
  Operand operation(std::string_view op, const Operand& left, const Operand& right);
  Operand assignment(Node node);
  Operand conditional(Node node);
  Operand cast(Node node);

  // calls.cpp
  Operand call(Node node);
  Expr own_call(Node node, const Declaration& callee);
  Expr unknown_call(Node node, const Declaration& callee);
  Expr string_function(Node node, std::string_view name);
  void print(Node node, std::string_view name);

  const Unit& unit_;
  const Declaration function_;
  // A pointer's variable holds its offset, unless it is a parameter that never moves.
  std::map<Var, Pointer> pointers_;
  // Variables whose address is taken are lists of one item.
  std::set<Var> boxed_;
  std::set<Var> uninitialised_;
  std::map<std::string_view, Label> labels_ahead_;
  int jumps_ = 0;
  // Where a pointer went from one string to another, and where two were taken to be in the same one.
  bool changes_strings_ = false, relates_strings_ = false;
};

// Without what stands for memory that was never set.
Type settled(Type type);
// The bytes of a literal that is not wide.
std::optional<std::string> plain_text_of(Node literal);
Definition definition_of(const Declaration& function);

}  // namespace understudy::c_source
