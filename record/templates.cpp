#include "record/templates.hpp"

#include <algorithm>
#include <stdexcept>

#include "adapters/embedded.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {

std::string_view template_named(std::string_view name) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.name == name) return file.bytes;
  }
  throw std::logic_error(fmt::format("no file {} was embedded", name));
}

std::string replaced(std::string_view text, std::string_view part, std::string_view with) {
  std::string out;
  for (size_t at = 0; (at = text.find(part)) != std::string_view::npos; text.remove_prefix(at + part.size())) {
    out.append(text.substr(0, at)).append(with);
  }
  return out.append(text);
}

std::string capitalised(std::string_view name, std::string_view otherwise) {
  std::string out;
  unsigned char before = ' ';
  for (const unsigned char c : name.substr(0, 60)) {
    const bool starts = (std::isupper(c) != 0 ? std::isupper(before) : std::isalpha(before)) == 0;
    if (std::isalnum(c) != 0) out += static_cast<char>(starts ? std::toupper(c) : std::tolower(c));
    before = c;
  }
  return std::isupper(out[0]) != 0 ? out : std::string(otherwise) + out;
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::string_view("/._-=:@").find(c) < 7; };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word : "'" + replaced(word, "'", "'\\''") + "'";
}

std::string for_comment(std::string_view text) {
  std::string out;
  for (const char32_t c : code_points(text)) {
    // "??/" is a backslash to a compiler that reads trigraphs.
    const bool plain = c >= ' ' && c <= '~' && c != '\\' && !(c == '/' && out.ends_with("??"));
    out += plain ? std::string(1, static_cast<char>(c)) : fmt::format("<U+{:04X}>", static_cast<uint32_t>(c));
  }
  return out;
}

std::string for_yaml(const std::string& text) {
  const std::string member = to_yaml({{"key", text}});
  return std::string(trimmed(member.substr(member.find(':') + 1)));
}

}  // namespace understudy
