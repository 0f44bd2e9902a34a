// The space of all values of one shape, within some bounds, and a statement of what it holds.
#pragma once

#include <string>

#include "prove/f2/palette.hpp"
#include "prove/f2/space.hpp"

namespace understudy {

class ValueSpaces {
 public:
  // `richness` is about how many values a number or a text gets. Both references must outlive it.
  ValueSpaces(const Palette& palette, const Scope& scope, size_t size, uint64_t richness);

  // `place` names it in the statement. `alone` is for an argument of a call that is in no sequence.
  Space of(const Shape& shape, const std::string& place, bool alone = false);
  // Of the records, which may be none, that a place has seen.
  Space records(const Shape& shape, const std::string& place, size_t depth = 0);

  // The members of a check's scope that say what the spaces so far are made of.
  Record statement() const;
  // Whether the palette had more than they use.
  bool thinned() const { return values_left_out_ > 0 || (has_text_ && alphabet_ != palette_.alphabet()); }
  // Whether a text or a list may be longer in the examples.
  bool cuts_lengths() const { return has_text_ || has_list_; }

 private:
  Space within(const Shape& shape, const std::string& place, size_t depth, bool alone = false);
  Space lists(const Shape& shape, const std::string& place, size_t depth);
  Space texts(const Value& like, const Shape& shape, const std::string& place);
  Space numbers(const Value& like, const Shape& shape, const std::string& place, bool alone);
  void keep(List& values, uint64_t most);
  Space stated(List values, const std::string& place);

  const Palette& palette_;
  const Scope& scope_;
  size_t size_;
  uint64_t richness_, most_words_, values_left_out_ = 0;
  std::u32string alphabet_;
  bool has_text_ = false, has_list_ = false;
  Record values_;
};

}  // namespace understudy
