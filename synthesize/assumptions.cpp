#include "synthesize/assumptions.hpp"

#include <algorithm>

#include "bundles/bundle.hpp"
#include "bundles/error.hpp"
#include "bundles/ids.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "bundles/waivers.hpp"
#include "reports/last_report.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

void add_declared(const Declarations& declared, std::vector<Assumption>& all) {
  const std::string property = "`verify`, on the inputs that its property runner generates; and `prove --level f2`";
  for (const Contract& contract : declared.contracts) {
    for (const Expression& each : contract.requirements) {
      all.push_back(
          {fmt::format("Callers of {} keep to `{}`; no input outside that is invented.", contract.op, each.text()),
           "declared"});
    }
    for (const Expression& each : contract.guarantees)
      all.push_back({fmt::format("{} ensures `{}`.", contract.op, each.text()), "declared", property});
    for (const auto& [when, error, from] : contract.raises) {
      all.push_back({fmt::format("{} raises {} when `{}`.", contract.op, error, when.text()),
                     from.empty() ? "declared" : from, property});
    }
  }
  for (const auto& [target, operations] : declared.externals) {
    all.push_back({fmt::format("The replacement calls {} ({}) as the legacy did.", target, joined(operations, ", ")),
                   "declared", "replay, which compares those calls in order"});
  }
  for (const Rule& rule : declared.rules)
    all.push_back({"No caller minds this: " + rule.description() + ".", "declared"});
}

void add_bundle(const BundleReader& bundle, std::vector<Assumption>& all) {
  const Head& head = bundle.head();
  all.push_back({"The bundle is as `synthesize` wrote it.", "the bundle",
                 "its checksum, before anything runs; that is no signature"});
  for (const std::string& text : head.assumptions) all.push_back({text, "the bundle"});
  std::vector<std::string> variables;
  for (const auto& [name, value] : head.environment) variables.push_back(fmt::format("{}={}", name, value));
  if (!variables.empty()) {
    all.push_back({"The replacement runs with " + joined(variables, ", ") + ", as the legacy did.", "the recording",
                   "`verify`, which sets the time zone and locale; in production, that is up to you"});
  }
  add_declared(head.declared, all);
  for (const Invariant& mined : head.invariants) {
    all.push_back({fmt::format("{} keeps to `{}`.", mined.op, mined.holds),
                   "mined from " + counted(mined.support, "example"), "", id_of(mined)});
  }
  for (const Gap& gap : head.gaps) {
    const std::string place(trimmed(gap.op + (gap.at.empty() ? "" : " at " + gap.at)));
    all.push_back({fmt::format("Nothing that matters lies in this gap{}: {}.",
                               place.empty() ? "" : (gap.op.empty() ? " " : " of ") + place, gap.detail),
                   "a gap (" + gap.kind + ")",
                   gap.kind == "no_examples" ? "`verify`, which is inconclusive while it is open" : "", id_of(gap)});
  }
}

// What only a run knows: the adapter's loosenings, and the assumptions of its checks and proofs.
void add_report(const Report& report, std::vector<Assumption>& all) {
  const auto add = [&](const std::string& text) {
    if (std::ranges::count(all, text, &Assumption::text) == 0) all.push_back({text, "the last report"});
  };
  std::ranges::for_each(report.assumptions, add);
  for (const std::string& rule : report.rules) add("No caller minds this: " + rule + ".");
  for (const Check& check : report.checks) {
    for (const std::string& text : check.assumptions) add(check.name + ": " + text);
  }
}

}  // namespace

std::vector<Assumption> assumptions(const Project& project) {
  std::vector<Assumption> all;
  const std::optional<Report> report = load_last_report(project);
  std::string checksum;
  // A proof leaves a report, and needs no bundle.
  if (fs::exists(project.spec) || !report || !report->bundle.empty()) {
    const BundleReader bundle(project.spec);
    checksum = bundle.checksum();
    add_bundle(bundle, all);
  }
  for (const Waiver& waiver : load_waivers(project.waivers())) {
    if (waiver.expired()) continue;
    all.push_back({fmt::format("A change to {} is intended: {}", waiver.op, waiver.reason),
                   fmt::format("a waiver by {} on {}", waiver.approved_by, waiver.date),
                   waiver.when ? "" : "`verify`, which accepts only the approved outputs", waiver.id});
  }
  if (report && (report->bundle.empty() || report->bundle == checksum)) add_report(*report, all);
  return all;
}

std::string assumptions_text(const std::vector<Assumption>& all) {
  std::string out;
  for (const auto& [text, from, enforced_by, id] : all) {
    out += visible(text, 1000) + "\n" + fact_text({"from", {visible(from)}}, "  ", false);
    out += fact_text({"enforced by", {enforced_by.empty() ? "nothing" : enforced_by}}, "  ", false);
    out += (id.empty() ? "" : fact_text({"id", {visible(id)}}, "  ", false)) + "\n";
  }
  return out + fmt::format("{}; nothing enforces {} of them.\n", counted(all.size(), "assumption"),
                           std::ranges::count(all, "", &Assumption::enforced_by));
}

std::string assumptions_json(const std::vector<Assumption>& all) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
  List items;
  for (const auto& [text, from, enforced_by, id] : all) {
    items.emplace_back(
        Record{{"text", text}, {"from", from}, {"enforced_by", or_null(enforced_by)}, {"id", or_null(id)}});
  }
  return to_json(Record{{"assumptions", items}}) + "\n";
}

}  // namespace understudy
