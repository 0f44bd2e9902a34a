// Learns a living legacy. What comes of it holds only behaviour: accidents are unjudged, secrets are replaced, and a
// call on which the legacy breaks down is taken out of the alphabet.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/learn/examinee.hpp"
#include "search/learn/model.hpp"
#include "search/oracle.hpp"
#include "search/run_options.hpp"

namespace understudy {

// The kinds of gap that learning lists.
constexpr std::string_view kPartialModel = "partial_model";
constexpr std::string_view kNondeterministic = "nondeterministic";
constexpr std::string_view kNoModel = "no_model";
constexpr std::string_view kUnmodelled = "unmodelled";

inline bool is_about_model(const Gap& gap, const std::string& subject) {
  return (gap.kind == kPartialModel || gap.kind == kNondeterministic || gap.kind == kNoModel ||
          gap.kind == kUnmodelled) &&
         (gap.op + ".").starts_with(subject + ".");
}
// Why the subject has no model, and what to do about it.
std::string why_no_model(const std::string& subject, const std::vector<Gap>& gaps);

inline bool has_state(const Subject& subject) { return subject.stateful || subject.find(kNew); }

// The limits that the options set for learning over this alphabet.
Lesson lesson_for(const Alphabet& alphabet, const RunOptions& options);
// Why learning stopped short, as a clause.
std::string limit_of(const Learned& learned);
// "after a(), b() it returns 1 in one run, and returns 2 in another".
std::string contradiction_in(const Learned& learned, const Alphabet& alphabet, const std::vector<Observation>& results);

class Study {
 public:
  // All must outlive it. Throws a SandboxError if the legacy cannot run in the sandbox.
  Study(const Host& legacy, const Head& head, const Ground& ground, const RunOptions& options);

  // Without a model, the last of `gaps` says why. `earlier`, if any, gives the alphabet and the first questions.
  std::optional<Model> learn(Seconds time, std::optional<size_t> extra_states, const Model* earlier = nullptr);
  // Runs a word on the legacy, and says whether that did as the model that was learned predicts.
  bool confirms(const Model& model, const Word& word);

  std::vector<Gap> gaps;
  uint64_t calls = 0;

 private:
  std::optional<Model> persist(const Lesson& terms, Seconds time);
  void recheck(const Machine& machine);
  std::optional<Model> attempt(Lesson lesson, Clock::time_point deadline, Seconds grace);
  bool is_behaviour(const Word& word, Observation& seen, const Record& extras);
  std::vector<Word> recorded_words() const;
  void settle_traces(Learned& learned);
  void note(std::string_view kind, std::string op, std::string detail, std::string remedy = "");

  const Host& legacy_;
  const Head& head_;
  const Ground& ground_;
  const RunOptions& options_;
  Sandboxed covered_;  // says where an error was raised
  Translator translator_;
  Accidents accidents_;
  std::map<std::string, bool> errors_;       // whether each sort is behaviour
  std::map<std::string, std::string> cuts_;  // by operation, why some of its calls are unjudged
  bool too_many_states_ = false;
  Alphabet alphabet_;
  std::unique_ptr<Examinee> examinee_;
};

}  // namespace understudy
