// Varies one value within its shape, towards the places where programs part: borders, ties, escapes and repeats.
#pragma once

#include <string>
#include <vector>

#include "search/invent/dictionary.hpp"
#include "search/invent/random.hpp"
#include "search/invent/shape.hpp"

namespace understudy {

// Punctuation, white space and a few characters beyond ASCII, on which text handling tends to differ.
constexpr std::u32string_view kTellingCharacters = U" \t\n\r\f\v!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0Aéäß\u00a0中😀";

// The characters of the longest text that is invented, unless a longer one was seen.
constexpr size_t kLongestText = 300;
constexpr size_t kLongestList = 40;

// Stretches such as "1.2.0-rc" or "2024-01-31", and the stretches of other characters between them.
std::vector<std::u32string_view> chunks_of(std::u32string_view text);

class Mutator {
 public:
  Mutator(const Dictionary& dictionary, Random& random) : dictionary_(dictionary), random_(random) {}

  // Other values of the same input or trace, to which the next ones may be related.
  void forget_nearby();
  void add_nearby(const Value& value);

  // While set, a text changes only in ways that tend to keep it well formed, so that it gets past a strict parser.
  bool gentle = false;

  void mutate(Value& value, const Shape& shape);
  // Adds, drops or changes a member.
  void mutate(Record& members, const Shape& shape);
  // A seen value, or one some way from it. The shape must have seen one.
  Value fresh(const Shape& shape);

  // Puts a few telling characters into a text whose width is free.
  void sprinkle(Value& value, const Shape& shape);

  double number_near(double old, const Shape& shape, bool whole);
  // Whether numbers go as far from 0 at this place.
  bool may_reach(double number, const Shape& shape) const;
  // Brings that limit closer to what was seen, after an input that took too long or gave too much.
  void rein_in();

  const Dictionary& dictionary() const { return dictionary_; }

 private:
  void mutate_list(List& items, const Shape& shape);
  void mutate_tagged(Value& value, const Shape& shape);
  double reach(const Shape& shape) const;
  double telling_number(double old, double reach);
  double with_fraction(double number, const Shape& shape);
  void mutate_text(std::u32string& text, const Shape& shape);
  void edit_text(std::u32string& text, const Shape& shape);
  void edit_gently(std::u32string& text, const Shape& shape);
  void edit_token(std::u32string& text, const Shape& shape);
  bool edit_number_in(std::u32string& text, bool keep_width);
  bool edit_date_in(std::u32string& text);
  std::u32string piece(const Shape& shape);
  std::u32string seen_text(const Shape& shape);

  const Dictionary& dictionary_;
  Random& random_;
  std::vector<double> numbers_;
  std::vector<std::u32string> texts_;
  std::vector<int64_t> days_;
  int reined_ = 0;
};

}  // namespace understudy
