#include "search/live_oracle.hpp"

#include <algorithm>

#include "adapters/legacy.hpp"
#include "bundles/error.hpp"
#include "bundles/noise.hpp"
#include "bundles/parallel.hpp"
#include "bundles/secrets.hpp"
#include "search/invent/inventor.hpp"
#include "sources/grammar.hpp"

namespace understudy {
namespace {

// A difference counts once the legacy has given the same this many more times.
constexpr int kConfirmations = 2;
constexpr size_t kDoubtsAtOnce = 256;
constexpr size_t kLongestRound = 512;
constexpr Seconds kGrace{3};

void judge_afresh(Trial& trial, const Translator& translator) {
  Identities identities;
  trial.outcomes.clear();
  judge(trial, translator, identities);
}

bool needs_values(std::string_view reply) {
  const auto holds = [&](std::string_view text) { return reply.find(text) != reply.npos; };
  return holds(R"({"$opaque")") || holds(R"(,"c)") || holds(R"("refused")") ||
         !(reply.starts_with(R"("return")") || reply.starts_with(R"("error")"));
}

class LiveOracle final : public Oracle {
 public:
  LiveOracle(const Host& legacy, const ReplacementRun& run)
      : head_(run.translator.head()),
        old_(legacy, run.options.jobs, patience_with(legacy)),
        new_(run.host, run.options.jobs, std::nullopt),
        to_new_(run.translator) {
    in_parallel(2, [&](size_t side) { (side == 0 ? old_ : new_).sessions(true); });
    to_old_.emplace(head_, legacy.launch().program, old_.sessions(true)[0]->greeting);
    const std::vector<fs::path> files = files_of(legacy, *old_.sessions(true)[0]);
    accidents_.emplace(files, legacy.launch().program);
    for (const fs::path& file : files) dictionary.add_source(file);
    for (const fs::path& file : files_of(run.host, *new_.sessions(true)[0])) dictionary.add_source(file);
    dictionary.add_contracts(head_.declared.contracts);
  }

  void expect(const std::vector<Example>& seeds) override {
    std::vector<Run> runs = run_all(seeds, old_.sessions(true), *to_old_, true);
    for (size_t i = 0; i < seeds.size(); ++i) {
      Example example = seeds[i];
      example.steps.resize(adopt(example, runs[i]));
      for (size_t step = 0; step < example.steps.size(); ++step)
        accidents_->expect(example.steps[step], runs[i].extras[step]);
    }
  }

  // The legacy goes first, since the replacement must be given the reads that it made.
  std::vector<Examined> examine(std::vector<Example> examples, bool cover) override {
    std::vector<Examined> all(examples.size());
    if (cover)
      in_parallel(2, [&](size_t side) {
        side == 0 ? old_.will_cover(examples, *to_old_) : new_.will_cover(examples, to_new_);
      });
    std::vector<Run> runs = run_legacy(examples, cover || !old_.host.measures_coverage());
    std::vector<Example> usable;
    std::vector<Examined*> judged;
    for (size_t i = 0; i < all.size(); ++i) {
      if (cover) all[i].coverage = coverage_of(runs[i]);
      all[i].unusable = adopt_invented(examples[i], runs[i], *accidents_);
      if (examples[i].steps.empty()) continue;
      for (Step& step : examples[i].steps) prepare(step);
      usable.push_back(std::move(examples[i]));
      judged.push_back(&all[i]);
    }
    runs = run_all(usable, new_.sessions(true), to_new_, cover);
    std::vector<size_t> differing;
    for (size_t i = 0; i < usable.size(); ++i) {
      if (runs[i].seen.empty() && out_of_time()) continue;
      const StepCoverage own = cover ? coverage_of(runs[i]) : StepCoverage();
      for (size_t step = 0; step < own.size(); ++step) {
        for (const uint64_t piece : own[step]) judged[i]->coverage[step].push_back(mixed(piece, 1));
      }
      judged[i]->trial = {usable[i], std::move(runs[i])};
      judge_afresh(judged[i]->trial, to_new_);
      if (judged[i]->trial.differs()) differing.push_back(i);
    }
    if (!differing.empty()) confirm(differing, usable, judged);
    return all;
  }

