// The observation tree: every word that a learner has asked, with its outputs.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "search/learn/teacher.hpp"

namespace understudy {

// Two runs of one word that part at its last input.
struct Contradiction : std::exception {
  std::array<Trace, 2> runs;
};

class Tree {
 public:
  using Node = uint32_t;  // the root is 0, and a parent comes before its children
  static constexpr Node kAbsent = 0;

  explicit Tree(size_t inputs) : inputs_(inputs), children_(inputs), nodes_(1) {}

  // Throws a Contradiction.
  void add(const Word& word, const Outputs& outputs);
  // Whether asking it would add nothing.
  bool knows(const Word& word) const;

  size_t size() const { return nodes_.size(); }
  Node child(Node node, Input input) const { return children_[node * inputs_ + input]; }
  // kAbsent if the word, which is not empty, was not asked from there.
  Node find(const Word& word, Node from = 0) const;
  Node parent(Node node) const { return nodes_[node].parent; }
  Input input(Node node) const { return nodes_[node].input; }
  Output output(Node node) const { return nodes_[node].output; }
  size_t depth(Node node) const { return nodes_[node].depth; }
  Trace trace_to(Node node) const;
  // Whether anything was added below it since the tree had this size.
  bool grew(Node node, size_t since) const { return nodes_[node].newest >= since; }

  // A shortest word on which the two were seen to give different outputs, if they are apart.
  std::optional<Word> witness(Node a, Node b) const;
  bool apart(Node a, Node b) const { return search(a, b); }

 private:
  struct Entry {
    Node parent = 0, newest = 0;
    Output output = kUnjudged;
    uint32_t depth = 0;
    Input input = 0;
  };

  // Leaves the pair that differs last in `pairs_`.
  bool search(Node a, Node b) const;

  size_t inputs_;
  std::vector<Node> children_;
  std::vector<Entry> nodes_;
  mutable std::vector<std::pair<Node, Node>> pairs_;
};

}  // namespace understudy
