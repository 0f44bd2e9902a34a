#include "search/survey.hpp"

#include <algorithm>

#include "bundles/bundle.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

// Measuring slows a program down.
constexpr double kSlowdown = 10;

std::set<int64_t> lines_in(const Value& numbers) {
  std::set<int64_t> lines;
  if (!numbers.is(Kind::List)) return lines;
  for (const Value& number : numbers.list()) {
    if (number.is(Kind::Int)) lines.insert(number.integer());
  }
  return lines;
}

// Ends the last unit with the question.
void ask(Batch& batch) {
  batch.text() += R"("op":"$coverage","args":[])";
  batch.end_request();
}

Value answer(const Batch& batch) {
  const Batch::Unit& last = batch.units.back();
  const Value reply = last.fate == Fate::Answered ? parse_members(batch.reply(last.first + last.count - 1)) : Record();
  return reply["return"].is(Kind::Record) ? reply["return"] : Record();
}

}  // namespace

std::vector<std::string> files_loaded_by(Session& session) {
  Batch batch;
  batch.begin_unit(SIZE_MAX, false);
  ask(batch);
  session.run(batch);
  const Value report = answer(batch);
  std::vector<std::string> files;
  for (const Member& file : report.record()) files.push_back(file.key);
  return files;
}

Survey::Survey(const Host& host, const Translator& translator, bool invented)
    : host_(host), translator_(translator), confined_(invented ? open(Inputs::Invented) : nullptr) {}

std::unique_ptr<Session> Survey::open(Inputs inputs) const {
  return host_.open({inputs, true, host_.launch().timeout * kSlowdown});
}

// One process sees both ways of a branch best, so recorded examples join the explored ones where they can.
void Survey::add(std::vector<Example> examples) {
  if (confined_) examples = run(*confined_, std::move(examples));
  std::erase_if(examples, [](const Example& example) { return example.from == kExplored; });
  if (examples.empty()) return;
  if (!free_) free_ = open(Inputs::Real);
  run(*free_, std::move(examples));
}

// Returns those that the sandbox stopped, or that were not run.
std::vector<Example> Survey::run(Session& session, std::vector<Example> examples) {
  // A stateful trace has a process to itself, which must be asked before it ends.
  const auto is_apart = [&](const Example& example) {
    return std::ranges::any_of(example.steps,
                               [&](const Step& step) { return translator_.route(step.call).subject->stateful; });
  };
  std::vector<Example> unanswered;
  for (size_t first = 0; first < examples.size();) {
    size_t end = first + 1;
    while (!is_apart(examples[first]) && end < examples.size() && !is_apart(examples[end])) ++end;
    Batch batch;
    for (size_t i = first; i < end; ++i) translator_.add(batch, examples[i], true);
    ask(batch);
    session.run(batch);
    std::vector<Example> answered;
    for (const Batch::Unit& unit : batch.units)
      (unit.fate == Fate::Answered ? answered : unanswered).push_back(std::move(examples[first++]));
    // A failure ends the process, and what it had reached is lost with it.
    answered.size() < batch.units.size() ? void(run(session, std::move(answered))) : enter(answer(batch));
  }
  return unanswered;
}

// A process knows only what it reached itself, so something is missed if every process missed it.
void Survey::enter(const Value& report) {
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

std::vector<CoveredFile> Survey::files() const {
  std::vector<CoveredFile> all;
  for (const auto& [path, missed] : files_) {
    CoveredFile& file = all.emplace_back(CoveredFile{path, missed.of, {missed.lines.begin(), missed.lines.end()}});
    std::ranges::set_difference(missed.lines_or_branches, missed.lines, std::back_inserter(file.missed_branches));
  }
  return all;
}

}  // namespace understudy
