#include "verify/adequacy/shards.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "reports/writers.hpp"
#include "verify/merge.hpp"

namespace understudy {
namespace {

std::string text_or_empty(const Value& value) { return value.is(Kind::Null) ? "" : value.string(); }
const List& items(const Value& value) {
  static const List none;
  return value.is(Kind::Null) ? none : value.list();
}
uint64_t count_of(const Value& value) { return static_cast<uint64_t>(value.integer()); }

Mutant read_mutant(const Value& value) {
  const auto* const fate = std::ranges::find(kMutantFates, value["fate"].string());
  if (fate == kMutantFates.end()) fail("a mutant has the unknown fate {}", to_json(value["fate"]));
  return {count_of(value["number"]),
          value["file"].string(),
          static_cast<int>(value["line"].integer()),
          value["kind"].string(),
          static_cast<Mutant::Fate>(fate - kMutantFates.begin()),
          text_or_empty(value["detail"]),
          text_or_empty(value["diff"])};
}

// All that every shard says alike.
Adequacy read_common(const Value& document) {
  const Value& generated = document["generated"];
  Adequacy adequacy{.report = parse_report(document["shard"]["report"].string()),
                    .examples = count_of(generated["recorded"]) + count_of(generated["explored"]),
                    .explored = count_of(generated["explored"]),
                    .contracts = count_of(generated["guarantees"]),
                    .invariants = count_of(generated["invariants"]),
                    .mutation = MutationRun()};
  for (const Value& file : items(document["coverage"]["legacy"]))
    adequacy.legacy.push_back({file["file"].string(), count_of(file["lines"]), count_of(file["reached"])});
  adequacy.replacement.unmeasured = document["shard"]["unmeasured"].string();
  for (const Value& file : items(document["coverage"]["replacement"])) {
    CoveredFile& covered = adequacy.replacement.files.emplace_back();
    covered.path = file["file"].string();
    covered.lines = count_of(file["lines"]);
    for (const Value& line : file["missed_lines"].list()) covered.missed_lines.push_back(line.integer());
    for (const Value& line : file["missed_branches"].list()) covered.missed_branches.push_back(line.integer());
  }
  for (const Value& level : document["levels"].list()) {
    Adequacy::Reached& reached = adequacy.levels.emplace_back(Adequacy::Reached{
        level["op"].string(), text_or_empty(level["level"]), Verdict::Skipped, count_of(level["examples"])});
    for (const Verdict verdict : {Verdict::NoDifferenceFound, Verdict::DifferenceFound, Verdict::Inconclusive}) {
      if (level["verdict"] == verdict_name(verdict)) reached.verdict = verdict;
    }
  }
  for (const Value& file : document["mutation"]["files"].list()) adequacy.mutation->files.push_back(file.string());
  for (const Value& file : document["shard"]["unused"].list()) adequacy.mutation->unused_files.push_back(file.string());
  return adequacy;
}

}  // namespace

bool is_adequacy(const Value& document) { return document.find("mutation") != nullptr; }

Adequacy merge_adequacy(const std::vector<std::pair<std::string, Value>>& documents) {
  Adequacy whole;
  ShardCount shards;
  const auto& [first_file, first] = documents[0];
  for (const auto& [file, document] : documents) try {
      if (!document.find("shard"))
        fail("{}: only the shards of one `adequacy --mutant` can be merged with each other", file);
      if (document["bundle"] != first["bundle"] || document["shard"]["mutants"] != first["shard"]["mutants"])
        fail("{} and {} are of different bundles or sources, so they cannot be merged", first_file, file);
      shards.add(Shard::parse(document["shard"]["of"].string()), file);
      if (!whole.mutation) whole = read_common(document);
      for (const Value& mutant : document["mutation"]["mutants"].list())
        whole.mutation->mutants.push_back(read_mutant(mutant));
    } catch (const std::bad_variant_access&) {
      fail("{}: a member is missing or has the wrong type", file);
    }
  std::ranges::sort(whole.mutation->mutants, {}, &Mutant::number);
  if (const std::optional<std::string> shortfall = shards.shortfall())
    whole.report.checks.push_back({.name = "shards", .level = "f0", .runner = "mutants", .reason = shortfall});
  whole.risks = remaining_risks(whole);
  return whole;
}

}  // namespace understudy
