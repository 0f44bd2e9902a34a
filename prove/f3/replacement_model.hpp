// Learns a replacement over the alphabet of the legacy's model.
#pragma once

#include <optional>
#include <string>

#include "search/learn/conformance.hpp"

namespace understudy {

struct ReplacementModel {
  // Its outputs are those of the conformance's replacement. There is none if the program broke down or disagreed with
  // itself.
  std::optional<Learned> learned;
  std::string obstacle;         // why it is not exact, as a clause; else empty
  std::optional<Word> suspect;  // on which it broke down
};

// The conformance has run its suite, which need not run again if the replacement passed it.
ReplacementModel learn_replacement(const Model& legacy, Conformance& conformance, const ReplacementRun& run,
                                   Seconds time);

}  // namespace understudy
