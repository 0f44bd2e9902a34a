// The finite domain of one operation's calls, or of one subject's call sequences. Each input has a number.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "prove/f2/palette.hpp"
#include "prove/f2/space.hpp"

namespace understudy {

// A space, and how its members become inputs.
struct Region {
  Space space;
  std::function<Example(Value)> example;
};

struct Domain {
  // First all combinations within the bounds; then, where those could not hold every value, the examples' surroundings.
  std::vector<Region> regions;
  Record statement;
  std::set<std::string> operations;  // those that its inputs call

  uint64_t size() const;
  Example at(uint64_t index) const;
};

// What the scope leaves open is fitted to about `calls` calls. The domain refers to the inventor.
Domain domain_of(const Inventor& inventor, const Scope& scope, uint64_t calls);

// Adds the recorded examples with one or two numbers or texts changed, as far as `calls` allow.
void add_surroundings(Domain& domain, const Inventor& inventor, const Palette& palette, const Scope& scope,
                      uint64_t calls);

// Gives a call more answers than it had, since a changed input may ask for more, and a clock that any language can
// read.
void provide_for(Call& call);

}  // namespace understudy
