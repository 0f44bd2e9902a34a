// Every command, with the tool that carries it out.
#pragma once

#include <array>
#include <string_view>

namespace understudy {

struct CommandEntry {
  std::string_view name, tool, summary;
};

inline constexpr std::array kCommands = {
    CommandEntry{"record", "record", "run the legacy, and record its calls in the corpus"},
    CommandEntry{"synthesize", "synthesize", "freeze the corpus into a checksummed bundle"},
    CommandEntry{"verify", "verify", "check a replacement against the bundle"},
    CommandEntry{"approve", "verify", "waive a difference that is intended"},
};

}  // namespace understudy
