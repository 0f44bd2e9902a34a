#include "sources/ir/function.hpp"

namespace understudy::ir {

std::string Place::text() const { return shown(file) + ":" + std::to_string(line); }

void for_each_statement(const Block& block, const std::function<void(const Statement&)>& visit) {
  for (const Statement& statement : block) {
    visit(statement);
    for_each_statement(statement.body, visit);
    for_each_statement(statement.otherwise, visit);
  }
}

}  // namespace understudy::ir
