// Finds two neighbouring inputs on which a program behaves differently, by turning one number, length or date in an
// input, or what it reads of the clock or of a random source, and bisecting. Coverage alone cannot tell `>=` from `>`;
// such a pair can.
#pragma once

#include <functional>
#include <optional>

#include "search/guide/archive.hpp"
#include "search/invent/inventor.hpp"

namespace understudy {

class BorderSearch {
 public:
  // Nothing if the input has nothing to turn.
  static std::optional<BorderSearch> from(const EntryRef& start, Inventor& inventor);

  Example next_probe();
  // Takes what the last probe did. Returns whether to go on; if it ends at a border, that is added to `archive`.
  bool learn(const EntryRef& probe, Archive& archive);

 private:
  struct Knob {
    int64_t at, other;  // where it stands, and where to try it first
    std::function<Value(int64_t)> turned;
    double scale = 1;  // positions in 1
  };

  BorderSearch(const EntryRef& start, Inventor& inventor) : inventor_(&inventor), near_(start) {}
  static std::optional<Knob> knob_of(const Value& part, const Shape& shape, Inventor& inventor);
  static std::optional<Knob> text_knob(const Value& part, const Shape& shape, Inventor& inventor);
  bool choose_read(const Call& call);
  uint64_t side_of(const Entry& entry, bool by_output) const;

  Inventor* inventor_;
  Example base_;
  size_t step_ = 0, part_ = 0;
  std::string read_;  // the sort of read that is turned in place of an argument, if any
  uint64_t slot_ = 0;
  Knob knob_;
  EntryRef near_, far_;  // at `knob_.at` and `knob_.other`
  int64_t trying_ = 0;
  bool by_output_ = false;  // the same code runs on both sides, as when a result is rounded
};

}  // namespace understudy
