#include "verify/adequacy/coverage.hpp"

#include <algorithm>
#include <set>

#include "bundles/json.hpp"

namespace understudy {
namespace {

constexpr std::string_view kNotMeasured = "this kind of program does not report its coverage";
// Measuring slows a program down.
constexpr double kSlowdown = 10;

using Lines = std::set<int64_t>;

Lines lines_in(const Value& numbers) {
  Lines lines;
  if (!numbers.is(Kind::List)) return lines;
  for (const Value& number : numbers.list()) {
    if (number.is(Kind::Int)) lines.insert(number.integer());
  }
  return lines;
}

// A process knows only what it reached itself, so something is missed if every process missed it.
class Survey {
 public:
  explicit Survey(const Translator& translator) : translator_(translator) {}

  // Returns those that the sandbox stopped, or that were not run.
  std::vector<Example> run(Session& session, std::vector<Example> examples) {
    std::vector<Example> unanswered;
    for (size_t first = 0; first < examples.size();) {
      Batch batch;
      // A stateful trace has a process to itself, which must be asked before it ends.
      const bool apart = is_apart(examples[first]);
      size_t end = first + 1;
      while (!apart && end < examples.size() && !is_apart(examples[end])) ++end;
      for (size_t i = first; i < end; ++i) translator_.add(batch, examples[i], true);
      batch.text() += R"("op":"$coverage","args":[])";
      batch.end_request();
      session.run(batch);
      std::vector<Example> answered;
      for (const Batch::Unit& unit : batch.units) {
        (unit.fate == Fate::Answered ? answered : unanswered).push_back(std::move(examples[first++]));
      }
      // A failure ends the process, and what it had reached is lost with it.
      if (answered.size() < batch.units.size()) {
        run(session, std::move(answered));
        continue;
      }
      const Batch::Unit& last = batch.units.back();
      enter(Value(parse_members(batch.reply(last.first + last.count - 1)))["return"]);
    }
    return unanswered;
  }

  std::vector<CoveredFile> files() const {
    std::vector<CoveredFile> all;
    for (const auto& [path, missed] : files_) {
      CoveredFile& file = all.emplace_back(CoveredFile{path, missed.of, {missed.lines.begin(), missed.lines.end()}});
      std::ranges::set_difference(missed.lines_or_branches, missed.lines, std::back_inserter(file.missed_branches));
    }
    return all;
  }

 private:
  struct Missed {
    uint64_t of;
    Lines lines, lines_or_branches;
  };

  bool is_apart(const Example& example) const {
    const auto stateful = [&](const Step& step) { return translator_.route(step.call).subject->stateful; };
    return std::ranges::any_of(example.steps, stateful);
  }

  void enter(const Value& report) {
    if (!report.is(Kind::Record)) return;
    for (const auto& [path, file] : report.record()) {
      if (!file["lines"].is(Kind::Int)) continue;
      Missed now{static_cast<uint64_t>(file["lines"].integer()), lines_in(file["missed_lines"]),
                 lines_in(file["missed_branches"])};
      now.lines_or_branches.insert(now.lines.begin(), now.lines.end());
      Missed& missed = files_.try_emplace(path, now).first->second;
      std::erase_if(missed.lines, [&](int64_t line) { return !now.lines.contains(line); });
      std::erase_if(missed.lines_or_branches, [&](int64_t line) { return !now.lines_or_branches.contains(line); });
    }
  }

  const Translator& translator_;
  std::map<std::string, Missed> files_;
};

}  // namespace

Coverage replacement_coverage(ComparisonRun& run) {
  if (!run.host.measures_coverage()) return {.unmeasured = std::string(kNotMeasured)};
  Launch launch = run.host.launch();
  launch.coverage = true;
  launch.timeout *= kSlowdown;
  const Host host(launch);
  Survey survey(run.translator);
  // One process sees both ways of a branch best, so recorded examples join the explored ones where they can.
  const std::unique_ptr<Session> confined = run.bundle.explored_count() > 0 ? host.open(Inputs::Invented) : nullptr;
  std::unique_ptr<Session> free;
  run.bundle.rewind();
  for (std::string block; run.bundle.next_block(block);) {
    std::vector<Example> examples;
    for (std::string_view rest = block; !rest.empty();) examples.push_back(parse_example(take_example(rest)));
    if (confined) examples = survey.run(*confined, std::move(examples));
    std::erase_if(examples, [](const Example& example) { return example.from == kExplored; });
    if (examples.empty()) continue;
    if (!free) free = host.open();
    survey.run(*free, std::move(examples));
  }
  Coverage coverage{survey.files()};
  if (coverage.files.empty()) coverage.unmeasured = kNotMeasured;
  return coverage;
}

}  // namespace understudy
