// Java's names and types: which class a name means, in this file or another of the source tree, and what it declares.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sources/braces/control.hpp"
#include "sources/braces/location.hpp"
#include "sources/braces/numbers.hpp"

namespace understudy::java {

using namespace braces;

Type char_type();
Type text_type();
// A StringBuilder, and a caught or new exception, are records.
Type buffer_type();
Type exception_type();
bool is_primitive(const Type& type);
bool is_boxed(const Type& type);
bool is_text(const Type& type);
bool is_enum(const Type& type);
// The primitive type of "Integer", "Long" and so on.
std::optional<Type> boxed_by(std::string_view name);
// Of "int", "void" and so on.
std::optional<Type> primitive_named(std::string_view word);
// 0, false or null.
Expr default_value(const Type& type);

bool is_class(Node node);
std::string_view name_of(Node declaration);
Node enclosing_class(Node node);
bool has_modifier(Node declaration, std::string_view word);
bool is_static(Node member);
// Whether it may have members that it does not declare, apart from Object's.
bool inherits(Node owner);
std::vector<Node> members_of(Node owner, std::string_view kind);
std::vector<Node> methods_of(Node owner, std::string_view name);
std::vector<Node> parameters_of(Node method);
// A field's declarator, a record's component or an enum's constant.
Node field_of(Node owner, std::string_view name);
// Those that each object has.
std::vector<Node> instance_fields(Node owner);
// Whether the statement is `this.name = other;`.
bool only_keeps(Node statement);
// "com.acme", or nothing.
std::string package_of(Node root);

class Classes {
 public:
  explicit Classes(Sources& sources) : sources_(sources) {}

  // The class of the program that a name means there, if any. The name may have dots.
  Node find(std::string_view name, Node from) const;
  // The simple name of the JDK's class that a name means there; empty if it is another's.
  std::string_view library_name(std::string_view name, Node from) const;
  // The classes from which the file imports this static member, or all of them.
  std::vector<std::string_view> static_imports(std::string_view member, Node from) const;

  // These throw Unsupported. Every reference type holds null.
  Type type_of(Node type, Node dimensions = {});
  // Of a variable's declarator, a parameter or a method.
  Type declared_type(Node declaration);
  Type instance_type(Node owner);
  // Of a type that came from here.
  Node class_of(const Type& type) const;

 private:
  Node in_tree(std::string_view qualified, Node from) const;
  Node in_file(const fs::path& file) const;
  Type reference_type(Node type);

  Sources& sources_;
  std::map<std::string, Node, std::less<>> known_;
  std::vector<Node> open_;
};

}  // namespace understudy::java
