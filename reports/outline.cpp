#include "reports/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "bundles/text.hpp"
#include "reports/notation.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"

namespace understudy {
namespace {

using Topic = Section::Topic;

// Adds a note, or past the limit only counts it.
template <typename Make>
void add(Section& section, size_t limit, Make make) {
  if (section.total++ < limit) section.notes.push_back(make());
}

// Texts that checks have in common are said once.
class SharedTexts {
 public:
  void add(const std::string& text, const Check* check) {
    if (text.empty()) return;
    const auto [entry, fresh] = checks_.try_emplace(text);
    if (fresh) order_.emplace_back(entry);
    if (check) entry->second.push_back(check);
  }

  Section section(Section result, size_t limit) const {
    for (const auto& entry : order_) {
      understudy::add(result, limit, [&] { return Note{names(entry->second), split(entry->first, '\n')}; });
    }
    return result;
  }

 private:
  static std::string names(const std::vector<const Check*>& checks) {
    constexpr size_t kMostNames = 4;
    std::vector<std::string> parts;
    for (size_t i = 0; i < std::min(checks.size(), kMostNames); ++i) {
      const bool as_next = i + 1 < std::min(checks.size(), kMostNames) && checks[i + 1]->runner == checks[i]->runner &&
                           checks[i + 1]->level == checks[i]->level;
      parts.push_back(visible(checks[i]->name) + (as_next ? "" : " (" + method_phrase(*checks[i]) + ")"));
    }
    const size_t rest = checks.size() - parts.size();
    return joined(parts, ", ") + (rest > 0 ? " and " + counted(rest, "more check") : "");
  }

