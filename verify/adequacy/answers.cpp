// The five answers, for people and as JSON.
#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "reports/markdown.hpp"
#include "reports/outline.hpp"
#include "reports/visible.hpp"
#include "reports/wording.hpp"
#include "reports/writers.hpp"
#include "verify/adequacy.hpp"

namespace understudy {
namespace {

using MutantFate = Mutant::Fate;

// Five of these fit in a comment on a pull request.
constexpr size_t kMarkdownRoom = 12'000;
constexpr size_t kTextRoom = 100'000;
constexpr size_t kMostLinesNamed = 30;
constexpr size_t kMostDiffLines = 12;

std::string_view fate_name(MutantFate fate) { return kMutantFates.at(static_cast<size_t>(fate)); }

// Those that might be survivors count against the score.
size_t judged(const MutationRun& run) {
  return run.mutants.size() - run.count(MutantFate::DidNotLoad) - run.count(MutantFate::NotRun);
}

// Rounded down, so that 100% means all.
double percent(uint64_t part, uint64_t whole) {
  const uint64_t thousandths = whole == 0 ? 1000 : part * 1000 / whole;
  return static_cast<double>(thousandths) / 10;
}

uint64_t reached(const CoveredFile& file) {
  return file.lines - std::min<uint64_t>(file.missed_lines.size(), file.lines);
}

bool is_generated(const Check& check) { return check.level != "f0"; }

struct Answer {
  std::string_view title;
  std::vector<std::string> entries;  // each of whole lines, and fit to show

