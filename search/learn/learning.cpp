#include "search/learn/learning.hpp"

#include <algorithm>
#include <unordered_set>

#include "bundles/hash.hpp"
#include "search/learn/learner.hpp"

namespace understudy {
namespace {

constexpr size_t kCounterexamplesKept = 6;
// The calls that random tests make on a guess.
constexpr size_t kProbingForTransition = 1000;
constexpr size_t kLeastProbing = 20'000;
constexpr size_t kMostProbing = 300'000;
constexpr size_t kWalks = 150;
constexpr size_t kMostExtraStates = 3;
// What a complete suite may cost: for the first extra state, and for further ones.
constexpr double kDearestSuite = 2'500'000;
constexpr double kCheapSuite = 40'000;
constexpr double kMostDearWords = 80;

template <typename Text>
uint64_t hash_with(uint64_t hash, const Text& text) {
  return hash_of({reinterpret_cast<const char*>(text.data()), text.size() * sizeof text[0]}, hash);
}

class Course {
 public:
  Course(Teacher& teacher, const Lesson& lesson)
      : learner(teacher, lesson.inputs, lesson.most_states),
        teacher_(teacher),
        lesson_(lesson),
        random_(lesson.seed, 1) {}

  Learned run() {
    learner.ask(lesson_.seeds);
    while (const std::optional<Machine> guess = learner.hypothesis()) {
      Learned learned{.machine = *guess};
      if (lesson_.is_right && lesson_.is_right(*guess)) return learned;
      const Tests tests(*guess);
      if (!survives_probes(*guess, tests)) continue;
      learned.suite = {extra_states(tests), lesson_.dear ? 0 : kWalks, lesson_.seed};
      const auto take = [&](std::vector<Word>& words) {
        learned.digest = digest_with(learned.digest, words);
        return passes(*guess, std::move(words));
      };
      if (tests.generate(learned.suite, take)) return learned;
    }
    return partial(Learned::End::States);
  }

  Learned partial(Learned::End end) const {
    Learned learned{end, learner.partial(), lesson_.most_states};
    const Tree& tree = learner.tree;
    std::vector<bool> inner(tree.size());
    for (Tree::Node node = 0; node < tree.size(); ++node) inner[tree.parent(node)] = true;
    for (Tree::Node node = 0; node < tree.size(); ++node) {
      if (!inner[node]) learned.traces.push_back(tree.trace_to(node));
    }
    std::ranges::stable_sort(learned.traces, {}, [](const Trace& trace) { return trace.word.size(); });
    return learned;
  }

  Learner learner;

 private:
  size_t extra_states(const Tests& tests) const {
    if (lesson_.extra_states) return *lesson_.extra_states;
    const auto affordable = [&](size_t extra) {
      const Tests::Size size = tests.size(extra);
      return lesson_.dear ? extra == 1 && size.words <= kMostDearWords
                          : size.calls <= (extra == 1 ? kDearestSuite : kCheapSuite);
    };
    size_t extra = 0;
    while (extra < kMostExtraStates && affordable(extra + 1)) ++extra;
    return extra;
  }

  // Random tests find most of the missing states, at a small part of the cost of a complete suite.
  bool survives_probes(const Machine& guess, const Tests& tests) {
    const size_t wanted =
        lesson_.dear ? 1 : std::clamp(kProbingForTransition * guess.transitions.size(), kLeastProbing, kMostProbing);
    for (size_t calls = 0; calls < wanted;) {
      std::vector<Word> words(lesson_.dear ? 4 : std::clamp<size_t>(calls / 40, 32, 2000));
      for (Word& word : words) word = tests.probe(random_);
      // Where words cost more than calls, they may as well be long.
      for (size_t i = 0; lesson_.dear && i < 20 * words.size(); ++i) words[i % words.size()] += tests.probe(random_);
      for (const Word& word : words) calls += word.size();
      if (!passes(guess, std::move(words))) return false;
      if (calls >= kLeastProbing && lesson_.promising) lesson_.promising();
    }
    return true;
  }

  // Tests stay out of the tree, which they would make slow to search, unless they fail.
  bool passes(const Machine& guess, std::vector<Word> words) {
    const auto key = [](const Word& word, const Outputs& outputs) { return hash_with(hash_with(0, word), outputs); };
    for (Word& word : words) word.resize(guess.run(word).size());
    std::erase_if(words, [&](const Word& word) {
      return seen_.contains(key(word, guess.run(word))) || learner.tree.knows(word);
    });
    const std::vector<Outputs> answers = teacher_.ask(words);
    std::vector<Trace> failed;
    for (size_t i = 0; i < words.size(); ++i) {
      seen_.insert(key(words[i], answers[i]));
      const size_t same = std::ranges::mismatch(answers[i], guess.run(words[i])).in1 - answers[i].begin();
      if (same < answers[i].size()) failed.push_back({words[i].substr(0, same + 1), answers[i].substr(0, same + 1)});
    }
    if (failed.empty()) return true;
    std::ranges::stable_sort(failed, {}, [](const Trace& trace) { return trace.word.size(); });
    failed.resize(std::min(failed.size(), lesson_.dear ? 1 : kCounterexamplesKept));
    words.clear();
    for (const Trace& trace : failed) {
      learner.tree.add(trace.word, trace.outputs);
      words.push_back(trace.word);
    }
    // A failure that was chance would otherwise be taken for a state.
    const std::vector<Outputs> again = teacher_.ask(words);
    for (size_t i = 0; i < words.size(); ++i) learner.tree.add(words[i], again[i]);
    return false;
  }

  Teacher& teacher_;
  const Lesson& lesson_;
  Random random_;
  std::unordered_set<uint64_t> seen_;  // tests, with their outputs
};

}  // namespace

uint64_t digest_with(uint64_t digest, const std::vector<Word>& words) {
  for (const Word& word : words) digest = hash_with(digest, word);
  return digest;
}

Learned learn(Teacher& teacher, const Lesson& lesson) {
  Course course(teacher, lesson);
  try {
    return course.run();
  } catch (const OutOfTime&) {
    return course.partial(Learned::End::Time);
  } catch (const Contradiction& found) {
    return {.end = Learned::End::Contradiction, .traces = {found.runs.begin(), found.runs.end()}};
  }
}

}  // namespace understudy
