#include "record/recheck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "bundles/json.hpp"
#include "bundles/noise.hpp"
#include "search/replay.hpp"

namespace understudy {
namespace {

// An operation that showed noise is replayed this many times in all, since noise can repeat by chance.
constexpr int kRounds = 4;
// The most by which the coarse clock that `time` reads lags.
constexpr std::chrono::milliseconds kClockTick(10);

// Whether an example holds a time of day, or the seconds since 1970 of about now.
bool may_hold_time(std::string_view line) {
  static const std::string epoch = std::to_string(std::time(nullptr)).substr(0, 6);
  const auto fits = [](char c, char wanted) { return wanted == '0' ? c >= '0' && c <= '9' : c == wanted; };
  return line.find(epoch) != line.npos || !std::ranges::search(line, std::string_view("0:00:00"), fits).empty();
}

class Recheck {
 public:
  Recheck(ExampleSet& examples, const Host& legacy, const Head& head, size_t jobs, GapList& gaps, Inputs inputs)
      : examples_(examples), legacy_(legacy), head_(head), jobs_(jobs), gaps_(gaps), inputs_(inputs) {}

  void run() {
    if (!legacy_.has_shim()) let_clock_move();
    for (round_ = 0; round_ < kRounds && (round_ == 0 || !noisy_.empty()); ++round_) {
      std::vector<size_t> chosen;
      for (size_t i = 0; i < examples_.size(); ++i) {
        if (round_ == 0 || is_noisy(examples_[i])) chosen.push_back(i);
      }
      if (!chosen.empty()) replay_round(chosen);
    }
    if (!noisy_.empty()) spread_and_list();
  }

 private:
  // No shim answers this program's clock, and a time in whole seconds shows as noise only in a later second.
  void let_clock_move() {
    for (size_t i = 0; i < examples_.size(); ++i) {
      text_.scan(examples_[i]);
      if (std::ranges::none_of(text_.steps, may_hold_time, &StepText::output)) continue;
      std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()) +
                                    kClockTick);
      return;
    }
  }

  bool is_noisy(std::string_view line) {
    text_.scan(line);
    const auto noisy = [&](const StepText& step) {
      return noisy_.contains(fmt::format("{}{}", step.subject, step.op));
    };
    return std::ranges::any_of(text_.steps, noisy);
  }

  void replay_round(const std::vector<size_t>& chosen) {
    const Sessions sessions = legacy_.open(jobs_, chosen.size(), inputs_);
    const Translator translator(head_, legacy_.launch().program, sessions[0]->greeting);
    size_t next = 0;
    const auto next_block = [&](std::string& block) {
      for (block.clear(); next < chosen.size() && block.size() < (size_t{128} << 10); ++next) {
        block.append(examples_[chosen[next]]) += '\n';
      }
      return !block.empty();
    };
    std::mutex mutex;
    std::vector<std::pair<size_t, Example>> amended;
    const auto unmatched = [&](Trial& trial, uint64_t position) {
      const std::lock_guard lock(mutex);
      if (amend(trial)) amended.emplace_back(chosen[position], std::move(trial.example));
    };
    Progress progress("recheck", chosen.size());
    replay({next_block, unmatched, progress}, sessions, translator);
    for (const auto& [index, example] : amended) replace(index, example);
    examples_.sort();
  }

  void replace(size_t index, const Example& example) {
    examples_.remove(index);
    if (!example.steps.empty()) examples_.add(example);
  }

