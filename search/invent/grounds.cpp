#include "search/invent/grounds.hpp"

#include <fmt/core.h>

#include "bundles/each_example.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

constexpr size_t kMostKept = 400;
constexpr size_t kLongestTrace = 200;
constexpr size_t kIdLength = std::string_view(R"({"id":"0123456789abcdef",)").size();

}  // namespace

Ground& Grounds::ground_for(std::string_view subject, std::string_view op, bool trace) {
  return grounds_[fmt::format("{}{}", subject, trace ? "" : op)];
}

void Grounds::add(std::string_view line) {
  // Most lines of a large corpus follow one of the same operation, and are not wanted.
  const std::string_view rest = line.substr(std::min(line.size(), kIdLength));
  if (!full_.empty() && rest.starts_with(full_) && !is_explored(line)) return;
  text_.scan(line);
  const StepText& first = text_.steps[0];
  const Ground& ground = ground_for(first.subject, first.op, text_.trace);
  if ((is_explored(line) ? ground.explored : ground.seeds).size() < kMostKept) return add(parse_example(line));
  if (is_explored(line)) return;
  sampled = true;
  full_.assign(rest.data(), first.op.data() + first.op.size());
}

void Grounds::add(BundleReader& bundle) {
  for_each_example(bundle, [&](std::string_view line) { add(line); });
}

void Grounds::add(Example example, bool always) {
  sampled = sampled || example.steps.size() > kLongestTrace;
  if (example.steps.size() > kLongestTrace) example.steps.resize(kLongestTrace);
  const Call& first = example.steps[0].call;
  Ground& ground = ground_for(to_json(first.subject), to_json(first.op), example.trace);
  ground.subject = first.subject;
  ground.name = example.trace ? first.subject : first.name();
  ground.traces = example.trace;
  std::vector<Example>& kept = example.from == kExplored ? ground.explored : ground.seeds;
  if (always || kept.size() < kMostKept) kept.push_back(std::move(example));
}

std::vector<Ground> Grounds::take() {
  std::vector<Ground> all;
  for (auto& [name, ground] : grounds_) {
    if (!ground.seeds.empty()) all.push_back(std::move(ground));
  }
  return all;
}

}  // namespace understudy
