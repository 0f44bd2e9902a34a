// Making inputs of a domain, and making one smaller.
#pragma once

#include "prove/f4/product.hpp"
#include "search/invent/random.hpp"

namespace understudy::f4 {

class Sampler {
 public:
  // It favours the constants of both functions and of the claim.
  Sampler(const Pair& pair, const Product& product, const Claim& claim, uint64_t seed);

  // With `small`, numbers are near zero, so that loops are short.
  Assignment next(bool small);
  // A small one, but for that leaf: if an integer, it is as near to `number` as it can be; if a list, that long.
  Assignment stretched(size_t leaf, int number, int length);

 private:
  void add_constant(const Value& value);
  void fill(const symbolic::Leaves& leaves, bool small, bool are_answers, Assignment& values);
  long double number(bool small, bool is_whole, const smt::Range& range);
  std::string text();

  const Product& product_;
  Random random_;
  std::vector<long double> numbers_, earlier_;
  std::vector<std::string> texts_;
  ir::Units units_;
};

// Only the values that the leaves use, with strings that every language can hold. Throws TooLarge for a long list.
Assignment tidied(const Product& product, const Assignment& model);
// Simpler inputs, the simplest first.
std::vector<Assignment> simpler(const Product& product, const Assignment& inputs);
// The length of its longest list; and that no list that the facts mention is longer than `most`.
int64_t longest_list(const Product& product, const Assignment& model);
Term lists_within(const Product& product, const Terms& facts, int most);
// The greatest magnitude of a number in it.
double magnitude(const Assignment& inputs);
// Every input, if there are at most `limit`.
std::optional<std::vector<Assignment>> every_input(const Product& product, size_t limit);
// Each with characters of several units after one string, or in place of its last.
std::vector<Assignment> with_wide_characters(const Assignment& inputs);

}  // namespace understudy::f4