  // Returns whether it changed the example.
  bool amend(Trial& trial) {
    bool changed = false;
    for (size_t i = 0; i < trial.example.steps.size(); ++i) {
      Step& step = trial.example.steps[i];
      const bool ran = i < trial.outcomes.size();
      if (ran && trial.outcomes[i].mismatches.empty()) continue;
      const std::string key = to_json(step.call.subject) + to_json(step.call.op);
      changed = true;
      if (!ran || !same_ending(step.seen, trial.run.seen[i])) {
        gaps_.add({"unreproducible", step.call.name(), "",
                   "calls were left out, because a fresh legacy process " +
                       (ran ? ending(trial.run.seen[i]) : "kept failing") + " instead",
                   "if a test mocks a dependency, list that under `externals:`; if calls depend on earlier ones, set "
                   "`stateful: true`",
                   trial.example.steps.size() - i});
        trial.example.steps.resize(i);
        noisy_.try_emplace(key);
        break;
      }
      const size_t known = step.noise.size();
      for (const Mismatch& mismatch : trial.outcomes[i].mismatches) {
        // A mock answers so soon that only the replay shows that the legacy does not wait for it.
        const Value* unawaited = find(trial.run.seen[i], "unawaited");
        if (unawaited && mismatch.at.size() == 3 && mismatch.at[0].name == "calls" &&
            mismatch.at[2].name == "awaited") {
          set(step.seen, "unawaited", *unawaited);
          continue;
        }
        if (step.noise.size() > known && covers(parse_path(step.noise.back()), mismatch.at)) continue;
        for (const Noise& noise : noise_of(mismatch, step.seen, trial.run.seen[i])) {
          const std::string path = path_text(noise.path);
          if (std::ranges::count(step.noise, path) > 0) continue;
          step.noise.push_back(path);
          found_.try_emplace(step.call.name() + path, noise);
          // It matched before, so it is random, and may have matched by chance in any other example too.
          if (std::set<std::string>& everywhere = noisy_[key]; round_ > 0) everywhere.insert(path);
        }
      }
    }
    return changed;
  }

  static bool same_ending(const Observation& a, const Observation& b) {
    const auto both = [&](const char* key) { return (find(a, key) != nullptr) == (find(b, key) != nullptr); };
    return both("return") && both("error") &&
           (!find(a, "error") || (*find(a, "error"))["type"] == (*find(b, "error"))["type"]);
  }

  static std::string ending(const Observation& seen) {
    if (const Value* error = find(seen, "error")) return "raised " + to_json((*error)["type"]);
    return find(seen, "return") ? "returned" : find(seen, "hang") ? "hung" : "crashed";
  }

  void spread_and_list() {
    for (size_t index = 0, count = examples_.size(); index < count; ++index) {
      if (!is_noisy(examples_[index])) continue;
      Example example = parse_example(examples_[index]);
      for (auto& [call, seen, noise] : example.steps) {
        const auto random = noisy_.find(to_json(call.subject) + to_json(call.op));
        if (random == noisy_.end()) continue;
        std::set<std::string> paths = random->second;
        paths.insert(noise.begin(), noise.end());
        noise.assign(paths.begin(), paths.end());
        std::set<std::string> listed;
        for (const std::string& path : noise) {
          const auto known = found_.find(call.name() + path);
          if (known == found_.end()) continue;
          const std::string general = path_text(known->second.general);
          if (!listed.insert(general).second) continue;
          gaps_.add({"noise", call.name(), general, "the legacy itself does not reproduce this, so it is not compared",
                     fmt::format("add to `compare:` {{ op: {}, path: {}, {} }}", to_json(call.name()), to_json(general),
                                 rules_.try_emplace(call.name() + general, known->second.rule).first->second)});
        }
      }
      replace(index, example);
    }
    examples_.sort();
  }

  ExampleSet& examples_;
  const Host& legacy_;
  const Head& head_;
  size_t jobs_;
  GapList& gaps_;
  Inputs inputs_;
  int round_ = 0;
  ExampleText text_;
  // The operations that showed noise, by their quoted names, with the paths that are noise in all their examples.
  std::map<std::string, std::set<std::string>> noisy_;
  std::map<std::string, Noise> found_;        // by operation and path
  std::map<std::string, std::string> rules_;  // by operation and general path
};

}  // namespace

void recheck(ExampleSet& examples, const Host& legacy, const Head& head, size_t jobs, GapList& gaps, Inputs inputs) {
  Recheck(examples, legacy, head, jobs, gaps, inputs).run();
}

}  // namespace understudy
