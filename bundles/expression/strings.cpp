// The methods of strings, which count in UTF-16 units. Those that take a regular expression are in matching.cpp.
#include <algorithm>
#include <clocale>
#include <cwctype>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

const std::string& self(const Call& call) { return require_text(*call.self()); }
std::u16string units(const Call& call) { return to_utf16(self(call)); }

// Unlike Call::position, a negative argument is 0.
size_t clamped(const Call& call, size_t index, size_t size, size_t absent) {
  return std::clamp<int64_t>(call.integer(index, static_cast<int64_t>(absent)), 0, static_cast<int64_t>(size));
}

int64_t index_of(const Call& call, bool last) {
  const std::u16string text = units(call);
  const std::u16string needle = to_utf16(call.text(0));
  const size_t from = clamped(call, 1, text.size(), last ? text.size() : 0);
  return static_cast<int64_t>(last ? text.rfind(needle, from) : text.find(needle, from));
}

Held has_affix(Call& call, bool at_end) {
  const std::u16string text = units(call);
  const std::u16string affix = to_utf16(call.text(0));
  const size_t edge = clamped(call, 1, text.size(), at_end ? text.size() : 0);
  const std::u16string_view view = text;
  return at_end ? view.substr(0, edge).ends_with(affix) : view.substr(edge).starts_with(affix);
}

Held slice(Call& call) {
  const std::u16string text = units(call);
  const size_t begin = call.position(0, text.size(), 0);
  return from_utf16(text.substr(begin, std::max(call.position(1, text.size(), text.size()), begin) - begin));
}

Held substring(Call& call) {
  const std::u16string text = units(call);
  const size_t a = clamped(call, 0, text.size(), 0);
  const size_t b = clamped(call, 1, text.size(), text.size());
  return from_utf16(text.substr(std::min(a, b), std::max(a, b) - std::min(a, b)));
}

// The code point that starts at the position; or only its first unit.
Held code_at(Call& call, bool whole) {
  const std::u16string text = units(call);
  const auto position = static_cast<size_t>(call.integer(0));
  if (position >= text.size()) return whole ? undefined() : Held(std::numeric_limits<double>::quiet_NaN());
  return static_cast<uint32_t>(whole ? code_points(from_utf16(text.substr(position, 2)))[0] : text[position]);
}

Held repeat(Call& call) {
  const int64_t count = call.integer(0);
  if (count < 0) fail_type("a count that is not negative", call[0]);
  const std::string& part = self(call);
  check_text_size(static_cast<double>(count) * static_cast<double>(part.size()));
  std::string text;
  for (int64_t i = 0; i < count && !part.empty(); ++i) append_text(text, part);
  return text;
}

Held pad(Call& call, bool at_end) {
  const std::u16string text = units(call);
  const std::u16string filler = call.has(1) ? to_utf16(call.text(1)) : u" ";
  const int64_t missing = filler.empty() ? 0 : call.integer(0) - static_cast<int64_t>(text.size());
  check_text_size(static_cast<double>(missing));
  std::u16string padding;
  for (int64_t i = 0; i < missing; ++i) padding += filler[i % filler.size()];
  return from_utf16(at_end ? text + padding : padding + text);
}

locale_t unicode_locale() {
  static const auto kLocale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (kLocale == nullptr) fail("changing case needs the C.UTF-8 locale, which is not installed");
  return kLocale;
}

// The C library maps one character to one. These are the letters, other than ß, whose capital is two or three.
bool has_long_capital(char32_t c) {
  constexpr std::u32string_view kSingles = U"\u0149\u01F0\u0390\u03B0\u0587\u1F50\u1F52\u1F54\u1F56\u1FBC\u1FCC\u1FFC";
  constexpr std::u32string_view kRanges =
      U"\u1E96\u1E9A\u1F80\u1FAF\u1FB2\u1FB7\u1FC2\u1FC7\u1FD2\u1FD7\u1FE2\u1FE4\u1FE6\u1FE7\u1FF2\u1FF7\uFB00\uFB17";
  for (size_t i = 0; i < kRanges.size(); i += 2) {
    if (c >= kRanges[i] && c <= kRanges[i + 1]) return true;
  }
  return kSingles.find(c) != std::u32string_view::npos;
}

Held upper_case(Call& call) {
  std::u32string points;
  for (const char32_t c : code_points(self(call))) {
    if (has_long_capital(c)) fail("toUpperCase does not know the capitals for \"{}\"", from_code_points({&c, 1}));
    points += c == U'ß' ? U"SS" : std::u32string(1, towupper_l(c, unicode_locale()));
  }
  return from_code_points(points);
}

