#include "record/unreached.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "search/program_text.hpp"
#include "search/survey.hpp"

namespace understudy {
namespace {

void list_gaps(const std::string& name, const CoveredFile& file, const std::string& which, GapList& gaps) {
  const auto add = [&](int64_t line, const std::string& what) {
    gaps.add({"unreached", "", fmt::format("{}:{}", name, line), fmt::format("{} reaches {}", which, what),
              "add a call that does to the driver or to --inputs"});
  };
  const std::vector<int64_t>& lines = file.missed_lines;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    add(lines[first], last == first ? "this line" : fmt::format("lines {} to {}", lines[first], lines[last]));
  }
  for (const int64_t line : file.missed_branches) {
    if (!std::ranges::binary_search(lines, line + 1)) add(line, "one branch of this condition");
  }
}

}  // namespace

std::vector<FileCoverage> list_unreached(const std::vector<Ground>& grounds, bool sampled,
                                         std::vector<Example> invented, const Host& legacy,
                                         const Translator& translator, GapList& gaps) {
  Survey survey(legacy, translator, !invented.empty());
  std::vector<Example> examples = std::move(invented);
  for (const Ground& ground : grounds) examples.insert(examples.end(), ground.seeds.begin(), ground.seeds.end());
  survey.add(std::move(examples));
  std::vector<FileCoverage> coverage;
  for (const CoveredFile& file : survey.files()) {
    const std::string name = stored_name(file.path, legacy.launch().program.root);
    coverage.push_back({name, file.lines, file.lines - file.missed_lines.size()});
    list_gaps(name, file, sampled ? "no example in a sample" : "no example", gaps);
  }
  return coverage;
}

}  // namespace understudy
