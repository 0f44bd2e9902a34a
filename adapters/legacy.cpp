#include "adapters/legacy.hpp"

#include "bundles/error.hpp"
#include "bundles/example.hpp"

namespace understudy {
namespace {

void spell_out(Subject& subject, const Greeting::Operations& offered, const Greeting& greeting) {
  if (subject.operations.empty()) {
    for (const auto& [name, parameters] : offered) subject.operations.push_back({.name = name});
  } else if (offered.contains(kNew) && !subject.find(kNew)) {
    subject.operations.insert(subject.operations.begin(), {.name = std::string(kNew)});
  }
  const std::string targets =
      subject.target.empty() && offered.empty() && !greeting.names.empty()
          ? "; if it is a class or a module, give it a `target:`" + suggestion(subject.name, keys_of(greeting.names))
          : "";
  if (subject.operations.empty()) fail("{}: {} has no public operations{}", subject.place, subject.name, targets);
  for (Operation& operation : subject.operations) {
    const auto found = offered.find(operation.name);
    if (found == offered.end()) {
      fail("{}: {} has no operation \"{}\"{}{}", operation.place, subject.name, operation.name,
           suggestion(operation.name, keys_of(offered)), targets);
    }
    operation.parameters = found->second;
  }
}

}  // namespace

Launch legacy_launch(const Boundary& boundary, Seconds timeout) {
  Launch launch{"the legacy", boundary.legacy, boundary.subjects, boundary.declared.externals, {}, timeout};
  launch.writable = boundary.declared.writable;
  Program& program = launch.program;
  if (program.words.empty())
    fail("there is no legacy to run; describe it under `legacy:` in boundary.yml, or give --require FILE");
  if (program.form == Program::Form::Require && program.runtime.empty()) {
    program.runtime = runtime_of_driver(language_of(program), boundary.driver);
  }
  return launch;
}

Head describe_legacy(const Boundary& boundary, const Greeting& greeting) {
  Head head{greeting.language,     greeting.runtime,  greeting.observes,
            current_environment(), boundary.subjects, boundary.declared};
  for (Subject& subject : head.subjects) {
    if (const auto* offered = greeting.operations_of(subject.name, subject.target, subject.place)) {
      spell_out(subject, *offered, greeting);
    }
  }
  return head;
}

}  // namespace understudy
