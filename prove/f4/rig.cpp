#include "prove/f4/rig.hpp"

#include <algorithm>

#include "bundles/bundle.hpp"
#include "bundles/json.hpp"
#include "bundles/lists.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "prove/f4/types.hpp"
#include "prove/symbolic/copies.hpp"
#include "search/comparison_run.hpp"

namespace understudy::f4 {
namespace {

// Inputs are small enough for the formula to follow, so a call that takes this long has hung.
constexpr std::array<double, 2> kPatience = {1.5, 3};

void add_operation(Head& head, const std::string& name, const std::string& target, const std::string& operation) {
  auto subject = std::ranges::find(head.subjects, name, &Subject::name);
  if (subject == head.subjects.end()) subject = head.subjects.insert(subject, {name, target});
  if (!subject->find(operation)) subject->operations.push_back({operation});
}

void add_externals(std::vector<External>& externals, const Half& half) {
  for (const auto& [callee, result] : half.callees()) {
    if (callee.target.empty()) continue;
    auto external = std::ranges::find(externals, callee.target, &External::target);
    if (external == externals.end()) external = externals.insert(external, {callee.target});
    add_once(external->operations, callee.operation);
  }
}

std::map<fs::path, std::string> runnable_copies(const std::vector<const Pair*>& pairs, Role role) {
  std::map<fs::path, std::pair<std::vector<ir::Definition>, std::vector<ir::Callee>>> needs;
  for (const Pair* pair : pairs) {
    const Half& half = pair->halves[role];
    auto& [definitions, callees] = needs[fs::canonical(half.file)];
    definitions.push_back(half.definition);
    for (const auto& each : half.callees()) callees.push_back(each.first);
  }
  std::map<fs::path, std::string> copies;
  const auto runnable = pairs[0]->halves[role].front_end->runnable;
  for (const auto& [file, need] : needs) {
    if (const auto copy = runnable ? runnable(need.first, need.second) : std::nullopt) copies[file] = *copy;
  }
  return copies;
}

}  // namespace

Rig::Rig(const Setting& setting, const RunOptions& options, std::vector<const Pair*> pairs)
    : setting_(setting), options_(options), pairs_(std::move(pairs)) {
  started_ = std::async(std::launch::async, [this] { start_both(); });
}

void Rig::start(Role role) {
  Served& side = sides_[role];
  Program program{.root = pairs_[0]->halves[role].root, .place = shown(pairs_[0]->halves[role].file)};
  for (const Pair* pair : pairs_) {
    const Half& half = pair->halves[role];
    add_once(program.words, half.file.lexically_proximate(program.root).string());
    add_operation(side.head, pair->subject, half.definition.target, half.definition.operation);
    add_externals(side.head.declared.externals, half);
    // A module that only the other side calls may still be imported here, and need not be installed.
    const Half& other = pair->halves[role == kLegacy ? kReplacement : kLegacy];
    if (other.front_end == half.front_end && !has_fixed_widths(*half.front_end))
      add_externals(side.head.declared.externals, other);
    for (const auto& [name, text] : half.stand_ins) {
      if (!side.stand_ins) side.stand_ins.emplace();
      write_file(side.stand_ins->path() / name, text);
      add_once(program.words, (side.stand_ins->path() / name).string());
    }
  }
  program.runtime = pairs_[0]->halves[role].configured.runtime;
  program.language = pairs_[0]->halves[role].configured.language;
  Launch launch{role == kLegacy ? "the legacy" : "the replacement",
                program,
                side.head.subjects,
                side.head.declared.externals,
                setting_.head.environment,
                Seconds(std::min(options_.timeout, kPatience[role]))};

  side.host.emplace(with_options(std::move(launch), options_));
  side.session = open_copies(*side.host, runnable_copies(pairs_, role));
  side.head.language = side.session->greeting.language;
  side.head.runtime = side.session->greeting.runtime;
  side.head.observes = side.session->greeting.observes;
  side.translator.emplace(side.head, program, side.session->greeting);
}

void Rig::start_both() {
  in_parallel(2, [&](size_t side) {
    try {
      start(kRoles[side]);
    } catch (const Error& error) {
      if (side == kReplacement || !setting_.has_bundle) throw;
      absence_ = error.what();
    }
  });
  const Head& legacy = absence_.empty() ? sides_[kLegacy].head : setting_.head;
  head_ = {.language = legacy.language,
           .runtime = legacy.runtime,
           .observes = legacy.observes,
           .declared = setting_.head.declared};
  Adapter adapter{sides_[kReplacement].host->launch().program,
                  {},
                  setting_.adapter.errors,
                  setting_.adapter.classes,
                  setting_.adapter.externals};
  for (const Pair* pair : pairs_) {
    add_operation(head_, pair->subject, "", pair->operation);
    adapter.externals.insert(pair->externals.begin(), pair->externals.end());
    Mapping& mapping = adapter.subjects[pair->subject].operations[pair->operation] = pair->mapping;
    mapping.call = pair->halves[kReplacement].definition.operation;
  }
  translator_.emplace(head_, adapter, sides_[kReplacement].session->greeting);
  for (const Pair* pair : pairs_) adapter.subjects[pair->subject].operations[pair->operation].result.reset();
  sender_.emplace(head_, adapter, sides_[kReplacement].session->greeting);
  if (absence_.empty()) return;
  BundleReader bundle(setting_.project.spec);
  for (std::string block; bundle.next_block(block);) {
    for (std::string_view rest = block; !rest.empty();) {
      Example example = parse_example(take_example(rest));
      const Step& step = example.steps[0];
      if (example.trace || !step.call.kwargs.empty() || !step.call.answers.empty() || !step.noise.empty()) continue;
      recorded_[step.call.name()][to_json(step.call.args)] = example;
    }
  }
}

const Translator& Rig::translator() {
  started_.get();
  return translator_.value();  // NOLINT(bugprone-unchecked-optional-access): set by then
}

const std::string& Rig::absence() {
  started_.get();
  return absence_;
}

std::vector<Example> Rig::recorded(const std::string& name) {
  started_.get();
  std::vector<Example> examples;
  if (!recorded_.contains(name)) return examples;
  for (const auto& entry : recorded_.at(name)) examples.push_back(entry.second);
  return examples;
}

std::string Rig::description(Role role) {
  const Head& head = role == kLegacy ? translator().head() : (translator(), sides_[role].head);
  return fmt::format("{} ({})", shown(pairs_[0]->halves[role].file), head.legacy_description());
}

void Rig::map_result(const Call& call, Observation& seen) {
  const Mapping& mapping = translator().route(call).mapping;
  Value* result = find(seen, "return");
  if (!mapping.result || !result) return;
  const Value args = call.args, kwargs = call.kwargs;
  try {
    *result = mapping.result->evaluate({{"result", result}, {"args", &args}, {"kwargs", &kwargs}});
  } catch (const Error& error) {
    fail("{}: `{}` fails on result = {}: {}", mapping.place, mapping.result->text(), abridged(to_json(*result), 200),
         error.what());
  }
}

std::vector<Run> Rig::run(Role role, const std::vector<Example>& examples, bool is_mapped) {
  std::vector<Run> runs(examples.size());
  if (!absence().empty() && role == kLegacy) {
    for (size_t at = 0; at < examples.size(); ++at) {
      const Call& call = examples[at].steps[0].call;
      const auto known = recorded_.find(call.name());
      if (known == recorded_.end() || !call.kwargs.empty() || !known->second.contains(to_json(call.args))) continue;
      runs[at] = {{known->second.at(to_json(call.args)).steps[0].seen}, {{}}};
    }
    return runs;
  }
  Served& side = sides_[role];
  const Translator& translator = is_mapped ? *sender_ : *side.translator;  // NOLINT(bugprone-unchecked-optional-access)
  Batch batch;
  for (const Example& example : examples) translator.add(batch, example);
  const std::lock_guard lock(side.busy);
  if (!examples.empty()) side.session->run(batch);
  for (size_t at = 0; at < examples.size(); ++at) runs[at] = translator.read(batch, batch.units[at], examples[at]);
  return runs;
}

}  // namespace understudy::f4
