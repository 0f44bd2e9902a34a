// What an invented input is held against: the living legacy, or the contracts. An oracle runs the replacement too.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "search/probes.hpp"
#include "search/replay.hpp"

namespace understudy {

struct Examined {
  Trial trial;  // without the steps that cannot be judged, which may be all
  StepCoverage coverage;
  std::optional<Unusable> unusable;  // why there are such steps

  // False if time was up, or a program had failed too often.
  bool was_run() const { return unusable || !trial.run.seen.empty(); }
};

class Oracle {
 public:
  virtual ~Oracle() = default;

  // One for each example, in order. One that was not run, since time was up, has no steps.
  virtual std::vector<Examined> examine(std::vector<Example> examples, bool cover) = 0;

  // Fills the empty list with at most `limit` examples. False at the end.
  using Feed = std::function<bool(std::vector<Example>&, size_t limit)>;
  using Listener = std::function<void(std::vector<Examined>&)>;
  // The same for a long stream, at speed: the examples that plainly match are only counted. The listener may call
  // `examine`.
  virtual Matched screen(const Feed& next, const Listener& listener) = 0;

  virtual void set_deadline(Clock::time_point deadline) = 0;
  // Those of the replacement, whose unexplained failures count against it.
  virtual std::vector<const Sessions*> sessions() const = 0;
  // Lets it see which errors the legacy's tests knew.
  virtual void expect(const std::vector<Example>& /*seeds*/) {}

  // The constants of the programs and the contracts.
  Dictionary dictionary;
};

// A program in the sandbox, which starts when it is first needed.
class Sandboxed {
 public:
  Sandboxed(const Host& host, size_t jobs, std::optional<Seconds> timeout);

  // Measuring coverage slows some runtimes down even on the calls that do not ask, so it has processes of its own.
  // Throws a SandboxError if the program cannot run in the sandbox.
  const Sessions& sessions(bool coverage);
  // Counts calls that want coverage. After some hundreds, it pays to start processes that run probed copies.
  void will_cover(const std::vector<Example>& examples, const Translator& translator);
  std::vector<const Sessions*> started() const { return {&sessions_[0], &sessions_[1]}; }
  void set_deadline(Clock::time_point deadline);

  const Host& host;

 private:
  size_t jobs_, covered_ = 0;
  std::optional<Seconds> timeout_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::array<Sessions, 2> sessions_;
};

// After this long, an invented input is taken to be too much for the legacy.
Seconds patience_with(const Host& legacy);

}  // namespace understudy