// Whether the nearest character, past accents and marks within words, is a letter that has case.
template <typename Iterator>
bool cased_letter_next(Iterator begin, Iterator end) {
  const auto next = std::find_if(begin, end, [](char32_t c) {
    return (c < 0x300 || c > 0x36F) &&
           std::u32string_view(U"'.:^`\u00AD\u00B7\u2018\u2019").find(c) == std::string::npos;
  });
  return next != end && (iswlower_l(*next, unicode_locale()) != 0 || iswupper_l(*next, unicode_locale()) != 0);
}

Held lower_case(Call& call) {
  const std::u32string text = code_points(self(call));
  std::u32string points;
  for (auto at = text.begin(); at != text.end(); ++at) {
    const bool final_sigma = *at == U'Σ' && cased_letter_next(std::make_reverse_iterator(at), text.rend()) &&
                             !cased_letter_next(at + 1, text.end());
    points += final_sigma ? U'ς' : static_cast<char32_t>(towlower_l(*at, unicode_locale()));
    if (*at == U'İ') points += U'\u0307';
  }
  return from_code_points(points);
}

Held from_codes(Call& call, int64_t most) {
  std::string text;
  for (size_t i = 0; i < call.count(); ++i) {
    const int64_t code = small_integer(call.number(i)).value_or(-1);
    if (code < 0 || code > most) fail_type(fmt::format("an integer from 0 to {}", most), call[i]);
    append_text(text, from_code_points(std::u32string(1, code)));
  }
  return text;
}

constexpr auto kMethods = std::to_array<Builtin>({
    {"at", "v",
     [](Call& call) {
       const int64_t position = call.integer(0);
       return element_of(call.self(), position + (position < 0 ? static_cast<int64_t>(units(call).size()) : 0));
     }},
    {"charAt", "|v",
     [](Call& call) -> Held {
       const Held unit = element_of(call.self(), call.integer(0));
       return is_nullish(*unit) ? Value("") : *unit;
     }},
    {"charCodeAt", "|v", [](Call& call) { return code_at(call, false); }},
    {"codePointAt", "|v", [](Call& call) { return code_at(call, true); }},
    {"concat", "*",
     [](Call& call) -> Held {
       std::string text = self(call);
       for (size_t i = 0; i < call.count(); ++i) append_text(text, key_text(call[i]));
       return text;
     }},
    {"endsWith", "v|v", [](Call& call) { return has_affix(call, true); }},
    {"includes", "v|v", [](Call& call) -> Held { return index_of(call, false) >= 0; }},
    {"indexOf", "v|v", [](Call& call) -> Held { return index_of(call, false); }},
    {"isWellFormed", "", [](Call& call) -> Held { return is_utf8(self(call)); }},
    {"lastIndexOf", "v|v", [](Call& call) -> Held { return index_of(call, true); }},
    {"padEnd", "v|v", [](Call& call) { return pad(call, true); }},
    {"padStart", "v|v", [](Call& call) { return pad(call, false); }},
    {"repeat", "v", repeat},
    {"slice", "|vv", slice},
    {"startsWith", "v|v", [](Call& call) { return has_affix(call, false); }},
    {"substring", "|vv", substring},
    {"toLowerCase", "", lower_case},
    {"toString", "", [](Call& call) -> Held { return self(call); }},
    {"toUpperCase", "", upper_case},
    {"trim", "", [](Call& call) -> Held { return without_space(self(call)); }},
    {"trimEnd", "", [](Call& call) -> Held { return without_space(self(call), false, true); }},
    {"trimStart", "", [](Call& call) -> Held { return without_space(self(call), true, false); }},
});

constexpr auto kFunctions = std::to_array<Builtin>({
    {"String.fromCharCode", "*", [](Call& call) { return from_codes(call, 0xFFFF); }},
    {"String.fromCodePoint", "*", [](Call& call) { return from_codes(call, 0x10FFFF); }},
});

}  // namespace

std::string without_space(std::string_view text, bool start, bool end) {
  constexpr std::u32string_view kSpace =
      U"\t\n\v\f\r \u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F"
      U"\u205F\u3000\uFEFF";
  std::u32string points = code_points(text);
  if (end) points.erase(points.find_last_not_of(kSpace) + 1);
  if (start) points.erase(0, points.find_first_not_of(kSpace));
  return from_code_points(points);
}

std::vector<Family> string_builtins() { return {{Receiver::Text, kMethods}, {Receiver::None, kFunctions}}; }

}  // namespace understudy::expressions