  using Checks = std::map<std::string, std::vector<const Check*>>;
  Checks checks_;
  std::vector<Checks::const_iterator> order_;
};

// A check that found a difference may also have been cut short, and is then listed with the inconclusive ones.
Section reasons(Section section, const Report& report, size_t limit) {
  SharedTexts texts;
  for (const Check& check : report.checks) {
    if (check.skipped == (section.topic == Topic::Skipped)) texts.add(reason_text(check), &check);
  }
  return texts.section(std::move(section), limit);
}

Section assumptions(const Report& report, size_t limit) {
  SharedTexts texts;
  for (const std::string& text : report.assumptions) texts.add(joined(visible_lines(text), "\n"), nullptr);
  for (const Check& check : report.checks) {
    for (const std::string& text : check.assumptions) texts.add(joined(visible_lines(text), "\n"), &check);
  }
  return texts.section({Topic::Assumptions, "Assumptions", "assumption"}, limit);
}

Section exclusions(const Report& report, size_t limit) {
  Section section{Topic::Excluded, "Excluded cases", "exclusion"};
  for (const Check& check : report.checks) {
    for (const Exclusion& exclusion : check.excluded) {
      add(section, limit, [&] {
        return Note{
            fmt::format("{} ({}), {}", visible(check.name), method_phrase(check), counted(exclusion.count, "case")),
            visible_lines(exclusion.reason)};
      });
    }
  }
  return section;
}

Section waived(const Report& report, size_t limit) {
  const Findings found = findings(report, &Check::waived, limit);
  Section section{Topic::Waived, "Waived differences", "waived difference", {}, found.total};
  for (const auto& [check, difference] : found.chosen) {
    section.notes.push_back(
        {difference_title(*check, *difference),
         {fmt::format("{} under waiver {}, such as {} (id {})", counted(difference->count, "case"),
                      visible(difference->waiver), call_notation(check->name, difference->input, 100),
                      visible(difference->id))}});
  }
  return section;
}

bool is_stale(const WaiverUse& waiver) { return waiver.expired || waiver.matched == 0; }

Note waiver_note(const WaiverUse& waiver) {
  std::string state = "covers " + counted(waiver.matched, "case");
  if (waiver.matched == 0) state = "no longer matches anything in this run; remove it if the difference is gone";
  if (waiver.expired)
    state = fmt::format("expired on {} and covers nothing; renew or remove it", visible(waiver.expires));
  std::string terms = fmt::format("approved by {} on {}", visible(waiver.approved_by), visible(waiver.date));
  if (!waiver.expired && !waiver.expires.empty()) terms += ", expires on " + visible(waiver.expires);
  if (!waiver.when.empty()) terms += ", when " + visible(waiver.when, 600);
  return {visible(waiver.id) + (waiver.op.empty() ? "" : " for " + visible(waiver.op)),
          {state, "reason: " + visible(waiver.reason, 1000), terms},
          is_stale(waiver)};
}

Section waivers(const Report& report, size_t limit) {
  Section section{Topic::Waivers, "Waivers", "waiver"};
  for (const bool stale : {true, false}) {
    for (const WaiverUse& waiver : report.waivers) {
      if (is_stale(waiver) == stale) add(section, limit, [&] { return waiver_note(waiver); });
    }
  }
  return section;
}

Section rules(const Report& report, size_t limit) {
  Section section{Topic::Rules, "Comparison rules", "rule"};
  for (const std::string& rule : report.rules) add(section, limit, [&] { return Note{"", visible_lines(rule)}; });
  return section;
}

Note gap_note(const Gap& gap) {
  std::string about = visible(gap.op);
  if (!gap.at.empty()) about += (about.empty() ? "" : " at ") + visible(gap.at);
  std::string kind = visible(gap.kind, 40);
  std::ranges::replace(kind, '_', ' ');
  if (gap.count > 1) kind += ", " + counted(gap.count, "time");
  Note note{about.empty() ? kind : fmt::format("{} ({})", about, kind), visible_lines(gap.detail)};
  if (!gap.remedy.empty()) std::ranges::move(visible_lines(gap.remedy), std::back_inserter(note.lines));
  return note;
}

Note unreached_note(const std::string& file, const std::map<int64_t, const Gap*>& by_line) {
  const Gap& first = *by_line.begin()->second;
  if (by_line.size() == 1) return gap_note(first);
  std::vector<std::string> lines;
  lines.reserve(by_line.size());
  for (const auto& [line, gap] : by_line) lines.push_back(std::to_string(line));
  return gap_note({first.kind, "", file,
                   "code that is not reached starts at lines " + abridged(joined(lines, ", "), 300), first.remedy});
}

Section gaps(const Report& report, size_t limit) {
  Section section{Topic::Gaps, "Gaps in the evidence", "gap"};
  // There may be hundreds of unreached lines, which must not crowd out the rest.
  std::map<std::string, std::map<int64_t, const Gap*>> unreached;  // by file and line
  for (const Gap& gap : report.gaps) {
    const size_t colon = gap.kind == "unreached" ? gap.at.rfind(':') : std::string::npos;
    if (colon == std::string::npos) {
      add(section, limit, [&] { return gap_note(gap); });
    } else {
      unreached[gap.at.substr(0, colon)][std::strtol(gap.at.c_str() + colon + 1, nullptr, 10)] = &gap;
    }
  }
  for (const auto& entry : unreached) add(section, limit, [&] { return unreached_note(entry.first, entry.second); });
  return section;
}

}  // namespace

std::vector<const Check*> worst_first(const Report& report) {
  std::vector<const Check*> checks;
  for (const std::string_view wanted : {"failed", "inconclusive", "waived", "passed", "skipped"}) {
    for (const Check& check : report.checks) {
      if (standing(check) == wanted) checks.push_back(&check);
    }
  }
  return checks;
}

Findings findings(const Report& report, std::vector<Difference> Check::*which, size_t limit) {
  Findings found;
  for (const Check& check : report.checks) found.total += (check.*which).size();
  std::vector<size_t> shares(report.checks.size());
  for (size_t left = std::min(limit, found.total); left > 0;) {
    for (size_t i = 0; i < shares.size() && left > 0; ++i) {
      if (shares[i] == (report.checks[i].*which).size()) continue;
      ++shares[i];
      --left;
    }
  }
  for (size_t i = 0; i < shares.size(); ++i) {
    const Check& check = report.checks[i];
    for (size_t k = 0; k < shares[i]; ++k) found.chosen.push_back({&check, &(check.*which)[k]});
  }
  return found;
}

std::vector<Section> sections(const Report& report, size_t limit) {
  return {reasons({Topic::Inconclusive, "Inconclusive", "reason"}, report, limit),
          reasons({Topic::Skipped, "Skipped", "reason"}, report, limit),
          exclusions(report, limit),
          waived(report, limit),
          waivers(report, 10 * limit),
          rules(report, 10 * limit),
          gaps(report, limit),
          assumptions(report, limit)};
}

}  // namespace understudy
