// The front end for JavaScript and TypeScript. A type is read as a value that describes its instances.
#pragma once

#include "sources/effects/builder.hpp"

namespace understudy::effects {

class JavaScriptReader : public Builder {
 public:
  using Builder::Builder;
  void read_module();

 private:
  enum class Binding { Assigned, Block, Hoisted };

  // Any node. `name` is for a function or a class that has none of its own.
  const Op* value(Node node, const std::string& name = "");
  void statement(Node node);
  void bind(Node pattern, const Op* value, Binding binding);
  const Op* access(Node node, const Op* stored = nullptr);
  const Op* invocation(Node node);
  const Op* record(Node node, const std::string& name);
  const Op* operation(Node node);
  Arguments list(Node node);

  // `opening` adds what runs with the body.
  Op* routine(Node node, std::string name, const Body& opening = {});
  void read_parameter(Node node);
  void method(Node node, const Op* owner, const std::string& prefix, std::vector<Node> decorators = {});
  void initialise(Node field, const Op* holder, const std::string& prefix);
  void read_namespace(Node node);
  const Op* type_class(Node node, std::string name);
  const Op* type(Node node);
  const Op* shape(Node node);
  const Op* load(Node source);
  void read_import(Node node);
  void read_export(Node node);
  // The name of the member that a symbol stands for; empty for any other key.
  std::string_view symbol_of(Node key) const;
  std::string_view key_of(Node node);

  std::map<std::string_view, std::string_view> symbols_;  // top-level constants, with the calls that make them
  bool has_default_ = false;
};

}  // namespace understudy::effects
