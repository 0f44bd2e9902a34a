// A report as one HTML page that needs no script and loads nothing. Users' text goes only between tags, never into an
// attribute.
#include <fmt/core.h>
#include <tinyxml2.h>

#include <algorithm>
#include <map>

#include "bundles/text.hpp"
#include "reports/contrast.hpp"
#include "reports/drawing.hpp"
#include "reports/html_style.hpp"
#include "reports/outline.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

using Topic = Section::Topic;

constexpr size_t kLevelsRoom = 1'000'000;
constexpr size_t kDifferencesRoom = 1'500'000;
constexpr size_t kDrawingsRoom = 600'000;
constexpr size_t kSectionRoom = 300'000;
constexpr size_t kMostDifferences = 200;
constexpr size_t kMostNotes = 500;
constexpr size_t kMostChecksInCell = 8;

std::string html(const std::string& text) {
  tinyxml2::XMLPrinter printer;
  printer.PushText(text.c_str());
  return printer.CStr();
}

// A browser drops a line feed that comes straight after <pre>.
std::string preformatted(const std::string& markup) { return "<pre>\n" + markup + "</pre>"; }

std::string left_out(size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("<p class=\"quiet\">{}.</p>\n", left_out_phrase(count, noun));
}

std::string facts_list(const std::vector<Fact>& facts) {
  std::string out;
  for (const Fact& fact : facts) {
    out += fmt::format("<dt>{}</dt><dd>{}</dd>\n", fact.label, preformatted(html(joined(fact.lines, "\n"))));
  }
  return out.empty() ? "" : "<dl>\n" + out + "</dl>\n";
}

// The checks of one name, by level. The last place is for levels that are none of ours.
struct Operation {
  std::string_view name;
  std::array<std::vector<const Check*>, kLevels.size() + 1> checks;
};

std::vector<Operation> operations(const Report& report) {
  std::vector<Operation> all;
  std::map<std::string_view, size_t> places;
  for (const Check* check : worst_first(report)) {
    const auto [place, fresh] = places.try_emplace(check->name, all.size());
    if (fresh) all.push_back({check->name});
    const size_t level = std::ranges::find(kLevels, check->level, &Level::name) - kLevels.begin();
    all[place->second].checks[level].push_back(check);
  }
  return all;
}

std::string level_cell(const std::vector<const Check*>& checks) {
  if (checks.empty()) return "<td class=\"quiet\">not run</td>";
  std::string out = "<td>";
  const size_t shown = std::min(checks.size(), kMostChecksInCell);
  for (size_t i = 0; i < shown; ++i) {
    const Check& check = *checks[i];
    out +=
        fmt::format(R"(<div><span class="standing {0}">{0}</span> {1})", standing(check), html(visible(check.runner)));
    if (check.verdict() != Verdict::Skipped) out += fmt::format("<small>{}</small>", cases_phrase(check));
    if (!check.scope.empty()) out += fmt::format("<small>{}</small>", html(scope_phrase(check)));
    out += "</div>";
  }
  return out + left_out(checks.size() - shown, "check") + "</td>";
}

std::string levels(const Report& report) {
  const std::vector<Operation> all = operations(report);
  std::vector<size_t> columns;
  std::string heads, claims;
  for (size_t level = 0; level <= kLevels.size(); ++level) {
    const bool listed = std::ranges::any_of(all, [&](const Operation& one) { return !one.checks[level].empty(); });
    const bool ours = level < kLevels.size();
    const std::string name = ours ? fmt::format("{} {}", kLevels[level].name, kLevels[level].method) : "other";
    if (listed) {
      columns.push_back(level);
      heads += fmt::format("<th>{}</th>", name);
    }
    if (ours) {
      const bool run = std::ranges::any_of(report.checks, [&](const Check& check) {
        return check.level == kLevels[level].name && check.verdict() != Verdict::Skipped;
      });
      claims += fmt::format("<dt>{}</dt><dd{}{}</dd>\n", name, run ? ">" : " class=\"quiet\"><b>Not run.</b> ",
                            kLevels[level].claim);
    }
  }
  std::string rows;
  const size_t shown = append_within(rows, kLevelsRoom, all, [&](const Operation& operation) {
    std::string row = fmt::format("<tr><th><code>{}</code></th>", html(visible(operation.name)));
    for (const size_t level : columns) row += level_cell(operation.checks[level]);
    return row + "</tr>\n";
  });
  return fmt::format(
      "<table class=\"levels\">\n<thead><tr><th>Operation</th>{}</tr></thead>\n<tbody>\n{}</tbody></table>\n{}"
      "<dl class=\"claims\">\n<dt><b>Level</b></dt><dd><b>What a pass claims</b></dd>\n{}</dl>\n",
      heads, rows, left_out(all.size() - shown, "operation"), claims);
}

std::string side_cell(const std::optional<Cell>& cell, std::string_view style) {
  if (!cell) return "<td></td>";
  const auto& [before, differing, after] = cell->text;
  const std::string mark = differing.empty() ? "" : "<mark>" + html(differing) + "</mark>";
  const std::string place = cell->place.empty() ? "" : "<code class=\"place\">" + cell->place + "</code>";
  return fmt::format("<td class=\"{}\"><div>{}{}</div></td>", style, place,
                     preformatted(html(before) + mark + html(after)));
}

