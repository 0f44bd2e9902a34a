#include "reports/gap_lines.hpp"

#include "reports/text.hpp"

namespace understudy {

std::string gap_lines(const std::vector<Gap>& gaps) {
  std::string text;
  for (const Section& section : sections(Report{.gaps = gaps}, 30)) text += section_text(section, 20'000, false);
  return text;
}

}  // namespace understudy
