#include "record/unreached.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "search/invent/grounds.hpp"
#include "search/probes.hpp"

namespace understudy {
namespace {

using Files = std::map<std::string, Unreached>;

Files measure(const std::vector<Example>& examples, const Host& legacy, const Head& head, Inputs inputs) {
  Sessions sessions = legacy.open(1, 1, {inputs, true});
  const Translator translator(head, legacy.launch().program, sessions[0]->greeting);
  // The counts die with a process, so traces that would each get their own share one here.
  Batch batch;
  for (const Example& example : examples) translator.add(batch, example, true);
  for (Batch::Unit& unit : batch.units) unit.fresh = false;
  sessions[0]->run(batch);
  return unreached_in(legacy, *sessions[0]);
}

// A branch that one run never came to is not among its missed branches, but its line is among its missed lines.
void keep_what_both_missed(Unreached& first, const Unreached& second) {
  const auto missed = [](const Unreached& run, int64_t line) {
    return run.missed_lines.contains(line) || run.missed_branches.contains(line);
  };
  std::set<int64_t> branches = first.missed_branches;
  branches.insert(second.missed_branches.begin(), second.missed_branches.end());
  std::erase_if(branches, [&](int64_t line) { return !missed(first, line) || !missed(second, line); });
  first.missed_branches = std::move(branches);
  std::erase_if(first.missed_lines, [&](int64_t line) { return !second.missed_lines.contains(line); });
}

void list_gaps(const std::string& file, const Unreached& unreached, const std::string& which, GapList& gaps) {
  const auto add = [&](int64_t line, const std::string& what, uint64_t count) {
    gaps.add({"unreached", "", fmt::format("{}:{}", file, line), fmt::format("{} reaches {}", which, what),
              "add a call that does to the driver or to --inputs", count});
  };
  const std::set<int64_t>& lines = unreached.missed_lines;
  for (auto first = lines.begin(); first != lines.end();) {
    const auto last = std::adjacent_find(first, lines.end(), [](int64_t a, int64_t b) { return b != a + 1; });
    const int64_t end = last == lines.end() ? *lines.rbegin() : *last;
    add(*first, end == *first ? "this line" : fmt::format("lines {} to {}", *first, end), 1);
    first = lines.upper_bound(end);
  }
  for (const int64_t line : unreached.missed_branches) {
    if (!lines.contains(line + 1)) add(line, "one branch of this condition", 1);
  }
}

}  // namespace

std::vector<FileCoverage> list_unreached(const std::vector<Ground>& grounds, bool sampled,
                                         const std::vector<Example>& invented, const Host& legacy, const Head& head,
                                         GapList& gaps) {
  std::vector<Example> real;
  for (const Ground& ground : grounds) real.insert(real.end(), ground.seeds.begin(), ground.seeds.end());
  Files files = measure(real, legacy, head, Inputs::Real);
  if (!files.empty() && !invented.empty()) {
    for (auto& [file, unreached] : measure(invented, legacy, head, Inputs::Invented)) {
      if (const auto [known, is_new] = files.try_emplace(file, unreached); !is_new)
        keep_what_both_missed(known->second, unreached);
    }
  }
  std::vector<FileCoverage> coverage;
  for (const auto& [path, unreached] : files) {
    // A file outside the project goes by its name alone, so that a bundle holds no path of one machine.
    const fs::path relative = fs::path(path).lexically_relative(legacy.launch().program.root);
    const std::string file = relative.empty() || *relative.begin() == ".." ? fs::path(path).filename() : relative;
    coverage.push_back({file, unreached.lines, unreached.lines - unreached.missed_lines.size()});
    list_gaps(file, unreached, sampled ? "no example in a sample" : "no example", gaps);
  }
  return coverage;
}

}  // namespace understudy
