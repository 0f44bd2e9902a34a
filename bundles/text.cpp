#include "bundles/text.hpp"

#include <boost/beast/core/detail/base64.hpp>
#include <boost/locale/utf.hpp>

namespace understudy {
namespace {

namespace base64 = boost::beast::detail::base64;
using Utf8 = boost::locale::utf::utf_traits<char>;
using Utf16 = boost::locale::utf::utf_traits<char16_t>;

bool continues(char byte) { return Utf8::is_trail(byte); }

}  // namespace

std::optional<char32_t> take_code_point(std::string_view& text) {
  if (text.size() >= 3 && text[0] == '\xED' && continues(text[1]) && continues(text[2])) {
    const char32_t maybe_surrogate = 0xD000 | (text[1] & 0x3F) << 6 | (text[2] & 0x3F);
    text.remove_prefix(3);
    return maybe_surrogate;
  }
  const char* next = text.data();
  const auto point = Utf8::decode(next, text.data() + text.size());
  const bool stray = point == boost::locale::utf::illegal || point == boost::locale::utf::incomplete;
  text.remove_prefix(stray ? 1 : next - text.data());
  return stray ? std::nullopt : std::optional<char32_t>(point);
}

void append_code_point(std::string& text, char32_t code_point) { Utf8::encode(code_point, std::back_inserter(text)); }

bool is_utf8(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto point = take_code_point(bytes);
    if (!point || is_surrogate(*point)) return false;
  }
  return true;
}

std::u32string code_points(std::string_view text) {
  std::u32string points;
  while (!text.empty()) points += take_code_point(text).value_or(0xFFFD);
  return points;
}

std::string from_code_points(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) append_code_point(text, point);
  return text;
}

std::u16string to_utf16(std::string_view text) {
  std::u16string units;
  for (const char32_t point : code_points(text)) Utf16::encode(point, std::back_inserter(units));
  return units;
}

std::string from_utf16(std::u16string_view units) {
  std::string text;
  for (size_t i = 0; i < units.size(); ++i) {
    const bool pair =
        Utf16::is_first_surrogate(units[i]) && i + 1 < units.size() && Utf16::is_second_surrogate(units[i + 1]);
    append_code_point(text, pair ? Utf16::combine_surrogate(units[i], units[i + 1]) : units[i]);
    if (pair) ++i;
  }
  return text;
}

std::string to_base64(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(base64::decoded_size(text.size() + 3), '\0');
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  if (text.find_first_not_of('=', read) != std::string_view::npos || read % 4 == 1) return std::nullopt;
  bytes.resize(written);
  return bytes;
}

std::string abridged(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && continues(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "…";
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const size_t first = text.find_first_not_of(kSpace);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string counted(uint64_t count, std::string_view noun) {
  std::string text = std::to_string(count);
  for (size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
  return text.append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace understudy
