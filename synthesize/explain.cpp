#include "synthesize/explain.hpp"

#include <algorithm>

#include "bundles/each_example.hpp"
#include "bundles/error.hpp"
#include "bundles/ids.hpp"
#include "bundles/text.hpp"
#include "bundles/waivers.hpp"
#include "reports/last_report.hpp"
#include "reports/notation.hpp"
#include "reports/signature.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

constexpr size_t kMostListed = 20;
constexpr size_t kValueBytes = 2000;

// What each id that starts with the wanted one stands for.
using Matches = std::map<std::string, std::string>;

std::string card(const std::string& title, const std::vector<Fact>& facts) {
  std::string out = visible(title) + "\n";
  for (const Fact& fact : facts) {
    if (fact.lines != std::vector<std::string>{""}) out += fact_text(fact, "  ", false);
  }
  return out;
}

Fact told(std::string_view label, std::string_view text) { return {label, visible_lines(text)}; }

std::string call_of(const Example& example, size_t limit) {
  return call_notation(example.steps.back().call.name(), shown_input(example, example.steps.size() - 1), limit);
}

std::string example_card(const std::string& id, const Example& example, const Head& head) {
  std::vector<Fact> facts;
  for (const auto& [call, seen, noise] : example.steps) {
    const Value input = shown_input({{{call}}}, 0);
    const std::string object = call.on ? fmt::format(" on object {}", *call.on) : "";
    facts.push_back(
        {"call", {call_notation(call.name(), input, kValueBytes) + object, outcome_notation(seen, kValueBytes)}});
    for (const char* given : {"answers", "reads"}) {
      if (input.find(given)) facts.push_back({given, {notation(input[given], kValueBytes)}});
    }
    for (const auto& [key, value] : seen) {
      if (key != "return" && key != "error") facts.push_back({key, {notation(value, kValueBytes)}});
    }
    facts.push_back(told("not compared", joined(noise, ", ")));
  }
  facts.push_back({"from", {origin_phrase(example.from)}});
  if (!example.from.starts_with("static:")) facts.push_back(told("seen in", head.legacy_description()));
  return card("Example " + id, facts);
}

void match_in_bundle(BundleReader& bundle, const std::string& wanted, Matches& matches) {
  const Head& head = bundle.head();
  for (const Gap& gap : head.gaps) {
    if (!id_of(gap).starts_with(wanted)) continue;
    const bool concluded = gap.kind == "no_examples" || gap.kind == "unreached";
    matches[id_of(gap)] += card(
        fmt::format("Gap {} ({})", id_of(gap), gap.kind),
        {told("of", gap.op), told("at", gap.at), told("detail", gap.detail), told("seen", counted(gap.count, "time")),
         told("from", concluded ? "what the examples leave out" : "gathering the examples"),
         told("remedy", gap.remedy)});
  }
  for (const Invariant& mined : head.invariants) {
    if (!id_of(mined).starts_with(wanted)) continue;
    matches[id_of(mined)] +=
        card("Invariant " + id_of(mined),
             {told("of", mined.op), told("holds", mined.holds),
              told("from", "mined: it held for " + counted(mined.support, "example")),
              told("standing", "a guess, which fails nothing without `prove --promote-invariants`")});
  }
  ExampleText text;
  for_each_example(bundle, [&](std::string_view line) {
    text.scan(line);
    const std::string id(text.id);
    if (id.starts_with(wanted)) matches[id] += example_card(id, parse_example(line), head);
  });
}

void match_in_reports(const Project& project, const std::string& wanted, Matches& matches) {
  const Report report = load_last_report(project).value_or(Report());
  for (const Check& check : report.checks) {
    for (const auto* list : {&check.differences, &check.waived}) {
      for (const Difference& difference : *list) {
        if (difference.id.starts_with(wanted)) matches[difference.id] += difference_text(check, difference, false);
      }
    }
  }
  for (const Waiver& waiver : load_waivers(project.waivers())) {
    if (!waiver.id.starts_with(wanted)) continue;
    matches[waiver.id] += card(
        "Waiver " + waiver.id,
        {told("of", waiver.op),
         told("covers", waiver.when ? "every call where " + waiver.when->text()
                                    : counted(waiver.cases.size(), "input") + ", with the approved outputs"),
         told("reason", waiver.reason), told("approved", fmt::format("by {} on {}", waiver.approved_by, waiver.date)),
         told(waiver.expired() ? "expired" : "expires", waiver.expires)});
  }
}

// Empty if `name` is no operation or subject.
std::string listing(BundleReader& bundle, const std::string& name) {
  const Head& head = bundle.head();
  Fact operations{"operations"}, origins{"from"}, examples{"examples"}, gaps{"gaps"}, invariants{"invariants"};
  for (const Subject& subject : head.subjects) {
    for (const Operation& operation : subject.operations) {
      if (applies_to(name, subject.name + "." + operation.name))
        operations.lines.push_back(visible(signature(operation), 400));
    }
  }
  if (operations.lines.empty()) return "";
  std::map<std::string, uint64_t> by_origin;
  uint64_t total = 0;
  ExampleText text;
  for_each_example(bundle, [&](std::string_view line) {
    const Example example = parse_example(line);
    if (std::ranges::none_of(example.steps, [&](const Step& step) { return applies_to(name, step.call.name()); }))
      return;
    ++by_origin[example.from];
    if (++total > kMostListed) return;
    text.scan(line);
    examples.lines.push_back(fmt::format("{}  {}", visible(text.id), call_of(example, 80)));
  });
  if (total > kMostListed) examples.lines.push_back("and " + counted(total - kMostListed, "more example"));
  for (const auto& [from, count] : by_origin) {
    if (origins.lines.size() < kMostListed)
      origins.lines.push_back(origin_phrase(from) + ": " + counted(count, "example"));
  }
  if (by_origin.size() > kMostListed)
    origins.lines.push_back("and " + counted(by_origin.size() - kMostListed, "more source"));
  for (const Gap& gap : head.gaps) {
    if (applies_to(name, gap.op)) gaps.lines.push_back(id_of(gap) + "  " + visible(gap.detail));
  }
  for (const Invariant& mined : head.invariants) {
    if (applies_to(name, mined.op)) invariants.lines.push_back(id_of(mined) + "  " + visible(mined.holds));
  }
  return card(name, {operations, origins, examples, invariants, gaps});
}

}  // namespace

std::string explain(const Project& project, const std::string& id) {
  Matches matches;
  std::vector<std::string> names;
  // A proof leaves a report, and needs no bundle.
  if (fs::exists(project.spec) || !fs::exists(project.last_report())) {
    BundleReader bundle(project.spec);
    if (std::string listed = listing(bundle, id); !listed.empty()) return listed;
    if (id.size() >= kShortestId) match_in_bundle(bundle, id, matches);
    for (const Subject& subject : bundle.head().subjects) {
      for (const Operation& operation : subject.operations) names.push_back(subject.name + "." + operation.name);
    }
  }
  if (id.size() >= kShortestId) match_in_reports(project, id, matches);
  if (matches.size() > 1) {
    fail("\"{}\" starts both {} and {}; give more of it", visible(id), visible(matches.begin()->first),
         visible(matches.rbegin()->first));
  }
  if (!matches.empty()) return matches.begin()->second;
  fail("nothing in {} or {} has the id \"{}\"; give at least {} digits of an id, or an operation{}",
       shown(project.spec), shown(project.last_report()), visible(id), kShortestId, suggestion(id, names));
}

}  // namespace understudy
