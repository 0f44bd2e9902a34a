#include "prove/check/check.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>
#include <tuple>

#include "bundles/error.hpp"
#include "bundles/parallel.hpp"
#include "bundles/text.hpp"
#include "prove/check/effects.hpp"
#include "prove/contracts/checker.hpp"
#include "prove/temporal/checker.hpp"

namespace understudy {
namespace {

using Severity = Diagnostic::Severity;

// An error that is at no line of a file is thrown again, and ends the run.
Remark malformed_of(const Error& error) {
  static const std::regex place(R"(^([^\n]{1,1000}?):(\d{1,9})(?::(\d{1,9}))?: )");
  std::cmatch found;
  if (!std::regex_search(error.what(), found, place) || !fs::is_regular_file(found.str(1))) throw error;
  return {fs::weakly_canonical(fs::absolute(found.str(1))), std::stoi(found[2]),
          found[3].matched ? std::stoi(found[3]) : 1, found.suffix()};
}

// Gives what was malformed. Of several other Errors, the first item's is thrown, whichever thread met it.
std::vector<Remark> run_all(size_t items, const CheckOptions& options, const std::function<void(size_t)>& work) {
  std::vector<std::optional<Error>> errors(items);
  for_each_in_parallel(items, options.jobs.value_or(core_count()), [&](size_t item, size_t) {
    try {
      work(item);
    } catch (const Error& error) {
      errors[item] = error;
    }
  });
  std::vector<Remark> malformed;
  for (const std::optional<Error>& error : errors) {
    if (error) malformed.push_back(malformed_of(*error));
  }
  return malformed;
}

std::vector<CheckedFile> read_all(const std::vector<fs::path>& paths, const CheckOptions& options,
                                  std::vector<Remark>& malformed) {
  std::vector<std::optional<CheckedFile>> read(paths.size());
  malformed = run_all(paths.size(), options, [&](size_t i) {
    const std::optional<SourceFile> source = SourceFile::read(paths[i]);
    if (!fs::exists(paths[i])) fail("{}: there is no such file or folder", shown(paths[i]));
    if (!source) fail("{}: `check` reads TypeScript, JavaScript, Python, Ruby, C and Java", shown(paths[i]));
    read[i] = {paths[i], *source, directives_in(*source, paths[i])};
  });
  std::vector<CheckedFile> files;
  for (std::optional<CheckedFile>& file : read) {
    if (file) files.push_back(std::move(*file));
  }
  return files;
}

// Effects are judged for all files at once. So a file that turns out malformed is left out, and the rest start again.
std::vector<std::vector<Judgement>> judge_all(const std::vector<fs::path>& paths, CheckOptions options,
                                              std::vector<Remark>& malformed) {
  std::vector<CheckedFile> files = read_all(paths, options, malformed);
  const auto is_malformed = [&](const CheckedFile& file) {
    return std::ranges::count(malformed, file.path, &Remark::file) > 0;
  };
  for (;;) {
    // These would lack what was left out.
    if (!malformed.empty()) options.new_baseline = options.quint = fs::path();
    std::vector<CheckJob> jobs;
    for (const Checker checker : {effect_jobs, contract_jobs, temporal_jobs})
      std::ranges::move(checker(files, options), std::back_inserter(jobs));
    std::vector<std::vector<Judgement>> found(jobs.size());
    for (Remark& each : run_all(jobs.size(), options, [&](size_t i) { found[i] = jobs[i](); })) {
      if (std::ranges::count(malformed, each.file, &Remark::file) == 0) malformed.push_back(std::move(each));
    }
    if (std::erase_if(files, is_malformed) == 0) return found;
  }
}

Difference difference_of(const Diagnostic& diagnostic) {
  const Remark& remark = diagnostic.remark;
  std::vector<std::string> lines = {remark_text(remark)};
  for (const Remark& step : diagnostic.steps) lines.push_back(remark_text(step));
  return {.at = fmt::format("{}:{}:{}", shown(remark.file), remark.line, remark.column),
          .input = Record{{"args", List{}}},
          .legacy = Record{{"contract", diagnostic.rule}},
          .replacement = Record{{"violation", remark.message}},
          .from = fmt::format("static:{}:{}", shown(remark.file), remark.line),
          .hint = joined(lines, "\n")};
}

void conclude(Judgement& judgement) {
  Check& check = judgement.check;
  const bool has_differences = !check.differences.empty();
  std::vector<std::string> reasons;
  for (const Diagnostic& diagnostic : judgement.diagnostics) {
    if (diagnostic.severity == Severity::Unproved) reasons.push_back(remark_text(diagnostic.remark));
    if (diagnostic.severity == Severity::Violated && !has_differences)
      check.differences.push_back(difference_of(diagnostic));
  }
  if (!check.reason && !reasons.empty()) check.reason = joined(reasons, "\n");
  if (check.verdict() == Verdict::Inconclusive && reasons.empty()) {
    const std::string why = check.name + ": " + check.reason.value_or("nothing was checked");
    judgement.diagnostics.push_back({Severity::Unproved, check.runner, {judgement.file, 1, 1, why}});
  }
  set(check.scope, "file", shown(judgement.file));
}

}  // namespace

CheckResult check_files(const std::vector<fs::path>& paths, const CheckOptions& options) {
  CheckResult result;
  std::vector<std::vector<Judgement>> found = judge_all(paths, options, result.malformed);
  std::set<std::string> checked;
  std::map<std::string, int> namesakes;
  for (std::vector<Judgement>& judgements : found) {
    for (Judgement& judgement : judgements) {
      if (Check& check = judgement.check; !check.name.empty()) {
        conclude(judgement);
        checked.insert(judgement.file.native());
        const int count = ++namesakes[check.runner + " " + check.name];
        if (count > 1) check.name += fmt::format(" #{}", count);
        result.report.checks.push_back(std::move(check));
      }
      std::ranges::move(judgement.diagnostics, std::back_inserter(result.diagnostics));
    }
  }
  for (const Remark& each : result.malformed) {
    checked.insert(each.file.native());
    result.report.checks.push_back(
        {.name = shown(each.file), .level = "f4", .runner = "check", .reason = remark_text(each)});
  }
  for (const fs::path& path : paths) {
    // With an error, a file may have gone unchecked for what it imports.
    if (checked.contains(path.native()) || !result.malformed.empty()) continue;
    result.report.checks.push_back({.name = shown(path),
                                    .level = "f4",
                                    .runner = "check",
                                    .reason = "nothing is declared here; add a contract or an effect, or use --infer",
                                    .skipped = true});
  }
  std::ranges::stable_sort(result.diagnostics, {}, [](const Diagnostic& diagnostic) {
    return std::tie(diagnostic.remark.file.native(), diagnostic.remark.line, diagnostic.remark.column);
  });
  return result;
}

}  // namespace understudy
