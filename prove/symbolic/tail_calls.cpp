// Turning tail recursion into a loop, so that it can be paired with one.
#include <algorithm>

#include "prove/symbolic/executor.hpp"

namespace understudy::symbolic {
namespace {

using ir::Statement;
using Kind = Statement::Kind;

constexpr ir::Label kNextCall = -3;
constexpr ir::Var kNone = -1;

ir::Var variable_in(const Statement& statement) {
  const bool is_variable = statement.values.size() == 1 && statement.values[0]->op == ir::Op::Variable;
  return is_variable ? statement.values[0]->variable : kNone;
}

class Rewriter {
 public:
  explicit Rewriter(size_t function) : function_(function) {}

  // `returned` is the variable that the function returns, with nothing else done, after the block.
  void rewrite(ir::Block& block, ir::Var returned) {
    for (auto statement = block.rbegin(); statement != block.rend(); ++statement)
      returned = before(*statement, returned);
  }

  bool found = false;

 private:
  ir::Var before(Statement& statement, ir::Var returned) {
    switch (statement.kind) {
      case Kind::Note: return returned;
      case Kind::Return: return variable_in(statement);
      case Kind::Leave: return after_label_.at(statement.label);
      case Kind::Assign: return statement.variables[0] == returned ? variable_in(statement) : kNone;
      case Kind::Labelled:
      case Kind::If:
        after_label_[statement.label] = returned;
        rewrite(statement.body, returned);
        rewrite(statement.otherwise, returned);
        return kNone;
      case Kind::Call:
        if (statement.function == function_ && statement.variables[0] == returned) statement = next_pass(statement);
        return kNone;
      default: return kNone;
    }
  }

  // No argument reads a parameter itself, only copies, so they can be assigned one by one.
  Statement next_pass(const Statement& call) {
    found = true;
    Statement made{.kind = Kind::If, .place = call.place, .values = {ir::truth(true)}};
    for (const ir::Expr& argument : call.values) {
      made.body.push_back({Kind::Assign, call.place, {static_cast<ir::Var>(made.body.size())}, {argument}});
    }
    made.body.push_back({.kind = Kind::Leave, .place = call.place, .label = kNextCall});
    return made;
  }

  size_t function_;
  std::map<ir::Label, ir::Var> after_label_;
};

}  // namespace

ir::Function with_tail_calls_as_loop(ir::Function function, size_t index) {
  if (std::ranges::count(function.changes, true) > 0) return function;
  Rewriter rewriter(index);
  rewriter.rewrite(function.body, kNone);
  if (!rewriter.found) return function;
  Statement pass{.kind = Kind::Labelled, .place = function.place, .body = std::move(function.body), .label = kNextCall};
  function.body = {{.kind = Kind::Loop, .place = function.place, .body = {std::move(pass)}, .label = kTailLoop}};
  return function;
}

}  // namespace understudy::symbolic
