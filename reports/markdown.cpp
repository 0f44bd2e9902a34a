// A report for a pull-request comment. Users' text appears only as code, in which no forge reads markup, links,
// mentions or quick actions.
#include "reports/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "bundles/text.hpp"
#include "reports/text.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

// GitHub takes 65,536 characters. The rest is for the headings and notices that lie outside each part's room.
constexpr size_t kRoom = 62'000;
constexpr size_t kChecksRoom = 6'000;
constexpr size_t kSectionsRoom = 24'000;
constexpr size_t kMostDifferences = 25;
constexpr size_t kMostNotes = 20;

// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string code(std::string_view text) {
  if (text.empty()) return "";
  const bool pad = text.front() == '`' || text.back() == '`' || text.front() == ' ';
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(text, 1), pad ? " " : "", text);
}

// A table is split into cells before its code is read.
std::string code_cell(const std::string& text) { return code(boost::replace_all_copy(text, "|", "\\|")); }

std::string left_out(size_t count, std::string_view noun) {
  return count == 0 ? "" : fmt::format("_{}._\n\n", left_out_phrase(count, noun));
}

std::string_view badge(Verdict verdict) {
  if (verdict == Verdict::DifferenceFound) return "❌";
  if (verdict == Verdict::NoDifferenceFound) return "✅";
  return verdict == Verdict::Skipped ? "➖" : "⚠️";
}

std::string head(const Report& report) {
  std::string out = fmt::format("## {} understudy: {}\n\n{}.\n\n", badge(report.verdict()),
                                verdict_phrase(report.verdict()), totals_phrase(report));
  if (const std::string outcome = fail_under_sentence(report); !outcome.empty()) out += outcome + "\n\n";
  std::string facts;
  for (const Fact& fact : compared_facts(report)) facts += fmt::format("- {}: {}\n", fact.label, code(fact.lines[0]));
  if (report.seed) facts += fmt::format("- seed: {}\n", *report.seed);
  return facts.empty() ? out : out + facts + "\n";
}

std::string checks_table(const Report& report) {
  if (report.checks.empty()) return "";
  std::string out = "| Result | Check | Level | Cases | Scope |\n|---|---|---|---|---|\n";
  const size_t shown = append_within(out, kChecksRoom, worst_first(report), [](const Check* check) {
    return fmt::format("| {} {} | {} | {} | {} | {} |\n", badge(check->verdict()), standing(*check),
                       code_cell(visible(check->name)), code_cell(method_phrase(*check)), cases_phrase(*check),
                       code_cell(scope_phrase(*check)));
  });
  return out + "\n" + left_out(report.checks.size() - shown, "check");
}

std::string differences(const Report& report, size_t room) {
  const Findings found = findings(report, &Check::differences, kMostDifferences);
  if (found.total == 0) return "";
  std::string out = "### Differences\n\n";
  const size_t shown = append_within(out, room, found.chosen, [](const Finding& finding) {
    return fmt::format("#### {}\n\n{}", code(difference_title(*finding.check, *finding.difference)),
                       code_block("diff", difference_body(*finding.check, *finding.difference, false)));
  });
  out += left_out(found.total - shown, "difference");
  if (found.chosen[0].difference->id.empty()) return out;
  return fmt::format("{}{}\n\n{}", out, kApproveAdvice,
                     code_block("sh", approve_command(*found.chosen[0].difference) + "\n"));
}

std::string note_item(const Note& note) {
  std::string out = fmt::format("- {}{}{}{}\n", note.alarming ? "⚠️ " : "", code(note.about),
                                note.about.empty() ? "" : ": ", code(note.lines[0].empty() ? " " : note.lines[0]));
  if (note.lines.size() == 1) return out;
  const std::string rest = joined({note.lines.begin() + 1, note.lines.end()}, "\n  ");
  return out + fmt::format("  {0}\n  {1}\n  {0}\n", fence_for(rest, 3), rest);
}

// The rules have first call on the room, and no section may take all that is left.
std::string qualifications(const Report& report) {
  const std::vector<Section> all = sections(report, kMostNotes);
  std::vector<std::string> parts(all.size());
  size_t room = kSectionsRoom;
  for (const bool rules : {true, false}) {
    for (size_t i = 0; i < all.size(); ++i) {
      const Section& section = all[i];
      if (section.total == 0 || (section.topic == Section::Topic::Rules) != rules) continue;
      std::string notes;
      const size_t shown = append_within(notes, room / (rules ? 2 : 3), section.notes, note_item);
      room -= notes.size();
      parts[i] = fmt::format("### {}\n\n{}\n{}", section.title, notes, left_out(section.total - shown, section.noun));
    }
  }
  return joined(parts, "");
}

}  // namespace

std::string code_block(std::string_view language, std::string_view lines) {
  return fmt::format("{0}{1}\n{2}{0}\n\n", fence_for(lines, 3), language, lines);
}

std::string markdown_report(const Report& report) {
  const std::string start = head(report) + checks_table(report);
  const std::string end = qualifications(report);
  std::string out = start + differences(report, kRoom - start.size() - end.size()) + end;
  out.pop_back();
  return out;
}

}  // namespace understudy
