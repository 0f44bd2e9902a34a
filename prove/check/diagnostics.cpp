// `check`'s diagnostics, for a terminal and for code scanning.
#include <array>
#include <cctype>
#include <set>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "prove/check/check.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

constexpr size_t kMessageRoom = 4000;
// By Severity.
constexpr std::array kWords = {"error", "unproved", "warning", "note"};
constexpr std::array kSarifLevels = {"error", "warning", "warning", "note"};

std::string line_of(const Remark& remark, std::string_view lead) {
  return fmt::format("{}:{}:{}: {}{}", visible(shown(remark.file), kMessageRoom), remark.line, remark.column, lead,
                     visible(remark.message, kMessageRoom));
}

std::string uri_of(const fs::path& file) {
  const std::string path = shown(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char c : path) {
    const bool plain = std::isalnum(c) || std::string_view("/-._~").find(static_cast<char>(c)) != std::string::npos;
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Value message_of(const Remark& remark) { return Record{{"text", visible(remark.message, kMessageRoom)}}; }

Record location_of(const Remark& remark) {
  return {{"physicalLocation", Record{{"artifactLocation", Record{{"uri", uri_of(remark.file)}}},
                                      {"region", Record{{"startLine", std::max(remark.line, 1)},
                                                        {"startColumn", std::max(remark.column, 1)}}}}}};
}

Value result_of(const Diagnostic& diagnostic) {
  Record result{{"ruleId", diagnostic.rule},
                {"level", kSarifLevels.at(static_cast<size_t>(diagnostic.severity))},
                {"message", message_of(diagnostic.remark)},
                {"locations", List{location_of(diagnostic.remark)}}};
  List steps;
  for (const Remark& step : diagnostic.steps) {
    Record location = location_of(step);
    location.push_back({"message", message_of(step)});
    steps.emplace_back(Record{{"location", location}});
  }
  if (!steps.empty()) set(result, "codeFlows", List{Record{{"threadFlows", List{Record{{"locations", steps}}}}}});
  return result;
}

}  // namespace

std::string remark_text(const Remark& remark) { return line_of(remark, ""); }

std::string diagnostics_text(const CheckResult& result, bool colour) {
  std::string out;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    out += line_of(diagnostic.remark, fmt::format("{}: ", kWords.at(static_cast<size_t>(diagnostic.severity))));
    out += fmt::format(" [{}]\n", diagnostic.rule);
    for (const Remark& step : diagnostic.steps) out += "  " + remark_text(step) + "\n";
  }
  for (const Section& section : sections(result.report, 20)) {
    if (section.topic == Section::Topic::Inconclusive || section.total == 0) continue;
    out += (out.empty() ? "" : "\n") + section_text(section, 30'000, colour);
  }
  return fmt::format("{}{}{}. {}.\n", out, out.empty() ? "" : "\n", verdict_phrase(result.report.verdict()),
                     totals_phrase(result.report));
}

std::string sarif_report(const CheckResult& result) {
  List results, rules;
  std::set<std::string> seen;
  std::vector<Diagnostic> all = result.diagnostics;
  for (const Remark& each : result.malformed) all.push_back({Diagnostic::Severity::Violated, "malformed", each});
  for (const Diagnostic& diagnostic : all) {
    results.push_back(result_of(diagnostic));
    if (seen.insert(diagnostic.rule).second) rules.emplace_back(Record{{"id", diagnostic.rule}});
  }
  List assumptions;
  for (const Check& check : result.report.checks) {
    for (const std::string& each : check.assumptions) assumptions.emplace_back(check.name + ": " + each);
  }
  const Record run{
      {"tool", Record{{"driver", Record{{"name", "understudy"}, {"rules", rules}}}}},
      {"results", results},
      {"properties", Record{{"verdict", verdict_name(result.report.verdict())}, {"assumptions", assumptions}}}};
  return to_json(Record{{"version", "2.1.0"}, {"runs", List{run}}}) + "\n";
}

}  // namespace understudy
