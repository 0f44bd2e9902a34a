// Users' text made fit to show. What comes out is valid UTF-8 and legal in XML, and holds no character that is
// invisible or that a terminal would obey.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace understudy {

// With escapes such as \n, \u{200b} and, for a stray byte, \xff. Each character of `also` gets a backslash.
std::string escaped(std::string_view text, std::string_view also);
// The same for bytes, where all beyond ASCII is escaped.
std::string escaped_bytes(std::string_view bytes, std::string_view also);

// A name or a sentence on one line, abridged to about `limit` bytes.
std::string visible(std::string_view text, size_t limit = 200);
// A message that may have several lines; a long one loses its middle. There is always one line.
std::vector<std::string> visible_lines(std::string_view text);

}  // namespace understudy