  Matched screen(const Feed& next, const Listener& listener) override {
    Matched matched{0, std::vector<uint64_t>(to_new_.routes().size())};
    std::vector<Example> doubted;
    // Such a program answers only while it is waited for, so it gains nothing by a pipeline.
    if (old_.host.is_per_call() || new_.host.is_per_call()) {
      while (next(doubted, 32)) {
        std::vector<Examined> examined = examine(std::exchange(doubted, {}), false);
        listener(examined);
      }
      return matched;
    }
    // What was seen to differ just before the deadline must not get away.
    const auto examine_doubted = [&] {
      if (doubted.empty()) return;
      const Clock::time_point deadline = deadline_;
      set_deadline(std::max(deadline, after(kGrace)));
      std::vector<Examined> examined = examine(std::exchange(doubted, {}), false);
      set_deadline(deadline);
      listener(examined);
    };
    in_parallel(2, [&](size_t side) { (side == 0 ? old_ : new_).sessions(false); });
    const Sessions& olds = old_.sessions(false);
    const Sessions& news = new_.sessions(false);
    const size_t lanes = std::min(olds.size(), news.size());
    // Each lane has one round to work on while another is sifted.
    std::vector<Round> rounds(2 * lanes);
    size_t started = 0;
    size_t sifted = 0;
    size_t limit = 16;
    const auto start = [&] {
      Round& round = rounds[started % rounds.size()];
      round.examples.clear();
      limit = std::min(2 * limit, kLongestRound);
      if (!next(round.examples, limit)) return false;
      round.old_batch.clear();
      round.new_batch.clear();
      for (const Example& example : round.examples) to_old_->add(round.old_batch, example);
      olds[started % lanes]->submit(round.old_batch);
      for (const Example& example : round.examples) to_new_.add(round.new_batch, example);
      news[started++ % lanes]->submit(round.new_batch);
      return true;
    };
    // The first doubts are examined at once, so that a difference is reported early.
    size_t enough_doubts = 1;
    for (bool more = true; more || sifted < started;) {
      const bool pause = doubted.size() >= enough_doubts;  // `examine` may need the same processes
      while (more && !pause && started - sifted < rounds.size()) more = start();
      if (sifted < started) {
        olds[sifted % lanes]->collect();
        news[sifted % lanes]->collect();
        sift(rounds[sifted++ % rounds.size()], matched, doubted);
      } else if (pause) {
        examine_doubted();
        enough_doubts = std::min(4 * enough_doubts, kDoubtsAtOnce);
      }
    }
    examine_doubted();
    return matched;
  }

  void set_deadline(Clock::time_point deadline) override {
    deadline_ = deadline;
    old_.set_deadline(deadline);
    new_.set_deadline(deadline);
  }

  std::vector<const Sessions*> sessions() const override { return new_.started(); }

 private:
  struct Round {
    std::vector<Example> examples;
    Batch old_batch, new_batch;
  };

  bool out_of_time() const { return Clock::now() > deadline_; }

  // Coverage is dear, but only a call that asks for it says where its error was raised.
  std::vector<Run> run_legacy(const std::vector<Example>& examples, bool cover) {
    std::vector<Run> runs = run_all(examples, old_.sessions(true), *to_old_, cover);
    const auto raises = [](const Observation& seen) { return find(seen, "error") != nullptr; };
    std::vector<Example> raising;
    std::vector<Run*> replaced;
    for (size_t i = 0; !cover && i < runs.size(); ++i) {
      if (std::ranges::none_of(runs[i].seen, raises)) continue;
      raising.push_back(examples[i]);
      replaced.push_back(&runs[i]);
    }
    std::vector<Run> again = run_all(raising, old_.sessions(true), *to_old_, true);
    for (size_t i = 0; i < again.size(); ++i) *replaced[i] = std::move(again[i]);
    return runs;
  }

  void prepare(Step& step) const {
    redact_outputs(step.seen, step.call, head_, {});
    for (const Gap& gap : head_.gaps) {
      if (gap.kind == "noise" && !gap.at.empty() && gap.op == step.call.name()) step.noise.push_back(gap.at);
    }
  }

