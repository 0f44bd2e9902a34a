// The front end for Python.
#pragma once

#include <set>

#include "sources/effects/builder.hpp"

namespace understudy::effects {

class PythonReader : public Builder {
 public:
  using Builder::Builder;

  void read_module();

 private:
  using Is = Atom::Kind;

  const Op* access(Node node, const Op* stored = nullptr);
  void bind(Node target, const Op* given);
  Arguments list(Node node);
  const Op* invocation(Node node);
  const Op* read_with(Node item);
  void run_operator(Node node, std::string_view sign, const Op* left, const Op* right);
  const Op* update(Node node);
  // What the language calls on the values of a node's children.
  void run_protocols(Node node, const std::vector<Node>& children, const std::vector<const Op*>& parts);
  void read_try(Node node);
  // nullptr if it is no statement with a meaning of its own.
  const Op* statement(Node node);
  const Op* value(Node node);

  const Op* load(Node node, std::string name);
  void read_import(Node node);
  // After `from m import *`, each name that the file reads and does not define may be m's.
  void import_the_rest(Node root);
  // In a class, `property(get, set)` and a dataclass's `field(default_factory=f)`. nullptr for any other call.
  const Op* read_field(Node node);
  const Op* read_named_tuple(Node node);
  // The constructor of a dataclass or a NamedTuple. With a base, its fields' positions are not known.
  void imply_constructor(Node node, const Op* type, bool has_base);
  const Op* type(Node node);
  static std::vector<Node> decorators_of(Node node);
  Arguments read_parameters(Node node, bool wants_self);
  void read_function(Node node, const Op* owner);
  void read_class(Node node);

  const Op* owner_ = nullptr;  // the instance of the class whose body is being read
  const Op* last_ = nullptr;
  std::string prefix_;
  std::set<std::string_view> outer_names_;  // that the function declares `global` or `nonlocal`
  std::set<std::string_view> class_names_;  // that the class has defined so far
  std::vector<const Op*> wildcards_;
};

}  // namespace understudy::effects
