#include "search/learn/learning.hpp"

#include <catch2/catch.hpp>

using namespace understudy;

namespace {

struct Simulated : Teacher {
  explicit Simulated(Machine machine) : machine(std::move(machine)) {}

  std::vector<Outputs> ask(const std::vector<Word>& words) override {
    std::vector<Outputs> answers;
    answers.reserve(words.size());
    for (const Word& word : words) answers.push_back(machine.run(word));
    return answers;
  }

  Machine machine;
};

// Some of its transitions are unjudged.
Machine random_machine(size_t states, size_t inputs, Random& random) {
  Machine machine{inputs};
  for (size_t i = 0; i < states * inputs; ++i) {
    const Transition judged{static_cast<Output>(random.chance(80) ? 1 : 2), static_cast<State>(random.below(states))};
    machine.transitions.push_back(random.chance(4) ? Transition() : judged);
  }
  return machine;
}

bool differ(const Machine& a, const Machine& b) {
  return shortest_difference(a, b, [](State, Input, Output x, Output y) { return x == y; }).has_value();
}

}  // namespace

TEST_CASE("random machines are learned exactly, with no more states than they have") {
  Random random(1);
  for (size_t round = 0; round < 20; ++round) {
    Simulated teacher(random_machine(1 + round, 2 + round % 3, random));
    const Learned learned = learn(teacher, {.inputs = teacher.machine.inputs, .seed = round});
    REQUIRE(learned.end == Learned::End::Exact);
    CHECK_FALSE(differ(teacher.machine, learned.machine));
    CHECK(learned.machine.size() <= teacher.machine.size());
  }
}

TEST_CASE("the complete part of a suite finds a fault behind as many extra states as it says") {
  Random random(2);
  Simulated teacher(random_machine(6, 3, random));
  const Machine right = learn(teacher, {.inputs = 3}).machine;
  for (size_t round = 0; round < 300; ++round) {
    const size_t extra = round % 3;
    Machine faulty = right;
    // A chain of copies of states, and one redirected transition at its end.
    size_t at = random.below(right.transitions.size());
    for (size_t i = 0; i < extra && faulty.transitions[at].next != kNowhere; ++i) {
      const State copied = std::exchange(faulty.transitions[at].next, faulty.size());
      for (size_t input = 0; input < 3; ++input) faulty.transitions.push_back(faulty.at(copied, input));
      at = faulty.transitions.size() - 1 - random.below(3);
    }
    if (faulty.transitions[at].next != kNowhere) faulty.transitions[at].next = random.below(faulty.size());
    const bool passed = Tests(right).generate({.extra_states = extra}, [&](std::vector<Word>& words) {
      return std::ranges::all_of(words, [&](const Word& word) { return right.run(word) == faulty.run(word); });
    });
    CHECK_FALSE((passed && differ(right, faulty)));
  }
}

TEST_CASE("a counter past the limit gives a partial machine, whose traces were all observed") {
  Simulated teacher({2});
  for (State count = 0; count < 500; ++count)
    teacher.machine.transitions.insert(teacher.machine.transitions.end(), {{1, (count + 1) % 500}, {count + 1, count}});
  const Learned learned = learn(teacher, {.inputs = 2, .most_states = 30});
  REQUIRE(learned.end == Learned::End::States);
  CHECK(learned.machine.size() == 30);
  REQUIRE_FALSE(learned.traces.empty());
  for (const Trace& trace : learned.traces) CHECK(teacher.machine.run(trace.word) == trace.outputs);
}
