// Decodes the text between a literal's quotes.
#include <algorithm>
#include <charconv>

#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr std::string_view kLetters = "abefnrstv", kMeanings = "\a\b\x1b\f\n\r \t\v";

std::optional<char32_t> take_digits(std::string_view& text, int base, size_t most) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + std::min(most, text.size()), number, base);
  if (error != std::errc() || number > 0x10FFFF) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

bool take_number(std::string_view& text, int base, size_t most, bool byte, std::string& out) {
  const std::optional<char32_t> number = take_digits(text, base, most);
  if (!number) return false;
  if (byte) {
    out += static_cast<char>(*number);
  } else {
    append_code_point(out, *number);
  }
  return true;
}

// The rest of `\u{1F600 20}`, after the u.
bool take_braced(std::string_view& text, std::string& out) {
  const size_t close = text.find('}');
  if (close == std::string_view::npos) return false;
  for (std::string_view digits = trimmed(text.substr(1, close - 1)); !digits.empty(); digits = trimmed(digits)) {
    if (!take_number(digits, 16, digits.size(), false, out)) return false;
  }
  text.remove_prefix(close + 1);
  return true;
}

// `text` starts after the backslash.
bool take_escape(std::string_view& text, const Escapes& escapes, std::string& out) {
  const char letter = text.front();
  if (letter >= '0' && letter <= '7') {
    // Where the result is no byte, languages part on three digits that exceed one.
    const bool too_large = letter > '3' && text.size() > 2 && std::isdigit(text[1]) && std::isdigit(text[2]);
    return !too_large && take_number(text, 8, 3, escapes.bytes, out);
  }
  text.remove_prefix(1);
  if (escapes.unsupported.find(letter) != std::string_view::npos) return false;
  if (letter == 'x') return take_number(text, 16, 2, escapes.bytes, out);
  if (letter == 'U' && escapes.long_unicode) return take_number(text, 16, 8, false, out);
  if (letter == 'u' && escapes.unicode) {
    return text.starts_with('{') ? take_braced(text, out) : take_number(text, 16, 4, false, out);
  }
  if (escapes.letters.find(letter) != std::string_view::npos) {
    out += kMeanings[kLetters.find(letter)];
  } else if (letter != '\n') {
    if (escapes.keeps_unknown && letter != '\\' && letter != '\'' && letter != '"') out += '\\';
    out += letter;
  }
  return true;
}

std::optional<std::string> decoded(std::string_view raw, const Escapes* escapes) {
  std::string lines;
  for (size_t at = 0; at < raw.size(); ++at) {
    if (raw.substr(at, 2) != "\r\n") lines += raw[at];
  }
  if (!escapes) return lines;
  std::string out;
  for (std::string_view text = lines; !text.empty();) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next != '\\' || text.empty()) {
      out += next;
    } else if (!take_escape(text, *escapes, out)) {
      return std::nullopt;
    }
  }
  return escapes->joins_surrogates ? from_utf16(to_utf16(out)) : out;
}

}  // namespace

Pieces decoded(const std::vector<std::string_view>& raw, const Escapes* escapes) {
  Pieces pieces;
  for (const std::string_view piece : raw) {
    std::optional<std::string> text = decoded(piece, escapes);
    if (!text) return {};
    pieces.push_back(std::move(*text));
  }
  return pieces;
}

std::vector<std::string_view> raw_pieces(Node node, size_t open, size_t close, std::string_view hole) {
  const std::string_view text = node.text();
  if (node.has_error() || text.size() < open + close) return {};
  std::vector<std::string_view> pieces;
  for (const Node child : node.children()) {
    if (!child.is(hole)) continue;
    pieces.push_back(text.substr(open, child.begin() - node.begin() - open));
    open = child.end() - node.begin();
  }
  pieces.push_back(text.substr(open, text.size() - close - open));
  return pieces;
}

std::optional<std::string> text_of(Node node) {
  if (!node) return std::nullopt;
  if (node.is_any({"concatenated_string", "chained_string"})) {
    std::string whole;
    for (const Node part : node.children()) {
      const std::optional<std::string> text = text_of(part);
      if (!text) return std::nullopt;
      whole += *text;
    }
    return whole;
  }
  Pieces pieces = node.grammar().lexicon->pieces(node);
  return pieces.size() == 1 ? std::optional(std::move(pieces[0])) : std::nullopt;
}

}  // namespace understudy
