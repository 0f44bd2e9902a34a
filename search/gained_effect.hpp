// How an effect that a replacement gained is reported.
#pragma once

#include "search/ledger.hpp"
#include "sources/effects/migration.hpp"

namespace understudy {

// As a difference of `check`, which may be waived; or as a gap, if the legacy's unknown calls may have had it too.
// One that the replacement may not have makes `check` inconclusive.
void enter_gain(const effects::Gain& gain, Check& check, WaiverBook& waivers, std::vector<Gap>& gaps);

}  // namespace understudy
