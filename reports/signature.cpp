#include "reports/signature.hpp"

#include "bundles/text.hpp"

namespace understudy {

std::string signature(const Operation& operation) {
  std::vector<std::string> parameters = operation.parameters;
  parameters.resize(std::max(parameters.size(), operation.args.size()));
  for (size_t i = 0; i < operation.args.size(); ++i) {
    parameters[i] += (parameters[i].empty() ? "" : ": ") + operation.args[i];
  }
  std::string text = operation.name + "(" + joined(parameters, ", ") + ")";
  if (!operation.returns.empty()) text += " -> " + operation.returns;
  return operation.errors.empty() ? text : text + ", raises " + joined(operation.errors, " or ");
}

}  // namespace understudy
