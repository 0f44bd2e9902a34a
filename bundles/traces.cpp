#include "bundles/traces.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace understudy {
namespace {

// Stands for the state of every `stateful` subject, since two of them may share some.
constexpr int64_t kModuleState = -1;

bool is_stateful(const Call& call, const Head& head) {
  const Subject* subject = find_subject(head.subjects, call.subject);
  return subject && subject->stateful;
}

void add_references(const Value& value, std::vector<int64_t>& objects) {
  for_each_value(value, [&](const Value& part) {
    if (part.is(Tag::Ref)) objects.push_back(part.payload()["id"].integer());
  });
}

// The objects that must exist before the call.
std::vector<int64_t> objects_needed(const Call& call) {
  std::vector<int64_t> objects;
  if (call.on && call.op != kNew) objects.push_back(*call.on);
  for (const Value& argument : call.args) add_references(argument, objects);
  for (const Member& member : call.kwargs) add_references(member.value, objects);
  for (const Value& answer : call.answers) add_references(answer, objects);
  return objects;
}

std::vector<int64_t> objects_made(const Call& call) {
  std::vector<int64_t> objects;
  if (call.on && call.op == kNew) objects.push_back(*call.on);
  for (const Value& number : call.binds) objects.push_back(number.integer());
  return objects;
}

// Disjoint sets of calls, each named by its first.
class Groups {
 public:
  explicit Groups(size_t count) : leader_(count) { std::iota(leader_.begin(), leader_.end(), 0); }

  size_t leader(size_t call) {
    while (leader_[call] != call) call = leader_[call] = leader_[leader_[call]];
    return call;
  }
  void join(size_t a, size_t b) { leader_[std::max(leader(a), leader(b))] = std::min(leader(a), leader(b)); }

 private:
  std::vector<size_t> leader_;
};

}  // namespace

bool is_linked(const Step& step, const Head& head) {
  return step.call.on || !step.call.binds.empty() || is_stateful(step.call, head) || !objects_needed(step.call).empty();
}

List handed_out(const Call& call, const Observation& seen) {
  List objects;
  for (size_t i = 0; i < seen.size() && !call.binds.empty(); ++i) {
    if (seen[i].key == "others") continue;
    for_each_value(seen[i].value, [&](const Value& part) {
      if (part.is(Tag::Ref) && std::ranges::count(call.binds, part.payload()["id"]) > 0)
        objects.push_back(part.payload());
    });
  }
  return objects;
}

bool uses_object(const Call& call, int64_t number) { return std::ranges::count(objects_needed(call), number) > 0; }

void renumber(Example& example) {
  using Numbers = std::unordered_map<int64_t, int64_t>;
  Numbers objects;
  Numbers callbacks;
  const auto next = [](Numbers& numbers, int64_t old) {
    return numbers.try_emplace(old, numbers.size() + 1).first->second;
  };
  const auto renamed = [&](Value part) -> Value {
    if (part.is(Tag::Callback) || part.is(Tag::Block)) return {part.tag(), next(callbacks, part.payload().integer())};
    if (!part.is(Tag::Ref)) return part;
    Record members = part.payload().record();
    const auto known = objects.find(part.payload()["id"].integer());
    set(members, "id", known == objects.end() ? 0 : known->second);
    return {Tag::Ref, std::move(members)};
  };
  const auto update = [&](Value& value) {
    if (holds(value, Tag::Ref) || holds(value, Tag::Callback) || holds(value, Tag::Block))
      value = rewritten(value, renamed);
  };
  const auto update_receivers = [&](List& calls) {
    for (Value& call : calls) {
      if (call["to"].is(Kind::Int)) set(call.record(), "to", next(callbacks, call["to"].integer()));
    }
  };
  for (auto& [call, seen, noise] : example.steps) {
    if (call.on) call.on = next(objects, *call.on);
    for (Value& number : call.binds) number = next(objects, number.integer());
    std::ranges::for_each(call.args, update);
    std::ranges::for_each(call.kwargs, update, &Member::value);
    std::ranges::for_each(call.answers, update);
    std::ranges::for_each(seen, update, &Member::value);
    update_receivers(call.answers);
    if (Value* calls = find(seen, "calls"); calls && calls->is(Kind::List)) update_receivers(calls->list());
  }
}

std::vector<Example> assemble_traces(std::vector<Example> calls, const Head& head, std::vector<Gap>& gaps) {
  Groups groups(calls.size());
  std::vector<bool> replayable(calls.size(), true);
  std::unordered_map<int64_t, size_t> maker;
  for (size_t i = 0; i < calls.size(); ++i) {
    const auto& [call, seen, noise] = calls[i].steps[0];
    for (const int64_t object : objects_needed(call)) {
      const auto made = maker.find(object);
      made == maker.end() ? void(replayable[i] = false) : groups.join(made->second, i);
    }
    std::vector<int64_t> returned;
    for (const Member& member : seen) add_references(member.value, returned);
    for (const int64_t object : returned) {
      if (const auto made = maker.find(object); made != maker.end()) groups.join(made->second, i);
    }
    if (is_stateful(call, head)) groups.join(maker.try_emplace(kModuleState, i).first->second, i);
    for (const int64_t object : objects_made(call)) maker[object] = i;
  }

  std::vector<Example> traces(calls.size());
  std::vector<bool> ended(calls.size());
  for (size_t i = 0; i < calls.size(); ++i) {
    const size_t leader = groups.leader(i);
    if (ended[leader] || !replayable[i]) {
      ended[leader] = true;
      add_gap(gaps, {"unknown_object", calls[i].steps[0].call.name(), "",
                     "calls were left out, because they used an object that no recorded call made or returned",
                     "add the function or class that makes the object to the subjects"});
      continue;
    }
    traces[leader].trace = true;
    if (leader == i) traces[leader].from = std::move(calls[i].from);
    traces[leader].steps.push_back(std::move(calls[i].steps[0]));
  }
  std::erase_if(traces, [](const Example& trace) { return !trace.trace; });
  std::ranges::for_each(traces, renumber);
  return traces;
}

}  // namespace understudy
