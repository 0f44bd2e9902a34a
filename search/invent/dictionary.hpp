// The words, characters and numbers that matter to a program: those in its source, its regular expressions and its
// contracts. Secrets are left out.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "bundles/files.hpp"
#include "bundles/rules.hpp"

namespace understudy {

struct Dictionary {
  std::vector<std::u32string> words;    // short constants, and texts that match a regular expression
  std::vector<std::u32string> phrases;  // the words within longer ones, which are mostly messages
  std::vector<std::u32string> signs;    // the words that are all punctuation, such as operators
  std::u32string marks;                 // the ASCII characters that stand alone or among punctuation
  std::u32string foreign;               // the characters beyond ASCII
  std::vector<double> numbers;          // sorted

  void add_source(const fs::path& file);
  void add_contracts(const std::vector<Contract>& contracts);

 private:
  void add_text(const std::string& constant);
  void add_word(const std::u32string& word);
  void add_pattern(const std::string& pattern);
  void add_character(char32_t c);
  void add_number(double number);
  void add_constants(const Syntax& syntax);

  std::set<std::u32string> known_;
};

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char32_t c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char32_t c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char32_t c) { return is_upper(c) || is_lower(c); }
constexpr bool is_alphanumeric(char32_t c) { return is_letter(c) || is_digit(c); }

// Runs of letters, runs of digits, and each other character by itself.
std::vector<std::u32string_view> tokens_of(std::u32string_view text);

}  // namespace understudy