  // Leaves out of each comparison what the legacy does not reproduce.
  void confirm(const std::vector<size_t>& differing, const std::vector<Example>& usable,
               const std::vector<Examined*>& judged) {
    std::vector<Example> again;
    again.reserve(differing.size());
    for (const size_t i : differing) again.push_back(usable[i]);
    old_.set_deadline(Clock::time_point::max());
    for (int round = 0; round < kConfirmations; ++round) {
      std::vector<Run> runs = run_all(again, old_.sessions(true), *to_old_, false);
      for (size_t i = 0; i < again.size(); ++i) {
        Trial own{again[i], std::move(runs[i])};
        judge_afresh(own, *to_old_);
        if (!own.differs()) continue;
        for (size_t step = 0; step < own.outcomes.size(); ++step) {
          for (const Mismatch& mismatch : own.outcomes[step].mismatches) {
            std::vector<std::string>& noise = again[i].steps[step].noise;
            if (mismatch.at.size() == 1 && mismatch.at[0].name == "error") noise.emplace_back("return");
            for (const Noise& each : noise_of(mismatch, own.example.steps[step].seen, own.run.seen[step]))
              noise.push_back(path_text(each.general));
          }
        }
        Trial& trial = judged[differing[i]]->trial;
        trial.example = again[i];
        judge_afresh(trial, to_new_);
      }
    }
    old_.set_deadline(deadline_);
  }

  bool same_text(Round& round, size_t index) const {
    const Batch::Unit& old_unit = round.old_batch.units[index];
    const Batch::Unit& new_unit = round.new_batch.units[index];
    std::vector<Step>& steps = round.examples[index].steps;
    for (size_t i = 0; i < steps.size(); ++i) {
      const Route& route = new_unit.count == 1 ? to_new_.routes()[new_unit.operation] : to_new_.route(steps[i].call);
      if (!route.replies_verbatim) return false;
      const std::string_view reply = round.old_batch.reply(old_unit.first + i);
      if (reply != round.new_batch.reply(new_unit.first + i) || needs_values(reply)) return false;
      if (steps[i].call.op == kNew && reply.starts_with(R"("error")")) steps.resize(i + 1);  // there is no object
    }
    return true;
  }

  bool same_values(const Round& round, size_t index) const {
    Trial trial{round.examples[index]};
    Run old_run = to_old_->read(round.old_batch, round.old_batch.units[index], trial.example);
    if (adopt(trial.example, old_run) < trial.example.steps.size()) return false;
    trial.run = to_new_.read(round.new_batch, round.new_batch.units[index], trial.example);
    judge_afresh(trial, to_new_);
    return trial.matches();
  }

  void sift(Round& round, Matched& matched, std::vector<Example>& doubted) const {
    for (size_t i = 0; i < round.examples.size(); ++i) {
      const Batch::Unit& unit = round.new_batch.units[i];
      const bool answered = round.old_batch.units[i].fate == Fate::Answered && unit.fate == Fate::Answered;
      if (!answered || !(same_text(round, i) || same_values(round, i))) {
        doubted.push_back(std::move(round.examples[i]));
        continue;
      }
      ++matched.units;
      const std::vector<Step>& steps = round.examples[i].steps;
      for (const Step& step : steps) ++matched.calls[unit.count == 1 ? unit.operation : to_new_.route(step.call).index];
    }
  }

  const Head& head_;
  Sandboxed old_, new_;
  std::optional<Translator> to_old_;
  const Translator& to_new_;
  std::optional<Accidents> accidents_;
  Clock::time_point deadline_ = Clock::time_point::max();
};

}  // namespace

std::unique_ptr<Host> find_legacy(const Project& project, const ReplacementRun& run, std::string& absence) {
  if (!fs::exists(project.boundary)) {
    absence = fmt::format("there is no {}", shown(project.boundary));
    return nullptr;
  }
  const Boundary boundary = load_boundary(project);
  try {
    Launch launch = with_options(legacy_launch(boundary, Seconds(run.options.timeout)), run.options);
    launch.environment = run.translator.head().environment;
    auto legacy = std::make_unique<Host>(std::move(launch));
    // A command's script is missed only when it runs.
    const Program& program = legacy->launch().program;
    for (const std::string& word : program.words) {
      const bool script = grammar_of(word) && word.find_first_of(" =") == word.npos;
      const bool missing = &word == program.words.data() ? find_executable(word, program.root).empty()
                                                         : script && !fs::exists(program.root / word);
      if (!legacy->has_shim() && missing) fail("{}: there is no {}", program.place, word);
    }
    return legacy;
  } catch (const Error& error) {
    absence = error.what();
    return nullptr;
  }
}

std::unique_ptr<Oracle> live_oracle(const Host& legacy, const ReplacementRun& run) {
  return std::make_unique<LiveOracle>(legacy, run);
}

}  // namespace understudy