std::string contrast_rows(const Contrast& contrast) {
  std::string out = "<tbody>\n";
  if (!contrast.at.empty())
    out += fmt::format("<tr><th colspan=\"2\">at <code>{}</code></th></tr>\n", html(contrast.at));
  for (const Row& row : contrast.rows) {
    if (row.legacy || row.replacement) {
      out += fmt::format("<tr>{}{}</tr>\n", side_cell(row.legacy, row.same ? "same" : "old"),
                         side_cell(row.replacement, row.same ? "same" : "new"));
    } else {
      out += "<tr class=\"quiet\"><td>…</td><td>…</td></tr>\n";
    }
  }
  for (const std::string& remark : contrast.remarks) {
    out += fmt::format("<tr><td colspan=\"2\"><small>{}</small></td></tr>\n", html(remark));
  }
  return out + "</tbody>\n";
}

std::string card(const Finding& finding, std::string_view style) {
  const Check& check = *finding.check;
  const Difference& difference = *finding.difference;
  std::string rows;
  for (const Contrast& contrast : contrasts(difference)) rows += contrast_rows(contrast);
  return fmt::format(
      "<article class=\"{}\">\n<div><h3>{}</h3><span class=\"quiet\">{} · {} · id <code>{}</code></span></div>\n{}"
      "<table class=\"sides\">\n<thead><tr><th>{}</th><th>replacement</th></tr></thead>\n{}</table>\n{}</article>\n",
      style, html(difference_title(check, difference)), html(method_phrase(check)), counted(difference.count, "case"),
      html(visible(difference.id)), facts_list({call_fact(check, difference)}), expected_side(difference), rows,
      facts_list(difference_facts(check, difference)));
}

std::string cards(const Findings& found, std::string_view style, std::string_view noun) {
  std::string out;
  const size_t shown =
      append_within(out, kDifferencesRoom, found.chosen, [&](const Finding& finding) { return card(finding, style); });
  return out + left_out(found.total - shown, noun);
}

std::string notes(const Section& section) {
  if (section.total == 0) return "<p class=\"quiet\">None.</p>\n";
  std::string out = "<ul>\n";
  const size_t shown = append_within(out, kSectionRoom, section.notes, [](const Note& note) {
    return fmt::format("<li{}>{}{}</li>\n", note.alarming ? " class=\"alarming\"" : "",
                       note.about.empty() ? "" : "<b>" + html(note.about) + "</b>", html(joined(note.lines, "\n")));
  });
  return out + "</ul>\n" + left_out(section.total - shown, section.noun);
}

std::string machines(const Report& report) {
  std::vector<const Check*> checks = worst_first(report);
  std::erase_if(checks, [](const Check* check) { return check->graph.empty(); });
  std::string out;
  const size_t shown = append_within(out, kDrawingsRoom, checks, [](const Check* check) {
    const std::optional<std::string> svg = svg_of(check->graph);
    return fmt::format("<figure>\n<figcaption><h3>{}</h3>{}</figcaption>\n{}</figure>\n", html(visible(check->name)),
                       !svg ? "<small>It is not drawn, since Graphviz's <code>dot</code> is missing or failed.</small>"
                       : check->differences.empty()
                           ? ""
                           : "<small>Red arrows are the steps of the shortest difference.</small>",
                       svg.value_or(""));
  });
  return out + left_out(checks.size() - shown, "machine");
}

struct Chapter {
  std::string_view title;
  size_t count;  // 0 for none to show
  std::string body;
};

std::vector<Chapter> chapters(const Report& report) {
  std::vector<Chapter> all;
  std::vector<Fact> compared = compared_facts(report);
  if (report.seed) compared.push_back({"seed", {std::to_string(*report.seed)}});
  if (!compared.empty()) all.push_back({"What was compared", 0, facts_list(compared)});
  if (!report.checks.empty()) all.push_back({"Levels reached", 0, levels(report)});
  if (const Findings found = findings(report, &Check::differences, kMostDifferences); found.total > 0) {
    const Difference& first = *found.chosen[0].difference;
    const std::string advice =
        fmt::format("<p>{}</p>\n<pre class=\"command\">{}</pre>\n", kApproveAdvice, html(approve_command(first)));
    all.push_back(
        {"Differences", found.total, cards(found, "failed", "difference") + (first.id.empty() ? "" : advice)});
  }
  if (std::string drawn = machines(report); !drawn.empty()) all.push_back({"State machines", 0, std::move(drawn)});
  for (const Section& section : sections(report, kMostNotes)) {
    // Whoever signs off needs to see that there are no waivers, rules, gaps or assumptions.
    if (section.total == 0 && section.topic < Topic::Waivers) continue;
    all.push_back({section.title, section.total,
                   section.topic == Topic::Waived
                       ? cards(findings(report, &Check::waived, kMostDifferences), "waived", section.noun)
                       : notes(section)});
  }
  return all;
}

}  // namespace

std::string html_report(const Report& report) {
  std::string contents, body;
  size_t number = 0;
  for (const Chapter& chapter : chapters(report)) {
    const std::string count = chapter.count == 0 ? "" : fmt::format(" <span>({})</span>", chapter.count);
    contents += fmt::format("<a href=\"#part-{}\">{}{}</a>\n", ++number, chapter.title, count);
    body += fmt::format("<section id=\"part-{}\">\n<h2>{}{}</h2>\n{}</section>\n", number, chapter.title, count,
                        chapter.body);
  }
  const std::string outcome = fail_under_sentence(report);
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>understudy: {0}</title>
<style>{1}</style>
</head>
<body>
<header class="{2}">
<p class="quiet">understudy report</p>
<h1>{0}</h1>
<p>{3}.</p>
{4}</header>
<nav>
{5}</nav>
<main>
{6}</main>
<footer><span>Reviewed by</span><span>Date</span><span>Signature</span></footer>
</body>
</html>
)",
                     verdict_phrase(report.verdict()), kHtmlStyle, verdict_name(report.verdict()),
                     totals_phrase(report), outcome.empty() ? "" : "<p>" + outcome + "</p>\n", contents, body);
}

}  // namespace understudy
