#include "bundles/expression/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "bundles/error.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {

void fail_at(std::string_view text, size_t offset, std::string_view cause) {
  fail("column {}: {}", code_points(text.substr(0, offset)).size() + 1, cause);
}

namespace expressions {
namespace {

// Longest first. `++`, `--` and `//` are here to be refused whole.
constexpr std::array<std::string_view, 21> kLongPunctuation = {
    "<==>", "==>", "===", "!==", ">>>", "...", "==", "!=", "<=", ">=", "&&",
    "||",   "??",  "?.",  "=>",  "**",  "<<",  ">>", "++", "--", "//"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_part(char c) {
  return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

char char_at(std::string_view source, size_t offset) { return offset < source.size() ? source[offset] : '\0'; }

size_t word_end(std::string_view source, size_t offset) {
  while (is_word_part(char_at(source, offset))) ++offset;
  return offset;
}

Token token_of(Token::Type type, std::string_view source, size_t begin, size_t end, Value value = {}) {
  return {type, begin, end, source.substr(begin, end - begin), std::move(value)};
}

Token read_number(std::string_view source, size_t begin) {
  size_t end = word_end(source, begin);
  const bool radix = source[begin] == '0' && std::string_view("xob").find(char_at(source, begin + 1) | 0x20) < 3;
  const bool plain = source.substr(begin, end - begin).find_first_not_of("0123456789_") == std::string_view::npos;
  if (plain && char_at(source, end) == '.') end = word_end(source, end + 1);
  const bool sign = char_at(source, end) == '+' || char_at(source, end) == '-';
  if (!radix && sign && (source[end - 1] | 0x20) == 'e') end = word_end(source, end + 1);

  std::string digits(source.substr(begin, end - begin));
  std::erase(digits, '_');
  const bool bigint = digits.ends_with('n');
  if (bigint) digits.pop_back();
  const bool octal = digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
  const std::optional<Value> number = read_number_text(digits);
  if (!number || octal || (bigint && !is_integer(*number))) {
    fail_at(source, begin, fmt::format("{} is not a number", abridged(source.substr(begin, end - begin), 40)));
  }
  return token_of(Token::Type::Literal, source, begin, end, bigint ? to_bigint(*number) : *number);
}

// `rest` follows a backslash.
void take_escape(std::string_view source, std::string_view& rest, std::string& text) {
  constexpr std::string_view kLetters = "nrtbfv";
  constexpr std::string_view kMeanings = "\n\r\t\b\f\v";
  const size_t offset = source.size() - rest.size() - 1;
  const char c = rest[0];
  if (c == 'x' || c == 'u') {
    const std::optional<char32_t> point = take_hex_escape(rest);
    if (!point) fail_at(source, offset, R"(this escape is malformed; write it as \x41, \u0041 or \u{41})");
    append_code_point(text, *point);
    return;
  }
  rest.remove_prefix(1);
  if (is_digit(c) && (c != '0' || is_digit(char_at(rest, 0)))) {
    fail_at(source, offset, R"(there are no octal escapes; write it as \x41)");
  }
  if (const size_t letter = kLetters.find(c); letter != std::string_view::npos) {
    text += kMeanings[letter];
  } else if (c != '\n') {
    text += c == '0' ? '\0' : c;
  }
}

Token read_text(std::string_view source, size_t begin, char quote) {
  std::string text;
  std::string_view rest = source.substr(begin);
  while (!rest.starts_with(quote) && !(quote == '`' && rest.starts_with("${"))) {
    if (rest.size() < 2) fail_at(source, begin - 1, fmt::format("this text has no closing {}", quote));
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '\\') {
      take_escape(source, rest, text);
    } else {
      text += c;
    }
  }
  return token_of(Token::Type::Literal, source, begin, source.size() - rest.size(), from_utf16(to_utf16(text)));
}

std::optional<char32_t> hex_value(std::string_view digits) {
  uint32_t point = 0;
  const auto [end, code] = std::from_chars(digits.begin(), digits.end(), point, 16);
  return code == std::errc() && end == digits.end() && point <= 0x10FFFF ? std::optional(point) : std::nullopt;
}

}  // namespace

std::optional<char32_t> take_hex_escape(std::string_view& text) {
  const bool braced = text.starts_with("u{");
  const size_t end = braced ? text.find('}') + 1 : (text[0] == 'x' ? 3 : 5);
  if (end == 0 || end > text.size()) return std::nullopt;
  const std::optional<char32_t> point = hex_value(braced ? text.substr(2, end - 3) : text.substr(1, end - 1));
  text.remove_prefix(end);
  if (!point || *point >> 10 != 0xD800 >> 10 || !text.starts_with("\\u")) return point;
  const char32_t low = hex_value(text.substr(2, 4)).value_or(0);
  if (low >> 10 != 0xDC00 >> 10) return point;
  text.remove_prefix(6);
  return 0x10000 + ((*point & 0x3FF) << 10 | (low & 0x3FF));
}

Token read_token(std::string_view source, size_t offset) {
  const size_t begin = std::min(source.find_first_not_of(" \t\r\n", offset), source.size());
  const std::string_view rest = source.substr(begin);
  if (rest.empty()) return token_of(Token::Type::End, source, begin, begin);
  if (is_digit(rest[0]) || (rest[0] == '.' && is_digit(char_at(rest, 1)))) return read_number(source, begin);
  if (rest[0] == '"' || rest[0] == '\'') {
    Token text = read_text(source, begin + 1, rest[0]);
    return token_of(Token::Type::Literal, source, begin, text.end + 1, std::move(text.value));
  }
  const size_t word = rest.substr(0, word_end(rest, 1)) == "\\result" ? begin + 1 : begin;
  if (is_word_part(source[word])) {
    Token token = token_of(Token::Type::Word, source, word, word_end(source, word));
    token.begin = begin;
    return token;
  }
  const auto* found = std::ranges::find_if(kLongPunctuation, [&](auto mark) { return rest.starts_with(mark); });
  const bool single = found == kLongPunctuation.end() || (*found == "?." && is_digit(char_at(rest, 2)));
  return token_of(Token::Type::Punctuation, source, begin, begin + (single ? 1 : found->size()));
}

Token read_template_text(std::string_view source, size_t offset) { return read_text(source, offset, '`'); }

Token read_regex(std::string_view source, size_t offset) {
  size_t close = offset + 1;
  for (bool in_class = false; in_class || char_at(source, close) != '/'; ++close) {
    if (close >= source.size()) fail_at(source, offset, "this regular expression has no closing /");
    if (source[close] == '[' || source[close] == ']') in_class = source[close] == '[';
    if (source[close] == '\\') ++close;
  }
  const size_t end = word_end(source, close + 1);
  return {Token::Type::Literal, offset, end, source.substr(offset + 1, close - offset - 1),
          source.substr(close + 1, end - close - 1)};
}

}  // namespace expressions
}  // namespace understudy
