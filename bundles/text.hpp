// Text as values hold it: UTF-8, in which a lone surrogate may stand as three bytes (WTF-8).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

// Takes one code point off the front of `text`, which is not empty. A stray byte gives nothing.
std::optional<char32_t> take_code_point(std::string_view& text);
void append_code_point(std::string& text, char32_t code_point);
constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }

// Strictly: no surrogates.
bool is_utf8(std::string_view bytes);

// Stray bytes become U+FFFD.
std::u32string code_points(std::string_view text);
std::string from_code_points(std::u32string_view points);
inline std::string readable(std::string_view bytes) { return from_code_points(code_points(bytes)); }
std::u16string to_utf16(std::string_view text);
std::string from_utf16(std::u16string_view units);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

// At most about `limit` bytes of `text`, cut between characters, with an ellipsis if anything is missing.
std::string abridged(std::string_view text, size_t limit);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
// Of ASCII letters only.
std::string lower_case(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

// "1 call", "5,000 calls".
std::string counted(uint64_t count, std::string_view noun);

}  // namespace understudy
