// Every command, with the tool that carries it out.
#pragma once

#include <array>
#include <string_view>

namespace understudy {

struct CommandEntry {
  std::string_view name, tool, summary;
};

inline constexpr std::array kCommands = {
    CommandEntry{"init", "record", "write the files to start from"},
    CommandEntry{"discover", "record", "propose a boundary from the calls that a command makes"},
    CommandEntry{"record", "record", "run the legacy, and record its calls in the corpus"},
    CommandEntry{"synthesize", "synthesize", "freeze the corpus into a checksummed bundle"},
    CommandEntry{"verify", "verify", "check a replacement against the bundle"},
    CommandEntry{"prove", "prove", "check a replacement on every input of a stated domain"},
    CommandEntry{"check", "prove", "hold source code to the contracts, effects and properties in its comments"},
    CommandEntry{"compare", "prove", "prove that a function of two files does the same, or show where it does not"},
    CommandEntry{"pr", "prove", "prove each function that a range of git commits can affect"},
    CommandEntry{"adequacy", "verify", "say how much a passing verify is worth"},
    CommandEntry{"approve", "verify", "waive a difference that is intended"},
    CommandEntry{"report", "verify", "merge the JSON reports of shards, or write one in another format"},
    CommandEntry{"diff", "synthesize", "compare two bundles by behaviour"},
    CommandEntry{"explain", "synthesize", "show where an example, gap, invariant or difference came from"},
    CommandEntry{"assumptions", "synthesize", "list what a pass rests on, and what enforces it"},
    CommandEntry{"doctor", "record", "check the runtimes, the configuration and the sandbox"},
};

}  // namespace understudy
