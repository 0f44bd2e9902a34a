// What one Ruby file declares.
#pragma once

#include <set>

#include "sources/ruby/names.hpp"

namespace understudy::ruby {

class Index {
 public:
  explicit Index(Node root);

  std::vector<Declared> declared;
  std::set<std::string> inheriting;  // the owners that have a superclass or a mixin
  std::vector<Node> requirements;
  std::map<std::string_view, std::vector<Node>> constant_uses;
  Node disturbance;  // something that may change what any name means

 private:
  struct Context {
    std::string owner;
    bool is_certain = true;
    bool functions = false;  // a plain def makes a function of the owner
  };

  void visit(Node node, Context& context);
  void visit_call(Node node, Context& context);
  void enter(Node node, const Context& outer);
};

}  // namespace understudy::ruby
