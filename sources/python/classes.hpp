// The classes that translate, and the types that annotations name.
#pragma once

#include "sources/python/names.hpp"

namespace understudy::python {

struct Class {
  enum class Is : uint8_t { Namespace, Dataclass, TypedDict, Enum, Error };
  struct Field {
    std::string name;
    Node annotation, value;
  };
  struct Member {
    std::string name;
    Expr member, value;
  };

  Is is = Is::Namespace;
  Node node;
  std::string name;
  std::vector<Field> fields;
  std::vector<Member> members;
  bool frozen = false, total = true;
  bool is_its_value = false;  // an enum that is an int or a str too
  std::string parent;         // of an error
};

// Throws Unsupported for one with inheritance, special methods or anything else that changes what its instances do.
Class class_at(Sources& sources, Node definition);
Class class_of(Sources& sources, const Type& instance);
// Of the built-in errors, and those of the files that have been read.
Ancestry errors_of(Sources& sources);
// The name of the error class that this expression names.
std::string error_named(Sources& sources, Node name);

Type text_type(Node where);
// Throws Unsupported if the form has no such type.
Type annotated_type(Sources& sources, Node annotation);

}  // namespace understudy::python
