#include "reports/visible.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bundles/text.hpp"

namespace understudy {
namespace {

// Unicode counts these as printable, yet they leave no mark of their own: combining accents, fillers, the blank
// Braille pattern and variation selectors.
constexpr std::array<std::pair<char32_t, char32_t>, 9> kMarkless{{{0x300, 0x36F},
                                                                  {0x115F, 0x1160},
                                                                  {0x17B4, 0x17B5},
                                                                  {0x180B, 0x180F},
                                                                  {0x2800, 0x2800},
                                                                  {0x3164, 0x3164},
                                                                  {0xFE00, 0xFE0F},
                                                                  {0xFFA0, 0xFFA0},
                                                                  {0xE0100, 0xE01EF}}};

bool leaves_mark(char32_t point, std::string_view encoded) {
  const auto holds_point = [&](const auto& range) { return point >= range.first && point <= range.second; };
  if (is_surrogate(point) || std::ranges::any_of(kMarkless, holds_point)) return false;
  // fmt knows which characters are printable: it only puts quotes around those.
  return fmt::formatted_size("{:?}", encoded) == encoded.size() + 2;
}

void append_byte(std::string& out, char byte, std::string_view also) {
  constexpr std::string_view kNamed = "\n\t\r\f";
  const auto code = static_cast<unsigned char>(byte);
  if (code >= ' ' && code < 0x7F) {
    if (std::ranges::find(also, byte) != also.end()) out += '\\';
    out += byte;
  } else if (const size_t named = kNamed.find(byte); named != std::string_view::npos) {
    out += {'\\', "ntrf"[named]};
  } else {
    out += {'\\', 'x', "0123456789abcdef"[code >> 4], "0123456789abcdef"[code & 15]};
  }
}

}  // namespace

std::string escaped(std::string_view text, std::string_view also) {
  std::string out;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::optional<char32_t> point = take_code_point(text);
    const std::string_view encoded = before.substr(0, before.size() - text.size());
    if (!point || *point < 0x80) {
      append_byte(out, before[0], also);
    } else if (leaves_mark(*point, encoded)) {
      out += encoded;
    } else {
      out += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(*point));
    }
  }
  return out;
}

std::string escaped_bytes(std::string_view bytes, std::string_view also) {
  std::string out;
  for (const char byte : bytes) append_byte(out, byte, also);
  return out;
}

std::string visible(std::string_view text, size_t limit) {
  return abridged(escaped(text.substr(0, limit + 4), ""), limit);
}

std::vector<std::string> visible_lines(std::string_view text) {
  // A stack trace has its cause at one end or the other.
  constexpr size_t kEndLines = 8;
  constexpr size_t kBytes = 3000;
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  const size_t count = std::ranges::count(text, '\n') + 1;
  const size_t missing = count > 2 * kEndLines + 1 ? count - 2 * kEndLines : 0;
  std::vector<std::string> lines;
  size_t room = kBytes;
  for (size_t index = 0; index < count; ++index) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (index < kEndLines || index >= kEndLines + missing) {
      lines.push_back(visible(line, std::clamp<size_t>(room, 100, kBytes / 2)));
      room -= std::min(room, lines.back().size());
    } else if (index == kEndLines) {
      lines.push_back(fmt::format("… {} left out", counted(missing, "line")));
    }
  }
  return lines;
}

}  // namespace understudy
