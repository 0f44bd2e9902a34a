// The pieces of the text report, for the formats and commands that show them too. Each is whole lines.
#pragma once

#include <string>
#include <string_view>

#include "reports/contrast.hpp"
#include "reports/outline.hpp"
#include "reports/wording.hpp"

namespace understudy {

// Its label, and its lines in a column beside that.
std::string fact_text(const Fact& fact, std::string_view indent, bool colour);

// As in a unified diff, each line starts with "-" for the legacy, "+" for the replacement, or a space.
std::string contrast_text(const Contrast& contrast, std::string_view legacy_label, std::string_view replacement_label,
                          bool colour);
// The call, the diff and the facts, in lines that start likewise.
std::string difference_body(const Check& check, const Difference& difference, bool colour);
// The same under its title.
std::string difference_text(const Check& check, const Difference& difference, bool colour);

// Nothing for an empty section. Its notes take at most `room` bytes.
std::string section_text(const Section& section, size_t room, bool colour);

}  // namespace understudy
