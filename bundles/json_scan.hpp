// Finds the parts of compact JSON without building values, so that replay can pass examples on and compare replies as
// text. It checks only that quotes and brackets close.
#pragma once

#include <string_view>

namespace understudy {

// The value that `text` starts with. Throws an Error if it is cut off.
std::string_view json_value_at(std::string_view text);

struct MemberText {
  std::string_view key;  // without its quotes
  std::string_view value;
  std::string_view whole;  // "key":value
};

// Each takes one part, and any comma after it, off the text inside an object's braces or a list's brackets.
MemberText take_member(std::string_view& members);
std::string_view take_item(std::string_view& items);

// Without its first and last character: the inside of braces, brackets or quotes.
inline std::string_view inside(std::string_view text) { return text.size() < 2 ? "" : text.substr(1, text.size() - 2); }

}  // namespace understudy
