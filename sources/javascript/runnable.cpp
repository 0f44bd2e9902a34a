#include "sources/javascript/runnable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bundles/json.hpp"
#include "sources/grammar.hpp"
#include "sources/javascript/names.hpp"

namespace understudy::javascript {
namespace {

// It takes the object as a plain record, so that any state can be tried without the constructor.
std::string function_for(const ir::Definition& method) {
  return fmt::format(
      "function {0}(self, ...rest) {{ Object.setPrototypeOf(self, {1}.prototype); "
      "try {{ return self.{2}(...rest); }} finally {{ Object.setPrototypeOf(self, Object.prototype); }} }}\n",
      method.operation, class_of(method.node).field("name").text(), method.node.field("name").text());
}

}  // namespace

std::optional<std::string> runnable(const std::vector<ir::Definition>& definitions,
                                    const std::vector<ir::Callee>& callees) {
  const Node root = root_of(definitions.at(0).node);
  const std::optional<std::string> erased = root.grammar().name == "typescript" ? without_types(root) : std::nullopt;
  const bool is_module = !erased && std::ranges::any_of(root.children(), [](Node node) {
    return node.is_any({"import_statement", "export_statement"});
  });
  std::string lines;
  std::set<std::string> exported;
  for (const ir::Definition& each : definitions) {
    const std::string& name = each.target.empty() ? each.operation : each.target;
    if (each.exported || !exported.insert(name).second) continue;
    if (class_of(each.node)) lines += function_for(each);
    lines += is_module ? fmt::format("export {{ {} }};\n", name)
                       : fmt::format("if (typeof module === 'object') module.exports.{0} = {0};\n", name);
  }
  const std::vector<Node> nodes = root.descendants();
  for (const ir::Callee& callee : callees) {
    const auto is_holder = [&](Node node) { return node.role() == "object" && node.text() == callee.target; };
    if (callee.target != "globalThis" && std::ranges::none_of(nodes, is_holder)) continue;
    lines +=
        fmt::format("((o, k) => {{ o[k] = o[k] || function () {{}}; }})(global[{0}] = global[{0}] || {{}}, {1});\n",
                    to_json(callee.target), to_json(callee.operation));
  }
  if (!erased && lines.empty()) return std::nullopt;
  return erased.value_or(std::string(root.text().data() - root.begin(), root.end())) + "\n;" + lines;
}

}  // namespace understudy::javascript
