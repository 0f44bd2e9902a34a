// The numbers, words and characters that a domain is built from: those of the source and the examples, with the most
// telling first, so that a domain that cannot hold them all keeps the best.
#pragma once

#include <map>
#include <set>
#include <string>

#include "prove/f2/scope.hpp"
#include "search/invent/inventor.hpp"

namespace understudy {

class Palette {
 public:
  // Both must outlive it.
  Palette(const Inventor& inventor, const Scope& scope);

  const std::u32string& alphabet() const { return alphabet_; }
  // For a place at which `like` was seen, in its type. The numbers start with those up to `size` if `whole_range`.
  List numbers(const Value& like, const Shape& shape, size_t size, bool whole_range) const;
  List words(const Value& like, const Shape& shape) const;

 private:
  const Inventor& inventor_;
  const Scope& scope_;
  std::u32string alphabet_;
  std::map<std::u32string, std::set<uint64_t>> places_;  // the slots at which each text was seen
};

// The types that were seen at a place: one value of each.
List types_in(const Shape& shape);

}  // namespace understudy
