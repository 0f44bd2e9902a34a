#include "search/invent/dictionary.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/credentials.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/text.hpp"
#include "search/invent/pattern_samples.hpp"
#include "search/invent/shape.hpp"
#include "sources/literals.hpp"

namespace understudy {
namespace {

constexpr size_t kLongestWord = 32;
constexpr size_t kMostOfEach = 2000;

// Whether the source gives `constant` to a name such as `API_KEY`, or compares it with one.
bool is_named_as_secret(std::string_view source, const std::string& constant) {
  const auto in_name = [](char c) { return is_alphanumeric(static_cast<unsigned char>(c)) || c == '_'; };
  for (size_t at = 0; (at = source.find(constant, at)) != source.npos; ++at) {
    const std::string_view line = source.substr(0, at).substr(source.substr(0, at).rfind('\n') + 1);
    std::string_view before = line.substr(line.size() - std::min<size_t>(line.size(), 80));
    // The name may have a type or a call such as `getenv` after it.
    for (int names = 0; names < 3 && !before.empty(); ++names) {
      while (!before.empty() && !in_name(before.back())) before.remove_suffix(1);
      const size_t end = before.size();
      while (!before.empty() && in_name(before.back())) before.remove_suffix(1);
      if (is_credential(naming({before.data() + before.size(), end - before.size()}), constant)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::u32string_view> tokens_of(std::u32string_view text) {
  std::vector<std::u32string_view> tokens;
  while (!text.empty()) {
    size_t end = 1;
    while (end < text.size() &&
           ((is_digit(text[0]) && is_digit(text[end])) || (is_letter(text[0]) && is_letter(text[end]))))
      ++end;
    tokens.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return tokens;
}

void Dictionary::add_character(char32_t c) {
  std::u32string& list = c < 128 ? marks : foreign;
  if (c != 0 && !is_surrogate(c) && list.size() < kMostOfEach && list.find(c) == list.npos) list += c;
}

void Dictionary::add_number(double number) {
  const auto at = std::ranges::lower_bound(numbers, number);
  if (numbers.size() < kMostOfEach && (at == numbers.end() || *at != number)) numbers.insert(at, number);
}

void Dictionary::add_word(const std::u32string& word) {
  if (word.empty() || words.size() >= kMostOfEach || !known_.insert(word).second) return;
  words.push_back(word);
  if (std::ranges::none_of(word, is_alphanumeric)) signs.push_back(word);
}

void Dictionary::add_text(const std::string& constant) {
  const std::u32string text = code_points(constant);
  if (text.find(U'\0') != text.npos || !secrets_within(constant).empty()) return;
  const bool word = text.size() <= kLongestWord && std::ranges::count(text, U' ') <= 1;
  if (word) add_word(text);
  const bool prose = std::ranges::count_if(text, is_letter) > 2;
  for (const std::u32string_view token : tokens_of(text)) {
    if (token[0] > 127 || text.size() == 1 || (!prose && !is_alphanumeric(token[0]))) add_character(token[0]);
    if (is_digit(token[0]) && token.size() <= 12) add_number(std::stod(from_code_points(token)));
    if (is_letter(token[0]) && token.size() <= kLongestWord && phrases.size() < kMostOfEach &&
        std::ranges::count(phrases, token) == 0)
      phrases.emplace_back(token);
  }
}

void Dictionary::add_pattern(const std::string& pattern) {
  const PatternSamples samples = samples_of(code_points(pattern));
  for (const std::u32string& text : samples.texts) add_word(text);
  for (const char32_t c : samples.characters) add_character(c);
  for (const size_t count : samples.counts) add_number(static_cast<double>(count));
}

void Dictionary::add_source(const fs::path& file) {
  const Literals literals = literals_in(file);
  const std::string source = literals.strings.empty() ? "" : read_file(file);
  for (size_t i = 0; i < std::min(literals.strings.size(), 2 * kMostOfEach); ++i) {
    if (literals.strings[i].size() < 4 || !is_named_as_secret(source, literals.strings[i]))
      add_text(literals.strings[i]);
  }
  for (const std::string& pattern : literals.patterns) add_pattern(pattern);
  for (const Value& value : literals.numbers) {
    if (const std::optional<double> number = number_in(value)) add_number(*number);
  }
}

void Dictionary::add_constants(const Syntax& syntax) {
  if (syntax.form == Syntax::Form::Regex) add_pattern(syntax.name);
  if (syntax.form == Syntax::Form::Literal) {
    if (syntax.value.is(Kind::String)) add_text(syntax.value.string());
    if (const std::optional<double> number = number_in(syntax.value)) add_number(*number);
  }
  for (const Syntax& operand : syntax.operands) add_constants(operand);
}

void Dictionary::add_contracts(const std::vector<Contract>& contracts) {
  for (const Contract& contract : contracts) {
    for (const Expression& expression : contract.requirements) add_constants(expression.syntax());
    for (const Expression& expression : contract.guarantees) add_constants(expression.syntax());
    for (const Contract::Raises& raises : contract.raises) add_constants(raises.when.syntax());
  }
}

}  // namespace understudy