  template <typename... Args>
  void add(fmt::format_string<Args...> format, Args&&... args) {
    entries.push_back("  " + visible(fmt::format(format, std::forward<Args>(args)...), 600) + "\n");
  }
};

std::string lines_phrase(const std::vector<int64_t>& lines) {
  std::vector<std::string> words;
  for (size_t i = 0; i < std::min(lines.size(), kMostLinesNamed); ++i) words.push_back(std::to_string(lines[i]));
  return joined(words, ", ") +
         (lines.size() > words.size() ? fmt::format(" and {} more", lines.size() - words.size()) : "");
}

Answer coverage_answer(const Adequacy& adequacy) {
  Answer answer{"Coverage"};
  const auto add = [&](std::string_view side, const std::string& file, uint64_t part, uint64_t lines) {
    answer.add("{:<12} {}: {} of {} ({:g}%)", side, file, part, counted(lines, "line"), percent(part, lines));
  };
  for (const FileCoverage& file : adequacy.legacy) add("legacy", file.file, file.reached, file.lines);
  if (adequacy.legacy.empty()) answer.add("legacy       not measured: `record` stored no coverage");
  for (const CoveredFile& file : adequacy.replacement.files) {
    add("replacement", shown(file.path), reached(file), file.lines);
    if (!file.missed_lines.empty()) answer.add("{:15}not reached: {}", "", lines_phrase(file.missed_lines));
    if (!file.missed_branches.empty()) answer.add("{:15}one way only: {}", "", lines_phrase(file.missed_branches));
  }
  if (adequacy.replacement.files.empty()) answer.add("replacement  not measured: {}", adequacy.replacement.unmeasured);
  return answer;
}

Answer generated_answer(const Adequacy& adequacy) {
  Answer answer{"Generated checks"};
  answer.add("{}: {} recorded, {} explored", counted(adequacy.examples, "example"),
             adequacy.examples - adequacy.explored, adequacy.explored);
  answer.add("{} declared; {} mined, which fail nothing unless promoted", counted(adequacy.contracts, "guarantee"),
             counted(adequacy.invariants, "invariant"));
  for (const Check& check : adequacy.report.checks) {
    if (!is_generated(check) || check.skipped) continue;
    answer.add("{}  {}  {}  {}", standing(check), check.name, method_phrase(check), cases_phrase(check));
  }
  return answer;
}

Answer levels_answer(const Adequacy& adequacy) {
  Answer answer{"Level reached"};
  for (const auto& [op, level, verdict, examples] : adequacy.levels) {
    const auto* const known = std::ranges::find(kLevels, level, &Level::name);
    const std::string name = known == kLevels.end() ? "none" : fmt::format("{} {}", level, known->method);
    const std::string but = verdict == Verdict::NoDifferenceFound ? "" : fmt::format("; {}", verdict_name(verdict));
    answer.add("{:<22} {}, with {}{}", name, op, counted(examples, "example"), but);
  }
  return answer;
}

std::string mutant_entry(const Mutant& mutant) {
  std::string out = fmt::format("\n  {}:{}: {} ({}){}\n", visible(mutant.file), mutant.line, fate_name(mutant.fate),
                                mutant.kind, mutant.detail.empty() ? "" : ": " + visible(mutant.detail));
  std::string_view rest = mutant.diff;
  rest.remove_prefix(rest.find('\n', rest.find("\n@@ -") + 1) + 1);
  std::map<char, size_t> count;
  while (!rest.empty()) {
    std::string line(take_line(rest));
    std::erase(line, '\r');
    std::ranges::replace(line, '\t', ' ');
    const size_t number = ++count[line[0]];
    if (number <= kMostDiffLines)
      out += fmt::format("{} {}\n", line[0], number < kMostDiffLines ? visible(line.substr(1), 300) : "…");
  }
  return out;
}

Answer mutation_answer(const Adequacy& adequacy) {
  Answer answer{"Mutation strength"};
  if (!adequacy.mutation) {
    answer.add("not measured; give --mutant");
    return answer;
  }
  const MutationRun& run = *adequacy.mutation;
  const size_t killed = run.count(MutantFate::Killed);
  if (judged(run) == 0) {
    answer.add("not measured: {}", run.mutants.empty() ? "its files hold nothing to mutate; name others with --source"
                                                       : "no mutant could be judged");
  } else {
    answer.add("{} of {} killed ({:g}%), in {}", killed, counted(judged(run), "mutant"), percent(killed, judged(run)),
               joined(run.files, ", "));
  }
  if (run.shard) answer.add("this is shard {} of {}", run.shard.text(), counted(run.all_mutants, "mutant"));
  if (const size_t count = run.count(MutantFate::DidNotLoad)) answer.add("not counted: {} that did not load", count);
  if (const size_t count = run.count(MutantFate::NotRun))
    answer.add("not counted: {} that did not fit in --budget", count);
  for (const Mutant& mutant : run.mutants) {
    if (!mutant.diff.empty()) answer.entries.push_back(mutant_entry(mutant));
  }
  return answer;
}

Answer risks_answer(const Adequacy& adequacy) {
  Answer answer{"Remaining risks"};
  for (const auto& [kind, about, detail] : adequacy.risks) {
    answer.add("{}: {}{}{}", kind, about, about.empty() ? "" : ": ", detail);
  }
  return answer;
}

std::string for_people(const Adequacy& adequacy, bool markdown) {
  Answer compared{"Adequacy"};
  for (const Fact& fact : compared_facts(adequacy.report)) compared.add("{:<12} {}", fact.label, fact.lines[0]);
  compared.add("{}. {}.", verdict_phrase(adequacy.report.verdict()), totals_phrase(adequacy.report));
  std::string out;
  for (const auto& [title, entries] : {compared, coverage_answer(adequacy), generated_answer(adequacy),
                                       levels_answer(adequacy), mutation_answer(adequacy), risks_answer(adequacy)}) {
    std::string body;
    const size_t count =
        append_within(body, markdown ? kMarkdownRoom : kTextRoom, entries, [](std::string entry) { return entry; });
    if (count < entries.size()) body += "  … " + left_out_phrase(entries.size() - count, "item") + "\n";
    out += markdown ? fmt::format("{} {}\n\n{}", out.empty() ? "##" : "###", title, code_block("diff", body))
                    : fmt::format("{}\n{}\n", title, body);
  }
  out.pop_back();
  return out;
}

template <typename Items, typename Convert>
List listed(const Items& items, Convert convert) {
  List list;
  for (const auto& item : items) list.emplace_back(convert(item));
  return list;
}

// Source code need not be UTF-8, and JSON must be.
Value or_null(const std::string& text) { return text.empty() ? Value() : Value(readable(text)); }

Value mutation_value(const MutationRun& run) {
  const double score = percent(run.count(MutantFate::Killed), judged(run));
  Record members{{"files", listed(run.files, readable)}, {"score", judged(run) == 0 ? Value() : score}};
  for (size_t i = 0; i < kMutantFates.size(); ++i)
    members.push_back({std::string(kMutantFates.at(i)), run.count(static_cast<MutantFate>(i))});
  members.push_back(
      {"mutants", listed(run.mutants, [&](const Mutant& mutant) {
         return Record{
             {"number", mutant.number},     {"file", readable(mutant.file)},  {"line", mutant.line},
             {"kind", mutant.kind},         {"fate", fate_name(mutant.fate)}, {"detail", or_null(mutant.detail)},
             {"diff", or_null(mutant.diff)}};
       })});
  return members;
}

Value coverage_value(const Adequacy& adequacy) {
  const auto of_legacy = [](const FileCoverage& file) {
    return Record{{"file", file.file}, {"lines", file.lines}, {"reached", file.reached}};
  };
  const auto of_replacement = [&](const CoveredFile& file) {
    Record members = of_legacy({shown(file.path), file.lines, reached(file)});
    members.push_back({"missed_lines", listed(file.missed_lines, std::identity())});
    members.push_back({"missed_branches", listed(file.missed_branches, std::identity())});
    return members;
  };
  const std::vector<CoveredFile>& files = adequacy.replacement.files;
  return Record{{"legacy", adequacy.legacy.empty() ? Value() : listed(adequacy.legacy, of_legacy)},
                {"replacement", files.empty() ? Value() : listed(files, of_replacement)}};
}

Value as_value(const Adequacy& adequacy) {
  List checks;
  for (const Check& check : adequacy.report.checks) {
    if (!is_generated(check)) continue;
    checks.emplace_back(Record{{"name", check.name},
                               {"level", check.level},
                               {"runner", check.runner},
                               {"verdict", verdict_name(check.verdict())},
                               {"cases", check.cases}});
  }
  const auto of_level = [](const Adequacy::Reached& each) {
    return Record{{"op", each.op},
                  {"level", or_null(each.level)},
                  {"verdict", verdict_name(each.verdict)},
                  {"examples", each.examples}};
  };
  const auto of_risk = [](const Adequacy::Risk& risk) {
    return Record{{"kind", risk.kind}, {"about", or_null(risk.about)}, {"detail", readable(risk.detail)}};
  };
  return Record{{"schema", 1},
                {"verdict", verdict_name(adequacy.report.verdict())},
                {"bundle", adequacy.report.bundle},
                {"coverage", coverage_value(adequacy)},
                {"generated", Record{{"recorded", adequacy.examples - adequacy.explored},
                                     {"explored", adequacy.explored},
                                     {"guarantees", adequacy.contracts},
                                     {"invariants", adequacy.invariants},
                                     {"checks", checks}}},
                {"levels", listed(adequacy.levels, of_level)},
                {"mutation", adequacy.mutation ? mutation_value(*adequacy.mutation) : Value()},
                {"risks", listed(adequacy.risks, of_risk)}};
}

}  // namespace

std::string adequacy_report(const Adequacy& adequacy, const std::string& format) {
  if (format == "github") return github_report(adequacy.report);
  if (format != "json") return for_people(adequacy, format == "markdown");
  Value document = as_value(adequacy);
  if (const std::optional<MutationRun>& run = adequacy.mutation; run && run->shard) {
    set(document.record(), "shard",
        Record{{"of", run->shard.text()},
               {"mutants", run->all_mutants},
               {"unused", listed(run->unused_files, readable)},
               {"unmeasured", readable(adequacy.replacement.unmeasured)},
               {"report", json_report(adequacy.report, false)}});
  }
  return to_json(document) + "\n";
}

}  // namespace understudy
