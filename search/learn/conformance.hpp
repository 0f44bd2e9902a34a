// Holds a replacement to a model. Only a trace that the legacy ran can make a difference; where the replacement parts
// from the model on any other, the check is inconclusive.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "search/comparison_run.hpp"
#include "search/learn/examinee.hpp"
#include "search/learn/model.hpp"

namespace understudy {

class Conformance {
 public:
  // Both must outlive it. Throws a SandboxError if the replacement cannot run in the sandbox.
  Conformance(ReplacementRun& run, const Model& model);

  // Runs all that the legacy ran: the suite, or a partial model's traces.
  void run_evidence();
  // Runs a suite that the legacy did not.
  void run_predictions(const Suite& suite, Seconds time);
  // Runs one word; `observed` if the legacy was seen to do as the model says. Returns whether its last call differs.
  bool run_word(const Word& word, bool observed);

  // Whether the replacement's output matches the model's for this input.
  bool matches(Input input, Output legacy, Output replacement);
  // The same, or a waiver covers it in this state.
  bool accepts(State state, Input input, Output legacy, Output replacement);
  // The words that end in a difference that no waiver covers, the shortest first.
  std::vector<Word> differing();
  // Whether every call so far has matched.
  bool is_clean() const { return sightings_.empty() && guesses_.empty() && !doubt_; }
  bool broke_down() const { return broke_down_; }

  // Named after the subject. The conformance is spent.
  Check check();

  Examinee replacement;

 private:
  // Where in the model, on what input, and the two outputs. In a partial model every trace is a place of its own.
  using Place = std::tuple<uint64_t, Input, Output, Output>;
  struct Sighting {
    Trace legacy;  // the shortest that ends there
    Outputs replacement;
    std::vector<Place> earlier;  // the other differences on the way
  };
  using Sightings = std::map<Place, Sighting>;
  struct Judgement {
    Step expected;
    Observation seen;
    Outcome outcome;
    std::string id;  // of the difference, if it is one
  };

  const Judgement& judgement(Input input, Output legacy, Output replacement);
  bool run_words(std::vector<Word> words, size_t longest, Sightings& into);
  bool run_traces(std::vector<Trace> traces, size_t longest, Sightings& into);
  void compare(const Trace& legacy, const Outputs& seen, Sightings& into);
  bool run_evidence_up_to(size_t longest);
  const std::string& id_at(const Place& place);
  Trial trial_of(const Sighting& sighting);
  bool is_open(const Place& place);
  std::vector<const Sighting*> reportable();
  void qualify(Check& check);

  ReplacementRun& run_;
  const Model& model_;
  Ledger ledger_;
  bool has_waivers_, broke_down_ = false;
  std::vector<std::map<std::pair<Output, Output>, Judgement>> judgements_;  // by input
  std::vector<Output> matched_;  // by the replacement's output, the last of the model's that it matched in full
  Sightings sightings_, guesses_;
  uint64_t traces_ = 0, calls_ = 0, opaque_ = 0;
  size_t extra_states_ = 0;
  std::optional<std::string> doubt_;
};

// What a check of this model says when the replacement could not be run, for this reason.
Check unrun_check(const std::string& subject, std::string reason);
// The exclusion by which a model's check says nothing of this operation.
std::string not_in_model(const std::string& operation);

}  // namespace understudy
