// A report for a terminal. It ends with the verdict, which is what stays on the screen.
#include "reports/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bundles/text.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"

namespace understudy {
namespace {

constexpr size_t kMostChecks = 30;
constexpr size_t kMostDifferences = 20;
constexpr size_t kMostNotes = 20;
constexpr size_t kSectionRoom = 30'000;
constexpr size_t kLabelWidth = 13;

// The parameters of an SGR escape sequence.
constexpr std::string_view kBold = "1", kFaint = "2", kRed = "31", kGreen = "32", kYellow = "33", kReversed = "7";

std::string paint(std::string_view text, std::string_view style, bool colour) {
  return colour && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::string_view tint(Verdict verdict) {
  if (verdict == Verdict::DifferenceFound) return kRed;
  return verdict == Verdict::NoDifferenceFound ? kGreen : kYellow;
}

std::string cell_text(char sign, std::string_view label, const Excerpt& text, bool colour) {
  // The legacy is what is right.
  const std::string_view style = sign == '-' ? kGreen : kRed;
  return paint(fmt::format("{} {:{}}{}", sign, label, kLabelWidth, text.before), style, colour) +
         paint(text.differing, fmt::format("{};{}", style, kReversed), colour) + paint(text.after, style, colour) +
         "\n";
}

std::string gutter(const Cell& cell) { return fmt::format("{:>{}} | ", cell.place, kLabelWidth - 3); }

std::string listing_text(const std::vector<Row>& rows, bool colour) {
  std::string out, added;
  for (const Row& row : rows) {
    if (row.same || (!row.legacy && !row.replacement)) {
      const Cell cell = row.legacy.value_or(Cell{"…"});
      out += std::exchange(added, "") + "  " + paint(gutter(cell), kFaint, colour);
      out += cell.text.before + cell.text.after + "\n";
      continue;
    }
    if (row.legacy) out += cell_text('-', gutter(*row.legacy), row.legacy->text, colour);
    if (row.replacement) added += cell_text('+', gutter(*row.replacement), row.replacement->text, colour);
  }
  return out + added;
}

// Without colour, a caret finds the place in a long line. Only ASCII is sure to take one column a character.
std::string caret_line(const Row& row) {
  if (!row.legacy || !row.replacement) return "";
  if (row.legacy->text.differing.empty() && row.replacement->text.differing.empty()) return "";
  const std::u32string lead = code_points(row.replacement->text.before);
  const bool narrow = std::ranges::all_of(lead, [](char32_t point) { return point < 0x80 || point == U'…'; });
  return narrow && lead.size() >= 16 ? std::string(2 + kLabelWidth + lead.size(), ' ') + "^\n" : "";
}

std::string indented(std::string_view lines) {
  std::string out;
  for (const std::string& line : split(lines.substr(0, lines.size() - 1), '\n')) out += "  " + line + "\n";
  return out;
}

std::string checks_text(const Report& report, bool colour) {
  std::vector<const Check*> checks = worst_first(report);
  std::erase_if(checks, [](const Check* check) { return check->verdict() == Verdict::Skipped; });
  const size_t total = checks.size();
  checks.resize(std::min(total, kMostChecks));
  size_t standing_width = 0, name_width = 0, method_width = 0;
  for (const Check* check : checks) {
    standing_width = std::max(standing_width, standing(*check).size());
    name_width = std::max(name_width, visible(check->name, 40).size());
    method_width = std::max(method_width, method_phrase(*check).size());
  }
  std::string out;
  for (const Check* check : checks) {
    const std::string word =
        paint(fmt::format("{:{}}", standing(*check), standing_width), tint(check->verdict()), colour);
    const std::string phrase = scope_phrase(*check);
    const std::string scope =
        check->scope.empty() ? "" : paint((phrase.size() > 40 ? "\n          " : "  ") + phrase, kFaint, colour);
    out += fmt::format("  {}  {:{}}  {:{}}  {}{}\n", word, visible(check->name), name_width, method_phrase(*check),
                       method_width, cases_phrase(*check), scope);
  }
  return total > checks.size() ? out + "  … " + left_out_phrase(total - checks.size(), "check") + "\n" : out;
}

}  // namespace

std::string fact_text(const Fact& fact, std::string_view indent, bool colour) {
  std::string out;
  for (const std::string& line : fact.lines) {
    const std::string label = fmt::format("{:{}}", out.empty() ? fact.label : "", kLabelWidth);
    out += fmt::format("{}{}{}\n", indent, paint(label, kFaint, colour), line);
  }
  return out;
}

std::string contrast_text(const Contrast& contrast, std::string_view legacy_label, std::string_view replacement_label,
                          bool colour) {
  std::string place = contrast.at;
  if (contrast.listing)
    place += fmt::format("{}(- {}, + {})", place.empty() ? "" : " ", legacy_label, replacement_label);
  std::string out = place.empty() ? "" : fact_text({"at", {place}}, "  ", colour);
  if (contrast.listing) {
    out += listing_text(contrast.rows, colour);
  } else {
    std::string added;
    for (const Row& row : contrast.rows) {
      const bool first = &row == contrast.rows.data();
      if (row.legacy) out += cell_text('-', first ? legacy_label : "", row.legacy->text, colour);
      if (row.replacement) added += cell_text('+', first ? replacement_label : "", row.replacement->text, colour);
      if (!colour) added += caret_line(row);
    }
    out += added;
  }
  for (const std::string& remark : contrast.remarks) {
    out += fact_text({"", {paint("(" + remark + ")", kFaint, colour)}}, "  ", false);
  }
  return out;
}

std::string difference_body(const Check& check, const Difference& difference, bool colour) {
  std::string out = fact_text(call_fact(check, difference), "  ", colour);
  for (const Contrast& contrast : contrasts(difference)) {
    out += contrast_text(contrast, expected_side(difference), "replacement", colour);
  }
  for (const Fact& fact : difference_facts(check, difference)) out += fact_text(fact, "  ", colour);
  return difference.id.empty() ? out : out + fact_text({"id", {visible(difference.id)}}, "  ", colour);
}

std::string difference_text(const Check& check, const Difference& difference, bool colour) {
  return fmt::format("{} {}\n{}", paint(difference_title(check, difference), kBold, colour),
                     paint("(" + method_phrase(check) + ")", kFaint, colour),
                     indented(difference_body(check, difference, colour)));
}

std::string section_text(const Section& section, size_t room, bool colour) {
  if (section.total == 0) return "";
  std::string out = paint(section.title, kBold, colour) + "\n";
  const size_t shown = append_within(out, room, section.notes, [&](const Note& note) {
    const std::string text = note.about + (note.about.empty() ? "" : ": ") + joined(note.lines, "\n      ");
    return (note.alarming ? paint("  ! " + text, kYellow, colour) : "  - " + text) + "\n";
  });
  return shown < section.total ? out + "  … " + left_out_phrase(section.total - shown, section.noun) + "\n" : out;
}

std::string text_report(const Report& report, bool colour) {
  std::vector<std::string> blocks{"", checks_text(report, colour)};
  for (const Fact& fact : compared_facts(report)) blocks[0] += fact_text(fact, "", colour);

  const Findings found = findings(report, &Check::differences, kMostDifferences);
  for (const auto& [check, difference] : found.chosen) blocks.push_back(difference_text(*check, *difference, colour));
  if (found.total > found.chosen.size()) {
    blocks.push_back("… " + left_out_phrase(found.total - found.chosen.size(), "difference") + "\n");
  }
  if (found.total > 0 && !found.chosen[0].difference->id.empty()) {
    blocks.push_back(fmt::format("{}\n  {}\n", kApproveAdvice, approve_command(*found.chosen[0].difference)));
  }
  for (const Section& section : sections(report, kMostNotes)) {
    blocks.push_back(section_text(section, kSectionRoom, colour));
  }

  std::string& last = blocks.emplace_back(report.seed ? fmt::format("Seed: {}\n", *report.seed) : "");
  if (const std::string outcome = fail_under_sentence(report); !outcome.empty()) last += outcome + "\n";
  const Verdict verdict = report.verdict();
  last += fmt::format("{}. {}.\n", paint(verdict_phrase(verdict), fmt::format("{};{}", kBold, tint(verdict)), colour),
                      totals_phrase(report));
  std::erase(blocks, "");
  return joined(blocks, "\n");
}

}  // namespace understudy
