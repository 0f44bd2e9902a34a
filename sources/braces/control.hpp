// The statements that C and Java write alike. Each language's translator derives from this, and supplies the rest.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "sources/ir/idioms.hpp"

namespace understudy::braces {

using namespace ir;

Node root_of(Node node);
Node unbracketed(Node expression);
// The outermost expression that is this one in brackets.
Node with_brackets(Node expression);
// Whether it is what an assignment, `++` or `--` changes.
bool is_assigned(Node expression);
// Whether anything in `within` assigns to a variable of this name.
bool assigns(Node within, std::string_view name);
// The children that fill a field which can have several.
std::vector<Node> fields_of(Node node, std::string_view role);

class Control {
 public:
  explicit Control(Builder& builder) : builder_(builder) {}
  Control(const Control&) = delete;
  virtual ~Control() = default;

 protected:
  // What one or more labels of a `switch` lead to.
  struct Section {
    Yield matches;  // empty for the default
    std::vector<Node> statements;
    bool breaks = false;
  };

  // Translates an expression for its truth, or for its effects alone.
  virtual Expr condition(Node expression) = 0;
  virtual void effect(Node expression) = 0;
  // Any statement that is not translated here.
  virtual void own_statement(Node node) = 0;
  virtual void block(Node node);

  void statement(Node node);
  // `body`, which `break` and `continue` may end. `loop` is the statement that may have labels.
  void within(Node loop, Label end, std::optional<Label> next, const Body& body);
  void sections(Node node, const std::vector<Section>& all);
  // `&&` and `||`, given how to translate an operand.
  Expr short_circuit(Node node, const std::function<Expr(Node)>& test);

  struct Chosen {
    Expr value;
    Type first, second;
  };
  // `?:`, before its two sides are brought to one type. That depends on both, so both must be translated.
  Chosen chosen(const Expr& test, const Yield& first, const Yield& second);

  Builder& builder_;

 private:
  struct Target {
    Node statement;
    Label end;
    std::optional<Label> next;
  };

  void dispatch(Node node);
  void loop(Node node);
  void jump(Node node);

  std::vector<Target> targets_;
};

}  // namespace understudy::braces
