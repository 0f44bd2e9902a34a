#include "search/learn/learner.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace understudy {
namespace {

using Node = Tree::Node;

constexpr size_t kWitnessesTried = 6;
constexpr size_t kWitnessesJoined = 10;

// What a word is known to do to some nodes.
struct Split {
  size_t pairs = 0;           // that it tells apart
  std::vector<Node> largest;  // where it leads the largest group that it does not
};

Split split_by(const Tree& tree, const std::vector<Node>& nodes, const Word& word) {
  std::map<Outputs, std::vector<Node>> groups;
  Outputs outputs;
  for (Node node : nodes) {
    outputs.clear();
    while (outputs.size() < word.size() && (node = tree.child(node, word[outputs.size()])) != Tree::kAbsent)
      outputs += tree.output(node);
    if (outputs.size() == word.size()) groups[outputs].push_back(node);
  }
  Split split;
  size_t earlier = 0;
  for (auto& [same, group] : groups) {
    split.pairs += earlier * group.size();
    earlier += group.size();
    // The numbers of outputs must not decide, since they depend on which process answered first.
    if (std::pair(group.size(), group) > std::pair(split.largest.size(), split.largest))
      split.largest = std::move(group);
  }
  return split;
}

}  // namespace

Learner::Learner(Teacher& teacher, size_t inputs, size_t most_states)
    : tree(inputs), teacher_(teacher), inputs_(inputs), most_states_(most_states) {
  add_state(0);
}

void Learner::ask(std::vector<Word> words) {
  std::erase_if(words, [&](const Word& word) { return tree.knows(word); });
  if (words.empty()) return;
  const std::vector<Outputs> answers = teacher_.ask(words);
  for (size_t i = 0; i < words.size(); ++i) tree.add(words[i], answers[i]);
}

void Learner::narrow(size_t exit, size_t since) {
  auto& [candidates, settled] = exits_[exit];
  const Node node = node_of(exit);
  if (settled || node == Tree::kAbsent) return;
  settled = tree.output(node) == kUnjudged;
  const bool grew = tree.grew(node, since);
  std::erase_if(candidates, [&](State state) {
    return settled || ((grew || tree.grew(basis_[state], since)) && tree.apart(node, basis_[state]));
  });
}

void Learner::add_state(Node node) {
  const State state = basis_.size();
  basis_.push_back(node);
  access_.push_back(tree.trace_to(node).word);
  for (size_t exit = 0; exit < exits_.size(); ++exit) {
    const Node other = node_of(exit);
    if (!exits_[exit].settled && (other == Tree::kAbsent || !tree.apart(other, node)))
      exits_[exit].candidates.push_back(state);
  }
  std::vector<State> all(basis_.size());
  std::iota(all.begin(), all.end(), 0);
  for (size_t input = 0; input < inputs_; ++input) {
    exits_.push_back({all});
    narrow(exits_.size() - 1, 0);
  }
}

// Makes a state of every exit that is apart from all states, the nearest first. False if there is no room for one.
bool Learner::promote() {
  while (true) {
    std::optional<size_t> nearest;
    for (size_t exit = 0; exit < exits_.size(); ++exit) {
      if (exits_[exit].settled || !exits_[exit].candidates.empty()) continue;
      if (!nearest || tree.depth(node_of(exit)) < tree.depth(node_of(*nearest))) nearest = exit;
    }
    if (!nearest) return true;
    if (basis_.size() == most_states_) return false;
    exits_[*nearest] = {{static_cast<State>(basis_.size())}, true};
    add_state(node_of(*nearest));
  }
}

