#include "synthesize/census.hpp"

#include "bundles/asserted.hpp"

namespace understudy {

void Census::add(const Example& example) {
  constexpr size_t kMostArguments = 32;
  for (const auto& [call, seen, noise] : example.steps) {
    Tally& tally = tallies_[call.subject][call.op];
    ++tally.calls;
    saw_noise = saw_noise || !noise.empty();
    const size_t count = std::min(call.args.size(), kMostArguments);
    if (tally.args.size() < count) tally.args.resize(count);
    for (size_t i = 0; i < count; ++i) tally.args[i].add(call.args[i]);
    if (const Value* result = find(seen, "return"); result && call.op != kNew && states_result(seen))
      tally.result.add(*result);
    if (const Value* error = find(seen, "error"); error && (*error)["type"].is(Kind::String)) {
      tally.errors.insert((*error)["type"].string());
    }
  }
}

void Census::merge(const Census& other) {
  saw_noise = saw_noise || other.saw_noise;
  for (const auto& [subject, operations] : other.tallies_) {
    for (const auto& [name, theirs] : operations) {
      Tally& ours = tallies_[subject][name];
      ours.calls += theirs.calls;
      ours.args.resize(std::max(ours.args.size(), theirs.args.size()));
      for (size_t i = 0; i < theirs.args.size(); ++i) ours.args[i].merge(theirs.args[i]);
      ours.result.merge(theirs.result);
      ours.errors.insert(theirs.errors.begin(), theirs.errors.end());
    }
  }
}

bool Census::describe(std::vector<Subject>& subjects) const {
  auto left = tallies_;
  for (Subject& subject : subjects) {
    for (Operation& operation : subject.operations) {
      const auto entry = left[subject.name].extract(operation.name);
      const Tally tally = entry ? entry.mapped() : Tally();
      operation.examples = tally.calls;
      operation.args.clear();
      for (const InferredType& argument : tally.args) operation.args.push_back(argument.text());
      operation.returns = tally.result.text();
      operation.errors.assign(tally.errors.begin(), tally.errors.end());
    }
    if (left[subject.name].empty()) left.erase(subject.name);
  }
  return left.empty();
}

}  // namespace understudy
