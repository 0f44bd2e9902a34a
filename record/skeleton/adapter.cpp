// adapter.yml, with a bundle's own names.
#include <fmt/core.h>

#include <set>

#include "bundles/example.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"
#include "record/skeleton.hpp"
#include "record/templates.hpp"
#include "reports/signature.hpp"

namespace understudy {
namespace {

std::string subject_lines(const Subject& subject) {
  std::string out = fmt::format("  {}:\n", for_yaml(subject.name));
  if (!subject.target.empty()) out += fmt::format("    # target: {}\n", for_yaml(subject.target));
  if (subject.state) out += fmt::format("    # state: {}\n", for_yaml(subject.state->text()));
  out += "    operations:\n";
  for (const Operation& operation : subject.operations) {
    const std::string name = for_yaml(operation.name);
    out += fmt::format("      # {}\n      {}: {}\n", for_comment(signature(operation)), name,
                       operation.name == kNew ? "{}" : "{ call: " + name + " }");
  }
  return out;
}

}  // namespace

std::string adapter_skeleton(const Head& head, const std::vector<std::string>& server) {
  std::string out =
      "# What the replacement is, and how its names and shapes map to the legacy's. An operation may be reshaped:\n"
      "#   split: { call: tokenize, args: [\"{text: args[0]}\"], result: result.tokens }\n\nreplacement:\n";
  out += server.empty() ? "  # require: [src/words.js]       # or program:, server: or command:\n"
                        : to_yaml({{"server", Value::from_strings(server)}}, 2);
  out += "\nsubjects:\n";
  std::set<std::string> errors;
  for (const Subject& subject : head.subjects) {
    out += subject_lines(subject);
    for (const Operation& operation : subject.operations)
      errors.insert(operation.errors.begin(), operation.errors.end());
  }
  if (!errors.empty()) {
    out +=
        "\n# The legacy's error types. Map one to the replacement's, and its messages are no longer "
        "compared.\nerrors:\n";
  }
  for (const std::string& error : errors) out += fmt::format("  # {0}: {0}\n", for_yaml(error));
  if (!head.declared.externals.empty()) out += "\n# What the replacement calls in place of these.\nexternals:\n";
  for (const auto& [target, operations] : head.declared.externals) {
    for (const std::string& operation : operations) {
      out += fmt::format("  # {0}: {{ call: {0} }}\n", for_yaml(fmt::format("{}.{}", target, operation)));
    }
  }
  return out;
}

}  // namespace understudy
