// The piece of the Markdown report that other commands use too.
#pragma once

#include <string>
#include <string_view>

namespace understudy {

// Whole lines, in a fence that nothing in them can close.
std::string code_block(std::string_view language, std::string_view lines);

}  // namespace understudy