// A batch cannot adapt to its answers, so this follows the likeliest branch of an adaptive sequence.
Word Learner::splitter(const std::vector<State>& candidates) const {
  std::vector<Node> nodes;
  nodes.reserve(candidates.size());
  for (const State state : candidates) nodes.push_back(basis_[state]);
  Word word;
  for (size_t joined = 0; joined < kWitnessesJoined && nodes.size() > 1; ++joined) {
    Split best;
    Word chosen;
    const size_t tries = std::min(kWitnessesTried, nodes.size() - 1);
    for (size_t i = 0; i < tries; ++i) {
      const size_t first = i * nodes.size() / tries;
      const std::optional<Word> witness = tree.witness(nodes[first], nodes[(first + nodes.size() / 2) % nodes.size()]);
      if (!witness || *witness == chosen) continue;
      Split split = split_by(tree, nodes, *witness);
      if (split.pairs > best.pairs) std::tie(best, chosen) = std::pair(std::move(split), *witness);
    }
    word += chosen;
    nodes = std::move(best.largest);
  }
  return word;
}

// Asks until every exit has just one candidate. False if there are too many states.
bool Learner::identify() {
  while (true) {
    for (size_t exit = 0; exit < exits_.size(); ++exit) narrow(exit, narrowed_);
    narrowed_ = tree.size();
    if (!promote()) return false;
    std::vector<Word> words;
    std::map<std::vector<State>, Word> splitters;
    for (size_t exit = 0; exit < exits_.size(); ++exit) {
      const std::vector<State>& candidates = exits_[exit].candidates;
      if (candidates.size() < 2 && node_of(exit) != Tree::kAbsent) continue;
      const auto [known, is_new] = splitters.try_emplace(candidates);
      if (is_new) known->second = splitter(candidates);
      words.push_back(access_[exit / inputs_] + static_cast<Input>(exit % inputs_) + known->second);
    }
    if (words.empty()) return true;
    ask(std::move(words));
  }
}

Machine Learner::machine() const {
  Machine built{inputs_};
  for (size_t exit = 0; exit < exits_.size(); ++exit) {
    const Node node = node_of(exit);
    const std::vector<State>& candidates = exits_[exit].candidates;
    const Output output = node == Tree::kAbsent ? kUnjudged : tree.output(node);
    built.transitions.push_back({output, output != kUnjudged && candidates.size() == 1 ? candidates[0] : kNowhere});
  }
  return built;
}

Machine Learner::partial() const { return in_order(machine()); }

// A shortest word of the tree after which the machine gives a wrong output.
std::optional<Word> Learner::conflict(const Machine& machine) const {
  std::vector<State> states(tree.size(), kNowhere);
  states[0] = 0;
  Node nearest = Tree::kAbsent;
  for (Node node = 1; node < tree.size(); ++node) {
    const State from = states[tree.parent(node)];
    if (from == kNowhere) continue;
    const Transition& taken = machine.at(from, tree.input(node));
    if (taken.output == tree.output(node)) {
      states[node] = taken.next;
    } else if (nearest == Tree::kAbsent || tree.depth(node) < tree.depth(nearest)) {
      nearest = node;
    }
  }
  if (nearest == Tree::kAbsent) return std::nullopt;
  return tree.trace_to(tree.parent(nearest)).word;
}

// `word` leads the tree and the machine to nodes that are apart. This halves it until that is true of an exit.
void Learner::process(const Machine& machine, Word word) {
  while (true) {
    size_t inside = 0;
    for (State state = 0; inside < word.size() && exits_[state * inputs_ + word[inside]].settled; ++inside)
      state = machine.at(state, word[inside]).next;
    if (inside + 1 >= word.size()) return;
    const size_t middle = (inside + 1 + word.size()) / 2;
    const Word start = word.substr(0, middle);
    const State halfway = machine.reached(start);
    const Word shortcut = access_[halfway] + word.substr(middle);
    ask({shortcut + tree.witness(basis_[machine.reached(word)], tree.find(word)).value_or(Word())});
    word = tree.apart(basis_[halfway], tree.find(start)) ? start : shortcut;
  }
}

std::optional<Machine> Learner::hypothesis() {
  while (identify()) {
    const Machine guess = machine();
    const std::optional<Word> wrong = conflict(guess);
    if (!wrong) return in_order(guess);
    process(guess, *wrong);
  }
  return std::nullopt;
}

}  // namespace understudy
