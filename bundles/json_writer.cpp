#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr std::array<bool, 256> kVerbatim = [] {
  std::array<bool, 256> table{};
  for (int c = ' '; c < 0x7F; ++c) table[c] = c != '"' && c != '\\';
  return table;
}();

// YAML forbids these in a document, or reads them as line breaks.
bool needs_escape(char32_t c) {
  return c < ' ' || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

// Fails on a lone surrogate, whose escape libyaml refuses.
bool write_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view kNamed = "\"\\\n\t\r\b\f";
  constexpr std::string_view kNames = "\"\\ntrbf";
  out += '"';
  while (true) {
    size_t run = 0;
    while (run < text.size() && kVerbatim[static_cast<unsigned char>(text[run])]) ++run;
    out.append(text.data(), run);
    text.remove_prefix(run);
    if (text.empty()) break;
    const size_t named = kNamed.find(text[0]);
    const char32_t point = take_code_point(text).value_or(0xFFFD);
    if (is_surrogate(point)) return false;
    if (named != std::string_view::npos) {
      out += {'\\', kNames[named]};
    } else if (needs_escape(point)) {
      out += fmt::format("\\u{:04x}", static_cast<uint32_t>(point));
    } else {
      append_code_point(out, point);
    }
  }
  out += '"';
  return true;
}

class Writer {
 public:
  Writer(std::string& out, bool bare) : out_(out), bare_(bare) {}

  void write(const Value& value) {
    switch (value.kind()) {
      case Kind::Null: out_ += "null"; break;
      case Kind::Bool: out_ += value.boolean() ? "true" : "false"; break;
      case Kind::Int: integer(value.integer()); break;
      case Kind::Float: real(value.real()); break;
      case Kind::String: string(value.string()); break;
      case Kind::List: list(value.list()); break;
      case Kind::Record: record(value.record()); break;
      case Kind::Tagged: tagged(value); break;
    }
  }

 private:
  void wrap(std::string_view tag, const Value& payload) {
    out_.append("{\"").append(tag).append("\":");
    write(payload);
    out_ += '}';
  }

  void integer(int64_t number) {
    std::array<char, 24> digits{};
    const std::string_view text(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
    if (bare_ || (number >= -kMaxSafeInteger && number <= kMaxSafeInteger)) {
      out_ += text;
    } else {
      wrap("$int", text);
    }
  }

  void real(double number) {
    if (std::isfinite(number)) {
      out_ += float_text(number);
    } else {
      wrap("$float", float_text(number));
    }
  }

  void string(const std::string& text) {
    const size_t start = out_.size();
    if (write_quoted(out_, text)) return;
    out_.resize(start);
    const std::u16string units = to_utf16(text);
    wrap("$utf16", List(units.begin(), units.end()));
  }

  void list(const List& items) {
    out_ += '[';
    for (const Value& item : items) {
      if (&item != items.data()) out_ += ',';
      write(item);
    }
    out_ += ']';
  }

  // YAML looks for a key's colon within 1,024 characters, and Ruby reads even a quoted "<<" as a merge.
  bool key(const std::string& name) {
    const size_t start = out_.size();
    if (!write_quoted(out_, name)) return false;
    return bare_ || (!name.starts_with('$') && name != "<<" && out_.size() - start < 1000);
  }

  void record(const Record& members) {
    const size_t start = out_.size();
    // The keys are tried first, so that no value is written twice.
    const bool as_pairs = std::ranges::any_of(members, [&](const Member& member) {
      const std::string& name = member.key;
      const bool doubtful = name.size() > 150 || name[0] == '$' || name[0] == '<' || name.find('\xED') != name.npos;
      return doubtful && !key(name);
    });
    out_.resize(start);
    out_ += as_pairs ? "{\"$record\":[" : "{";
    for (const Member& member : members) {
      if (&member != members.data()) out_ += ',';
      if (as_pairs) out_ += '[';
      string(member.key);
      out_ += as_pairs ? ',' : ':';
      write(member.value);
      if (as_pairs) out_ += ']';
    }
    out_ += as_pairs ? "]}" : "}";
  }

  void tagged(const Value& value) {
    const Value& payload = value.payload();
    if (bare_ && value.is(Tag::Int)) {
      out_ += payload.string();
    } else if (value.is(Tag::Bytes)) {
      wrap("$bytes", to_base64(payload.string()));
    } else {
      wrap(tag_name(value.tag()), payload);
    }
  }

  std::string& out_;
  bool bare_;
};

}  // namespace

std::string float_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  const double size = std::abs(number);
  const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
  std::array<char, 40> digits{};
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

void write_json(std::string& out, const Value& value) { Writer(out, false).write(value); }

void write_bare_json(std::string& out, const Value& value) { Writer(out, true).write(value); }

void write_member(std::string& out, std::string_view key, const Value& value) {
  if (!out.empty() && out.back() != '{') out += ',';
  write_quoted(out, key);
  out += ':';
  write_json(out, value);
}

std::string to_json(const Value& value) {
  std::string text;
  write_json(text, value);
  return text;
}

}  // namespace understudy
