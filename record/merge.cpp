#include "record/merge.hpp"

#include <algorithm>
#include <unordered_set>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "search/learn/study.hpp"

namespace understudy {
namespace {

// An earlier model stays, with its gaps, only if its subject was not learned again and the rules are the same.
void merge_models(Head& old, Head& head) {
  const bool same_terms = Value(to_record(old.declared)) == Value(to_record(head.declared));
  for (const Subject& subject : head.subjects) {
    const auto its_model = [&](const Value& model) { return model["subject"] == subject.name; };
    const auto its_gap = [&](const Gap& gap) { return is_about_model(gap, subject.name); };
    if (same_terms && std::ranges::none_of(head.models, its_model) && std::ranges::none_of(head.gaps, its_gap)) {
      std::ranges::copy_if(old.models, std::back_inserter(head.models), its_model);
    } else {
      std::erase_if(old.gaps, its_gap);
    }
  }
}

}  // namespace

void merge_corpus(const fs::path& earlier, Head& head, ExampleSet& examples) {
  ExampleSet old_examples;
  Head old = load_corpus(earlier, old_examples, [](const Example&, size_t) {});
  if (old.language != head.language) {
    fail("{}: this corpus is of {}, so calls to {} cannot be added to it; record to another with --corpus",
         shown(earlier), old.legacy_description(), head.legacy_description());
  }
  for (Subject& subject : old.subjects) {
    auto now = std::ranges::find(head.subjects, subject.name, &Subject::name);
    if (now == head.subjects.end()) now = head.subjects.insert(now, subject);
    for (Operation& operation : subject.operations) {
      if (!now->find(operation.name)) now->operations.push_back(std::move(operation));
    }
  }
  merge_models(old, head);
  for (Gap& gap : old.gaps) {
    const auto same = [&](const Gap& other) {
      return other.kind == gap.kind && other.op == gap.op && other.at == gap.at;
    };
    if (std::ranges::none_of(head.gaps, same)) head.gaps.push_back(std::move(gap));
  }

  ExampleText text;
  const auto input_of = [&](std::string_view line) {
    text.scan(line);
    uint64_t hash = 0;
    for (const StepText& step : text.steps) hash = hash_of(step.input, hash);
    return hash;
  };
  std::unordered_set<uint64_t> recorded;
  for (size_t i = 0; i < examples.size(); ++i) recorded.insert(input_of(examples[i]));
  std::string kept;
  for (size_t i = 0; i < old_examples.size(); ++i) {
    if (!recorded.contains(input_of(old_examples[i]))) kept.append(old_examples[i]) += '\n';
  }
  examples.add_lines(std::move(kept));
  examples.sort();
}

}  // namespace understudy
