// The two kinds of program that are run once a call.
#pragma once

#include "adapters/session.hpp"

namespace understudy {

// `command:` reads a request and writes a reply.
Answer command_answer(Command command, Seconds timeout);

// `program:` is an ordinary command-line program, run in a fresh folder below `scratch`.
Answer command_line_answer(Command command, Seconds timeout, const fs::path& scratch);

}  // namespace understudy
