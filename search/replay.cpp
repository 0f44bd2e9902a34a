#include "search/replay.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

#include "bundles/bundle.hpp"
#include "bundles/parallel.hpp"
#include "bundles/secrets.hpp"

namespace understudy {
namespace {

// Shares the lines of a feed out among threads.
class Cursor {
 public:
  explicit Cursor(const ReplayJob& job) : job_(job) {}

  // Returns the position of the first.
  std::optional<uint64_t> take(size_t limit, std::string& lines) {
    const std::lock_guard lock(mutex_);
    if (rest_.empty() && !ended_) {
      ended_ = !job_.next_block(block_);
      rest_ = ended_ ? std::string_view() : block_;
    }
    if (ended_) return std::nullopt;
    const char* const start = rest_.data();
    const uint64_t first = position_;
    for (; position_ - first < limit && !rest_.empty(); ++position_) take_line(rest_);
    lines.assign(start, rest_.data());
    return first;
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }

 private:
  const ReplayJob& job_;
  std::mutex mutex_;
  std::string block_;
  std::string_view rest_;
  uint64_t position_ = 0;
  bool ended_ = false;
};

// A small number or a short word is more likely an argument of its own than the id that it happens to equal.
bool could_be_id(const Value& value) {
  return value.is(Kind::String) ? value.string().size() >= 4 : value.is(Kind::Int) && value.integer() >= 1000;
}

class Replayer {
 public:
  Replayer(const ReplayJob& job, Cursor& cursor, Session& session, const Translator& translator)
      : job_(job), cursor_(cursor), session_(session), translator_(translator) {
    matched.calls.resize(translator.routes().size());
  }

  void run() {
    run_pipelined(session_,
                  {[&](Batch& batch, size_t slot, size_t limit) { return fill(batch, slots_.at(slot), limit); },
                   [&](const Batch& batch, size_t slot) { judge_batch(batch, slots_.at(slot)); }});
    for (const auto& [position, line] : stepwise_) run_stepwise(position, line);
  }

  Matched matched;

 private:
  struct Sent {
    std::string_view line;
    uint64_t position;
    size_t first_step, step_count;
    std::optional<Example> example;  // if it was parsed to be sent
  };
  struct Expected {
    const Route* route;
    std::string_view reply;  // empty if no text can be known to match
  };
  struct Slot {
    std::string lines;
    std::vector<Sent> units;
    std::vector<Expected> steps;
  };

  bool fill(Batch& batch, Slot& slot, size_t limit) {
    std::optional<uint64_t> position = cursor_.take(limit, slot.lines);
    if (!position) return false;
    slot.units.clear();
    slot.steps.clear();
    for (std::string_view rest = slot.lines; !rest.empty(); ++*position)
      add(batch, slot, take_example(rest), *position);
    return true;
  }

  void add(Batch& batch, Slot& slot, std::string_view line, uint64_t position) {
    text_.scan(line);
    routes_.clear();
    for (const StepText& step : text_.steps) routes_.push_back(last_route_ = &translator_.route(step, last_route_));
    if (text_.trace && std::ranges::any_of(routes_, [](const Route* route) { return route->how.has_placeholders(); })) {
      stepwise_.emplace_back(position, line);
      return;
    }
    Sent& sent = slot.units.emplace_back(Sent{line, position, slot.steps.size(), routes_.size()});
    for (size_t i = 0; i < routes_.size(); ++i) {
      const StepText& step = text_.steps[i];
      const bool by_text = routes_[i]->replies_verbatim && !needs_values(step);
      slot.steps.push_back({routes_[i], by_text ? step.output : ""});
    }
    if (!translator_.add_verbatim(batch, text_, routes_))
      translator_.add(batch, sent.example.emplace(parse_example(line)));
  }

  // An opaque value equals nothing; and changed arguments and calls to externals may have to be mapped first.
  static bool needs_values(const StepText& step) {
    const bool opaque =
        step.output.find('$') != std::string_view::npos && step.output.find(R"({"$opaque")") != std::string_view::npos;
    return opaque || step.has_effects || !step.noise.empty();
  }

  void judge_batch(const Batch& batch, Slot& slot) {
    for (size_t u = 0; u < slot.units.size(); ++u) {
      const Batch::Unit& unit = batch.units[u];
      Sent& sent = slot.units[u];
      const Expected* const steps = &slot.steps[sent.first_step];
      bool same_text = unit.fate == Fate::Answered;
      for (size_t i = 0; same_text && i < sent.step_count; ++i) {
        same_text = !steps[i].reply.empty() && steps[i].reply == batch.reply(unit.first + i);
      }
      if (same_text) {
        ++matched.units;
        for (size_t i = 0; i < sent.step_count; ++i) ++matched.calls[steps[i].route->index];
        continue;
      }
      Trial trial{sent.example ? std::move(*sent.example) : parse_example(sent.line)};
      trial.run = translator_.read(batch, unit, trial.example);
      across_calls_.keep_only_distinctness();
      judge(trial, translator_, across_calls_);
      settle(trial, sent.position);
    }
    job_.progress.advance(slot.units.size());
  }

