// The state of symbolic execution at one point: the condition on which control is there, and the variables' values.
#pragma once

#include <vector>

#include "prove/symbolic/datum.hpp"

namespace understudy::symbolic {

class Guard {
 public:
  Term term() const { return links_.empty() ? smt::truth(true) : links_.back().so_far; }
  bool is_dead() const { return !links_.empty() && links_.back().so_far.is_false(); }
  size_t size() const { return links_.size(); }
  void add(Term condition);

  // The condition, or a constant if the guard plainly decides it.
  Term decide(Term condition) const;
  // The range that the guard plainly keeps an integer in.
  smt::Range range_of(Term number) const;

  // Becomes the guard of either, and returns what tells this one from the other, which it excludes.
  Term unite(const Guard& other);

 private:
  struct Link {
    Term condition, so_far;
  };

  Term from(size_t start) const;
  void for_each_fact(const std::function<void(Term)>& visit) const;

  std::vector<Link> links_;
};

struct Path {
  Guard guard;
  std::vector<Datum> values;
};

// `paths` exclude each other. With none, the result is dead.
Path merge(std::vector<Path> paths);

}  // namespace understudy::symbolic
