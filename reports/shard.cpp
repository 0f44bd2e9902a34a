#include "reports/shard.hpp"

#include <algorithm>
#include <charconv>

#include "bundles/error.hpp"

namespace understudy {
namespace {

constexpr std::string_view kElsewhere = "this shard has nothing of it to judge; `understudy report` merges the shards";
constexpr uint64_t kMostShards = 10'000;

}  // namespace

Shard Shard::parse(const std::string& text) {
  Shard shard;
  if (text.empty()) return shard;
  const char* const end = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), end, shard.index).ptr;
  const bool whole = *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!whole || shard.index < 1 || shard.index > shard.count || shard.count > kMostShards)
    fail("a shard is I/N, with I from 1 to N and N at most {}, such as 2/4; not \"{}\"", kMostShards, text);
  return shard;
}

Shard Shard::of(const Check& check) {
  const Value* text = find(check.scope, "shard");
  return text && text->is(Kind::String) ? parse(text->string()) : Shard();
}

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

void Shard::mark(Report& report, const std::string& source, const std::string& terms) const {
  for (Check& check : report.checks)
    check.scope.insert(check.scope.end(), {{"shard", text()}, {"source", source}, {"terms", terms}});
}

void leave_to_other_shards(Check& check) {
  check.skipped = true;
  check.reason = kElsewhere;
}

bool is_left_to_other_shards(const Check& check) { return check.skipped && check.reason == kElsewhere; }

bool is_sharded(const Report& report) {
  return std::ranges::any_of(report.checks, [](const Check& check) { return find(check.scope, "shard") != nullptr; });
}

}  // namespace understudy
