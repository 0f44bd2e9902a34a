#include "search/learn/tree.hpp"

#include <algorithm>

namespace understudy {

void Tree::add(const Word& word, const Outputs& outputs) {
  const size_t before = size();
  Node node = 0;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (child(node, word[i]) == kAbsent) {
      children_[node * inputs_ + word[i]] = size();
      children_.resize(children_.size() + inputs_);
      nodes_.push_back({node, 0, outputs[i], static_cast<uint32_t>(i + 1), word[i]});
    }
    node = child(node, word[i]);
    if (output(node) == outputs[i]) continue;
    Contradiction found;
    found.runs = {trace_to(node), {word.substr(0, i + 1), outputs.substr(0, i + 1)}};
    throw Contradiction(found);
  }
  if (size() == before) return;
  for (; node != 0; node = parent(node)) nodes_[node].newest = size() - 1;
  nodes_[0].newest = size() - 1;
}

bool Tree::knows(const Word& word) const {
  Node node = 0;
  for (const Input input : word) {
    node = child(node, input);
    if (node == kAbsent || output(node) == kUnjudged) return node != kAbsent;
  }
  return true;
}

Tree::Node Tree::find(const Word& word, Node from) const {
  for (const Input input : word) {
    from = child(from, input);
    if (from == kAbsent) break;
  }
  return from;
}

Trace Tree::trace_to(Node node) const {
  Trace trace{Word(depth(node), 0), Outputs(depth(node), 0)};
  for (; node != 0; node = parent(node)) {
    trace.word[depth(node) - 1] = input(node);
    trace.outputs[depth(node) - 1] = output(node);
  }
  return trace;
}

bool Tree::search(Node a, Node b) const {
  pairs_.assign(1, {a, b});
  for (size_t done = 0; done < pairs_.size(); ++done) {
    const Node* const first = &children_[pairs_[done].first * inputs_];
    const Node* const second = &children_[pairs_[done].second * inputs_];
    for (size_t input = 0; input < inputs_; ++input) {
      if (first[input] == kAbsent || second[input] == kAbsent) continue;
      pairs_.emplace_back(first[input], second[input]);
      if (output(first[input]) != output(second[input])) return true;
    }
  }
  return false;
}

std::optional<Word> Tree::witness(Node a, Node b) const {
  if (!search(a, b)) return std::nullopt;
  Word word;
  for (Node node = pairs_.back().first; node != a; node = parent(node)) word += input(node);
  std::ranges::reverse(word);
  return word;
}

}  // namespace understudy
