// A report as plain lines, and those lines within Markdown, JUnit XML and HTML.
#include <fmt/core.h>
#include <tinyxml2.h>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "reports/writers.hpp"

namespace understudy {

std::string text_report(const Report& report, bool /*colour*/) {
  std::string out;
  const auto shown = [](const Value& value) { return abridged(to_json(value), 500); };
  for (const Check& check : report.checks) {
    out += fmt::format("{} {}: {}, {}\n", shown(check.name), check.level, verdict_name(check.verdict()),
                       counted(check.cases, "case"));
    if (check.reason) out += fmt::format("  {}\n", shown(*check.reason));
    for (const Difference& one : check.differences) {
      out += fmt::format("  {} x{} {} at {}\n    legacy      {}\n    replacement {}\n", one.id, one.count,
                         shown(one.input), shown(one.at), shown(one.legacy), shown(one.replacement));
    }
  }
  for (const std::string& rule : report.rules) out += fmt::format("rule: {}\n", shown(rule));
  for (const Gap& gap : report.gaps) out += fmt::format("gap: {}\n", shown(to_value(gap)));
  return out.append(verdict_name(report.verdict())).append("\n");
}

std::string markdown_report(const Report& report) { return "```\n" + text_report(report, false) + "```\n"; }

std::string junit_report(const Report& report) {
  tinyxml2::XMLPrinter xml;
  xml.OpenElement("testsuite");
  xml.PushAttribute("name", "understudy");
  xml.PushAttribute("tests", 1);
  xml.PushAttribute("failures", report.exit_status() == 0 ? 0 : 1);
  xml.PushAttribute("errors", 0);
  xml.OpenElement("testcase");
  xml.PushAttribute("name", "report");
  xml.OpenElement(report.exit_status() == 0 ? "system-out" : "failure");
  xml.PushText(text_report(report, false).c_str());
  for (int open = 3; open > 0; --open) xml.CloseElement();
  return xml.CStr();
}

std::string html_report(const Report& report) {
  tinyxml2::XMLPrinter xml;
  xml.OpenElement("pre");
  xml.PushText(text_report(report, false).c_str());
  xml.CloseElement();
  return std::string("<!doctype html><meta charset=\"utf-8\">") + xml.CStr();
}

}  // namespace understudy
