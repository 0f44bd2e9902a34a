#include "sources/javascript/runnable.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bundles/json.hpp"
#include "sources/javascript/names.hpp"

namespace understudy::javascript {

std::string runnable_additions(const ir::Definition& definition, const std::vector<ir::Callee>& callees) {
  const Node root = root_of(definition.node);
  std::string lines;
  if (!definition.exported) {
    lines = fmt::format("if (typeof module === 'object') module.exports[{}] = {};\n", to_json(definition.name),
                        definition.name);
    const auto is_of_module = [](Node node) { return node.is_any({"import_statement", "export_statement"}); };
    if (std::ranges::any_of(root.children(), is_of_module)) lines = fmt::format("export {{ {} }};\n", definition.name);
  }
  const std::vector<Node> nodes = root.descendants();
  for (const ir::Callee& callee : callees) {
    const auto is_holder = [&](Node node) { return node.role() == "object" && node.text() == callee.target; };
    if (callee.target != "globalThis" && std::ranges::none_of(nodes, is_holder)) continue;
    lines +=
        fmt::format("((o, k) => {{ o[k] = o[k] || function () {{}}; }})(global[{0}] = global[{0}] || {{}}, {1});\n",
                    to_json(callee.target), to_json(callee.operation));
  }
  return lines;
}

}  // namespace understudy::javascript
