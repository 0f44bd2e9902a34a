// Calls that leave out the last arguments, so that the parameters' defaults count.
#pragma once

#include <deque>

#include "prove/f4/pair.hpp"

namespace understudy::f4 {

struct ShorterCalls {
  ShorterCalls(const Setting& setting, const Options& options, const Pairing& pairing, Library& library,
               const Pair& whole);

  // The proof of the whole call, if each shorter one passes too; else the first that does not.
  Proof extended(Proof whole, const std::function<Proof(const Pair&)>& decide) const;

  std::deque<Pair> pairs;
  std::string excluded;  // the last parameter that cannot be left out, though the legacy allows it; may be empty
};

}  // namespace understudy::f4
