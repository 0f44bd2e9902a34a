// What a report for people holds, and in what order, so that a format with little room keeps what matters most.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/report.hpp"

namespace understudy {

// Failed, inconclusive, waived, passed, skipped; otherwise in the report's order.
std::vector<const Check*> worst_first(const Report& report);

struct Finding {
  const Check* check;
  const Difference* difference;
};

struct Findings {
  std::vector<Finding> chosen;  // in the report's order
  size_t total = 0;
};

// At most `limit` of &Check::differences or &Check::waived. Every check has one before any has two.
Findings findings(const Report& report, std::vector<Difference> Check::*which, size_t limit);

// Its text is fit to show, and of bounded length.
struct Note {
  std::string about;               // may be empty
  std::vector<std::string> lines;  // at least one
  bool alarming = false;           // someone should act on it
};

struct Section {
  enum class Topic { Inconclusive, Skipped, Excluded, Waived, Waivers, Rules, Gaps, Assumptions };

  Topic topic;
  std::string_view title;
  std::string_view noun;    // what a note is of
  std::vector<Note> notes;  // the first of them; none if there is nothing to say
  size_t total = 0;
};

// All that qualifies the verdict. A section has at most `limit` notes, but rules and waivers ten times as many, as they
// are what makes a check easier to pass.
std::vector<Section> sections(const Report& report, size_t limit);

// Appends `render(item)` for as many of the first items as fit in `room` bytes, and returns how many that is.
template <typename Item, typename Render>
size_t append_within(std::string& out, size_t room, const std::vector<Item>& items, Render render) {
  size_t count = 0;
  for (; count < items.size(); ++count) {
    const std::string text = render(items[count]);
    if (text.size() > room) break;
    room -= text.size();
    out += text;
  }
  return count;
}

}  // namespace understudy
