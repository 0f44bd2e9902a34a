#include "bundles/expression/pattern.hpp"

#include <re2/re2.h>

#include <cctype>

#include "bundles/error.hpp"
#include "bundles/expression/lexer.hpp"

namespace understudy::expressions {
namespace {

// RE2's own \s is ASCII only.
constexpr std::string_view kSpace =
    R"(\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff})";
constexpr std::string_view kNotSpace =
    R"(\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e})"
    R"(\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// `rest` follows a backslash.
std::string take_escape(std::string_view& rest, bool in_class) {
  const char c = rest[0];
  if (c == 'x' || c == 'u') {
    const std::optional<char32_t> point = take_hex_escape(rest);
    if (!point) fail("this regular expression has a malformed \\{} escape", c);
    return fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(*point));
  }
  rest.remove_prefix(1);
  if (c == 's' || c == 'S') {
    const std::string_view ranges = c == 's' ? kSpace : kNotSpace;
    if (!in_class) return fmt::format("[{}]", ranges);
    return std::string(ranges) + (take(rest, "-") ? "\\-" : "");
  }
  if (c == 'b' && in_class) return "\\x08";
  if ((c == 'p' || c == 'P') && (take(rest, "{Script=") || take(rest, "{sc="))) return {'\\', c, '{'};
  if ((c >= '1' && c <= '9') || c == 'k') fail("regular expressions have no back-references here");
  const bool letter = std::isalpha(static_cast<unsigned char>(c)) != 0;
  if (letter && std::string_view("bBdDwWpPfnrtv").find(c) == std::string_view::npos) {
    fail("regular expressions have no \\{} here", c);
  }
  return (c & 0x80) != 0 ? std::string{c} : std::string{'\\', c};
}

std::string translated(std::string_view rest, bool dot_matches_all) {
  std::string out;
  for (bool in_class = false; !rest.empty();) {
    if (take(rest, "\\")) {
      out += take_escape(rest, in_class);
    } else if (in_class && take(rest, "[")) {
      out += "\\[";
    } else if (!in_class && (take(rest, "[^]") || (dot_matches_all && take(rest, ".")))) {
      out += "(?s:.)";
    } else if (!in_class && take(rest, "[]")) {
      out += R"([^\x00-\x{10ffff}])";
    } else if (!in_class && take(rest, ".")) {
      out += R"([^\n\r\x{2028}\x{2029}])";
    } else if (!in_class && (take(rest, "(?=") || take(rest, "(?!") || take(rest, "(?<=") || take(rest, "(?<!"))) {
      fail("regular expressions have no look-ahead or look-behind here; combine two tests with &&");
    } else if (!in_class && take(rest, "(?<")) {
      out += "(?P<";
    } else {
      if (rest[0] == '[' || rest[0] == ']') in_class = rest[0] == '[';
      out += rest[0];
      rest.remove_prefix(1);
    }
  }
  return out;
}

}  // namespace

Pattern::Pattern(std::string_view source, std::string_view flags) {
  const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
  if (flags.find_first_not_of("gimsu") != std::string_view::npos) {
    fail("a regular expression's flags are among g, i, m, s and u, not \"{}\"", flags);
  }
  global_ = has('g');
  re2::RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(!has('i'));
  compiled_ = std::make_unique<re2::RE2>((has('m') ? "(?m)" : "") + translated(source, has('s')), options);
  const std::string& error = compiled_->error();
  if (!compiled_->ok()) fail("this regular expression is malformed: {}", error.substr(0, error.find(':')));
}

Pattern::~Pattern() = default;

const std::map<std::string, int>& Pattern::group_names() const { return compiled_->NamedCapturingGroups(); }

std::vector<std::string_view> Pattern::match(const std::string& text, size_t from) const {
  std::vector<re2::StringPiece> groups(compiled_->NumberOfCapturingGroups() + 1);
  if (!compiled_->Match(text, from, text.size(), re2::RE2::UNANCHORED, groups.data(),
                        static_cast<int>(groups.size()))) {
    return {};
  }
  std::vector<std::string_view> parts;
  parts.reserve(groups.size());
  for (const re2::StringPiece& group : groups) parts.emplace_back(group.data(), group.size());
  return parts;
}

}  // namespace understudy::expressions
