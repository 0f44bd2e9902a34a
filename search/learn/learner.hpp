// The L# learner (Vaandrager, Garhewal, Rot and Wißmann, 2022), made to ask in batches. Its states are nodes of the
// observation tree that were seen to differ pairwise, so the program has at least as many.
#pragma once

#include <optional>
#include <vector>

#include "search/learn/tree.hpp"

namespace understudy {

class Learner {
 public:
  Learner(Teacher& teacher, size_t inputs, size_t most_states);

  // Asks those that the tree does not know. This and the next may throw a Contradiction, or what the teacher throws.
  void ask(std::vector<Word> words);
  // A minimal machine, in order, that agrees with the whole tree. Nothing if that needs too many states.
  std::optional<Machine> hypothesis();
  // The states so far, with the transitions that are known.
  Machine partial() const;

  Tree tree;

 private:
  using Node = Tree::Node;
  // A transition out of the basis, with the states that it may lead to.
  struct Exit {
    std::vector<State> candidates;
    bool settled = false;  // it is unjudged, or its node is in the basis
  };

  Node node_of(size_t exit) const { return tree.child(basis_[exit / inputs_], static_cast<Input>(exit % inputs_)); }
  Machine machine() const;
  bool identify();
  void narrow(size_t exit, size_t since);
  bool promote();
  void add_state(Node node);
  Word splitter(const std::vector<State>& candidates) const;
  std::optional<Word> conflict(const Machine& machine) const;
  void process(const Machine& machine, Word word);

  Teacher& teacher_;
  size_t inputs_, most_states_;
  std::vector<Node> basis_;
  std::vector<Word> access_;
  std::vector<Exit> exits_;  // by state and input
  size_t narrowed_ = 0;      // the size of the tree when the candidates were last right
};

}  // namespace understudy
