#include "record/skeleton/stubs.hpp"

#include <algorithm>
#include <set>

#include "bundles/each_example.hpp"
#include "bundles/example.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "record/templates.hpp"
#include "reports/signature.hpp"

namespace understudy {
namespace {

char lower(char c) { return static_cast<char>(std::tolower(static_cast<unsigned char>(c))); }

class Identifiers {
 public:
  std::string unique(const std::string& wanted) {
    for (int number = 1;; ++number) {
      std::string name = number == 1 ? wanted : wanted + std::to_string(number);
      std::string folded = name;
      std::ranges::transform(folded, folded.begin(), lower);
      if (taken_.insert(folded).second) return name;
    }
  }

 private:
  std::set<std::string> taken_{"exactitems", "addto", "notimplemented"};  // by the templates
};

// By their quoted names.
std::set<std::string> called_on_objects(BundleReader& bundle) {
  std::set<std::string> names;
  ExampleText example;
  for_each_example(bundle, [&](std::string_view line) {
    example.scan(line);
    for (const StepText& step : example.steps) {
      if (!step.on.empty()) names.insert(std::string(step.subject).append(step.op));
    }
  });
  return names;
}

}  // namespace

std::vector<Stub> stubs_of(BundleReader& bundle) {
  const std::set<std::string> methods = called_on_objects(bundle);
  Identifiers identifiers;
  std::vector<Stub> stubs;
  for (Subject subject : bundle.head().subjects) {
    std::string prefix = capitalised(subject.name, "Subject");
    const std::string type = identifiers.unique(prefix + "Object");
    prefix[0] = lower(prefix[0]);
    std::stable_partition(subject.operations.begin(), subject.operations.end(),
                          [](const Operation& each) { return each.name == kNew; });
    for (const Operation& operation : subject.operations) {
      const bool on_object = methods.contains(to_json(subject.name) + to_json(operation.name)) ||
                             (operation.examples == 0 && subject.find(kNew));
      stubs.push_back({subject.name, operation.name, operation.parameters,
                       std::max(operation.parameters.size(), operation.args.size()), on_object, operation.errors,
                       for_comment(abridged(subject.name + "." + signature(operation), 1000)),
                       identifiers.unique(prefix + capitalised(operation.name, "Op")), type});
    }
    if (!subject.state) continue;
    stubs.push_back({.subject = subject.name,
                     .op = std::string(kStateStub),
                     .on_object = subject.find(kNew) != nullptr,
                     .comment = for_comment(subject.name + "'s state after each call: " + subject.state->text()),
                     .function = identifiers.unique(prefix + "State"),
                     .type = type});
  }
  return stubs;
}

}  // namespace understudy
