// Learning: makes a state machine of each subject that has state. docs/models.md describes it.
#pragma once

#include <string>
#include <vector>

#include "adapters/host.hpp"
#include "record/intake.hpp"
#include "record/record.hpp"
#include "search/invent/grounds.hpp"

namespace understudy {

struct Learning {
  List models;                    // as the head holds them
  std::vector<Example> examples;  // of operations that no recorded call had; they have yet to be rechecked
  std::string summary;            // a line for each model
};

Learning learn_models(const std::vector<Ground>& grounds, const Host& legacy, const Head& head,
                      const RecordOptions& options, GapList& gaps);

}  // namespace understudy
