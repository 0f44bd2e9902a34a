// The declarations of one preprocessed C file: what a name means at some point, and the types and constants that are
// fixed when it is compiled. What is not known exactly throws Unsupported.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sources/braces/numbers.hpp"

namespace understudy::c_source {

using namespace braces;

// Stands in the text for a `#pragma`, any of which might change what the code means.
constexpr std::string_view kPragma = "_Pragma(\"\");";

struct Declared {
  enum class Form : uint8_t { Void, Scalar, Struct, Array, Pointer };

  Form form = Form::Void;
  Type scalar;
  std::vector<Declared> parts;  // the fields, the item, or what it points to
  std::vector<std::string> fields;
  int64_t count = -1;  // of an array, if known

  bool is(Form wanted) const { return form == wanted; }
  bool is_text() const;
  // The type of its values. Of pointers, only those to `char` are values.
  Type type() const;
};

struct Declaration {
  Node name;
  Node declarator;  // the whole of it, with any initialiser
  Node owner;       // the declaration, typedef, parameter, function or enumerator

  Node initialiser() const { return declarator.field("value"); }
  // The part that lists the parameters, if it declares a function.
  Node signature() const;
  bool says(std::string_view keyword) const;
};

Declaration declaration_in(Node declarator);
Type char_type();
Expr number_literal(Node literal);

class Unit {
 public:
  explicit Unit(Node root);

  // The one that a use of a name refers to; it has no `name` if the file has none.
  Declaration find(Node use) const;
  bool is_type(Node use) const;
  bool is_declared(std::string_view name) const { return names_.contains(name); }
  // The function of that name, with its body, if the file has it.
  Declaration function(std::string_view name) const;
  std::vector<Declaration> parameters(const Declaration& function) const;
  // Of a variable outside functions, the declaration that has its initialiser, if one has.
  Declaration defining(const Declaration& variable) const;
  // Whether nothing in the file can change the variable.
  bool is_fixed(const Declaration& variable) const;

  // For a function, its result. A parameter that is written as an array is a pointer.
  Declared type_of(const Declaration& declaration) const;
  // Of the type in a cast.
  Declared type_named(Node descriptor) const;

  // Of an array's length, an enumerator or `sizeof`.
  int64_t constant_of(Node expression) const;
  int64_t value_of(Node enumerator) const;

 private:
  Node visible(const std::string& key, Node use) const;
  Declared specified(Node specifier) const;
  Declared tagged(Node specifier) const;
  Declared derived(Node owner, Node declarator) const;
  Declared type_of_object(Node expression) const;

  Node root_;
  std::multimap<std::string, Node, std::less<>> names_;
};

}  // namespace understudy::c_source
