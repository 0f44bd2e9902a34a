// Cuts an expression's text into tokens. The parser asks for each in turn, since only it knows whether a slash divides.
#pragma once

#include <string_view>

#include "bundles/value.hpp"

namespace understudy::expressions {

struct Token {
  enum class Type : uint8_t { End, Word, Literal, Punctuation };
  Type type = Type::End;
  size_t begin = 0, end = 0;
  std::string_view text;
  Value value;
};

// The first token at or after `offset`.
Token read_token(std::string_view source, size_t offset);
// A template's text from `offset`, up to the "${" or "`" that follows the token.
Token read_template_text(std::string_view source, size_t offset);
// The regular expression whose slash is at `offset`: the text is its pattern, and the value its flags.
Token read_regex(std::string_view source, size_t offset);

// Takes what follows the backslash of `\x41`, `\u0041` or `\u{41}` off `text`; a surrogate pair is one code point.
std::optional<char32_t> take_hex_escape(std::string_view& text);

}  // namespace understudy::expressions
