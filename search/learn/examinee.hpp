// A program, legacy or replacement, that runs words in the sandbox. It numbers the results as it meets them; a reply
// whose text it has seen before costs one look-up.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "adapters/host.hpp"
#include "adapters/translator.hpp"
#include "search/learn/alphabet.hpp"
#include "search/learn/teacher.hpp"

namespace understudy {

// The program crashed, hung or was stopped by the sandbox, on the last input of this word or while it was constructed.
struct Breakdown : std::exception {
  Word word;
  Observation seen;
  bool constructing = false;
};

class Examinee final : public Teacher {
 public:
  // Told of each new result, with the word that gave it and the reply's other members. It may change the result, and
  // returns false to leave it unjudged.
  using Screen = std::function<bool(const Word&, Observation&, const Record& extras)>;

  // The first three must outlive it. Throws a SandboxError if the program cannot run in the sandbox.
  Examinee(const Host& host, const Translator& translator, const Alphabet& alphabet, size_t jobs,
           std::optional<Seconds> timeout);

  // It may also throw a Breakdown.
  std::vector<Outputs> ask(const std::vector<Word>& words) override;
  // The same, but it stops at a breakdown or the deadline. The word that broke down ends with that as its result, and
  // one that was not run has no outputs.
  std::vector<Outputs> run(const std::vector<Word>& words);
  // New processes, with which it can go on after a breakdown.
  void restart();

  Screen screen;
  Clock::time_point deadline = Clock::time_point::max();
  std::vector<Observation> results{{}};  // by output
  std::optional<Breakdown> breakdown;
  std::string unexplained;  // a crash or a hang that did not recur
  uint64_t calls = 0;

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Numbers = std::unordered_map<std::string, Output, TextHash, std::equal_to<>>;
  // What is sent for one input, and known of it.
  struct Letter {
    std::vector<std::string> as_first;  // with the construction
    std::string request;
    size_t route = 0;
    Comparison sameness;  // of two results of this program
    Numbers by_key;
    std::vector<Output> outputs;
  };

  void run_share(size_t share, size_t shares, const std::vector<Word>& words, std::vector<Outputs>& answers);
  void add(Batch& batch, const Word& word) const;
  Outputs read(const Batch& batch, const Batch::Unit& unit, const Word& word, std::vector<Numbers>& by_reply);
  Output number(const Word& word, Observation seen, const Record& extras);

  const Host& host_;
  const Translator& translator_;
  const Alphabet& alphabet_;
  size_t jobs_;
  std::optional<Seconds> timeout_;
  bool fresh_;
  Sessions sessions_;
  std::vector<Letter> letters_;
  std::vector<std::string> drops_;
  std::vector<std::vector<Numbers>> by_reply_;  // for each session and input
  std::mutex numbering_;
};

}  // namespace understudy
