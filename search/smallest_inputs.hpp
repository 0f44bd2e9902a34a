// The few cases by which like differences are shown. Like differences may still have several causes, and whoever
// approves them must see each: so no two of these have one skeleton, and recorded inputs and numbers that are far off
// each have places of their own. Which they are does not depend on the order in which cases come.
#pragma once

#include <array>
#include <map>
#include <string>

#include "reports/report.hpp"

namespace understudy {

// An input, as Difference holds it, with the members `from` and, where they are scalars, `legacy` and `replacement`.
Value shown_case(Value input, const Change& change, const std::string& from);

class SmallestInputs {
 public:
  // Takes a shown_case, and returns whether its input is the smallest so far.
  bool add(Value shown);
  // Sets `input` and `others`. There must be one.
  void move_to(Difference& difference);

 private:
  using Key = std::pair<size_t, std::string>;  // the input's text
  struct Kept {
    Value shown;
    std::string skeleton;
  };

  std::array<std::map<Key, Kept>, 4> kept_;  // by sort
  Key smallest_{SIZE_MAX, ""};
};

}  // namespace understudy