  // Where ids are placeholders, a later step must be passed the id that this program gave, not the legacy's.
  void run_stepwise(uint64_t position, const std::string& line) {
    Trial trial{parse_example(line)};
    Example sent = trial.example;
    Identities identities;
    const auto own_id = [&](const Value& part) {
      const Value* own = could_be_id(part) ? identities.replacement_for(part) : nullptr;
      return own ? *own : part;
    };
    const bool fresh = std::ranges::any_of(
        sent.steps, [&](const Step& step) { return translator_.route(step.call).subject->stateful; });
    if (fresh) session_.restart();
    Batch batch;
    for (size_t i = 0; i < sent.steps.size() && !trial.run.failed(); ++i) {
      Call& call = sent.steps[i].call;
      call.args = rewritten(call.args, own_id).list();
      call.kwargs = rewritten(call.kwargs, own_id).record();
      batch.clear();
      batch.begin_unit(translator_.route(call).index, false);
      translator_.add_step(batch, sent, i);
      if (i + 1 == sent.steps.size()) translator_.add_drops(batch, sent);
      session_.run(batch);
      if (batch.units[0].fate == Fate::NotRun) break;
      uint32_t request = 0;
      translator_.read_step(batch, batch.units[0], sent, request, trial.run);
      judge(trial, translator_, identities);
    }
    if (fresh) session_.restart();
    settle(trial, position);
    job_.progress.advance(1);
  }

  void settle(Trial& trial, uint64_t position) {
    if (!trial.matches()) return job_.unmatched(trial, position);
    ++matched.units;
    for (const Step& step : trial.example.steps) ++matched.calls[translator_.route(step.call).index];
  }

  const ReplayJob& job_;
  Cursor& cursor_;
  Session& session_;
  const Translator& translator_;
  std::array<Slot, 2> slots_;
  ExampleText text_;
  std::vector<const Route*> routes_;
  const Route* last_route_ = nullptr;
  Identities across_calls_;
  std::vector<std::pair<uint64_t, std::string>> stepwise_;
};

}  // namespace

bool Trial::matches() const {
  return outcomes.size() == example.steps.size() && std::ranges::all_of(outcomes, &Outcome::matches);
}

size_t Trial::first_differing() const {
  return std::ranges::find_if(outcomes, [](const Outcome& outcome) { return !outcome.mismatches.empty(); }) -
         outcomes.begin();
}

void judge(Trial& trial, const Translator& translator, Identities& identities) {
  for (size_t i = trial.outcomes.size(); i < trial.run.seen.size() - (trial.run.denial() ? 1 : 0); ++i) {
    Step& step = trial.example.steps[i];
    Observation& seen = trial.run.seen[i];
    const Comparison& how = translator.route(step.call).how;
    translator.reshape_expected(step);
    const auto redacted = [&] {
      const bool named = redact_outputs(seen, step.call, translator.head(), {});
      return redact_like(seen, step.seen) || named;
    };
    // Looking for secrets costs more than comparing, and what matches as it is holds none. But comparing binds ids.
    const bool binds = how.has_placeholders();
    if (binds) redacted();
    Outcome outcome = compare(step, seen, how, identities);
    if (!binds && !outcome.mismatches.empty() && redacted()) outcome = compare(step, seen, how, identities);
    trial.outcomes.push_back(std::move(outcome));
  }
}

Matched replay(const ReplayJob& job, const Sessions& sessions, const Translator& translator) {
  Cursor cursor(job);
  Matched total{0, std::vector<uint64_t>(translator.routes().size())};
  std::mutex adding;
  in_parallel(sessions.size(), [&](size_t thread) {
    Replayer replayer(job, cursor, *sessions[thread], translator);
    try {
      replayer.run();
    } catch (...) {
      cursor.stop();
      throw;
    }
    const std::lock_guard lock(adding);
    total.units += replayer.matched.units;
    std::ranges::transform(total.calls, replayer.matched.calls, total.calls.begin(), std::plus());
  });
  return total;
}

void run_examples(const RunJob& job, const Sessions& sessions, const Translator& translator) {
  in_parallel(sessions.size(), [&](size_t thread) {
    std::array<std::vector<Example>, 2> slots;
    const auto fill = [&](Batch& batch, size_t slot, size_t limit) {
      slots.at(slot).clear();
      if (!job.next(slots.at(slot), limit)) return false;
      for (const Example& example : slots.at(slot)) translator.add(batch, example, job.cover);
      return true;
    };
    const auto read = [&](const Batch& batch, size_t slot) {
      for (size_t u = 0; u < batch.units.size(); ++u) {
        Run run = translator.read(batch, batch.units[u], slots.at(slot)[u]);
        job.done(slots.at(slot)[u], run, thread);
      }
    };
    run_pipelined(*sessions[thread], {fill, read});
  });
}

std::function<bool(std::vector<Example>&, size_t)> feed_of(std::vector<Example> examples) {
  struct Feed {
    std::vector<Example> examples;
    std::atomic<size_t> next = 0;
  };
  const auto feed = std::make_shared<Feed>();
  feed->examples = std::move(examples);
  return [feed](std::vector<Example>& taken, size_t limit) {
    const size_t first = feed->next.fetch_add(limit);
    for (size_t i = first; i < std::min(first + limit, feed->examples.size()); ++i)
      taken.push_back(std::move(feed->examples[i]));
    return !taken.empty();
  };
}

}  // namespace understudy
