// Reading the names of types.
#include <algorithm>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "prove/f4/types.hpp"

namespace understudy::f4 {
namespace {

using ir::Type;

std::optional<Type> from_word(std::string_view word, const ir::FrontEnd& language) {
  if (std::optional<Type> own = language.type_named ? language.type_named(word) : std::nullopt) return own;
  const std::string lower = lower_case(word);
  if (is_among(lower, {"int", "integer"})) return language.integer;
  if (is_among(lower, {"float", "double", "number"})) return language.real;
  if (is_among(lower, {"str", "string"})) return language.text;
  if (is_among(lower, {"bool", "boolean"})) return ir::bool_type();
  if (is_among(lower, {"null", "nil", "none", "nilclass"})) return language.null;
  if (word.size() < 2 || word.front() != word.back() || (word[0] != '"' && word[0] != '\'')) return std::nullopt;
  Type literal = language.text;
  literal.among = {word.substr(1, word.size() - 2)};
  return literal;
}

std::optional<std::vector<Type>> from_each(const std::vector<std::string>& texts, const ir::FrontEnd& language) {
  std::vector<Type> types;
  for (const std::string& text : texts) {
    const std::optional<Type> type = type_from_text(text, language);
    if (!type) return std::nullopt;
    types.push_back(*type);
  }
  return types;
}

std::optional<Type> from_record(std::string_view members, const ir::FrontEnd& language) {
  Type record = ir::record_type({}, {});
  for (const std::string& member : split_types(members)) {
    const size_t colon = member.find(':');
    const std::optional<Type> type =
        colon == std::string::npos ? std::nullopt : type_from_text(member.substr(colon + 1), language);
    const std::string_view key = trimmed(std::string_view(member).substr(0, colon));
    if (!type || key.empty() || key[0] == '[' || key[0] == '"') return std::nullopt;
    record.fields.emplace_back(key.substr(0, key.size() - key.ends_with('?')));
    record.parts.push_back(key.ends_with('?') ? ir::one_of({*type, ir::null_type(ir::Wire::Absent)}) : *type);
  }
  return record;
}

}  // namespace

std::vector<std::string> split_types(std::string_view text, char separator) {
  std::vector<std::string> parts(!trimmed(text).empty());
  int depth = 0;
  for (const char c : trimmed(text)) {
    depth += (std::string_view("([{<").find(c) != std::string::npos) -
             (std::string_view(")]}>").find(c) != std::string::npos);
    c == separator&& depth == 0 ? void(parts.emplace_back()) : parts.back().push_back(c);
  }
  return parts;
}

std::optional<Type> type_from_text(std::string_view text, const ir::FrontEnd& language) {
  text = trimmed(text);
  if (text.empty() || text.size() > 2000) return std::nullopt;
  if (const std::vector<std::string> members = split_types(text, '|'); members.size() > 1) {
    const auto types = from_each(members, language);
    return types ? std::optional(ir::one_of(*types)) : std::nullopt;
  }
  const size_t open = text.find_first_of("([{<");
  const std::string_view head = text.substr(0, open);
  const bool is_list = text.ends_with("[]") || is_among(head, {"list", "List", "Array"});
  if (text.ends_with('?') || (open != std::string::npos && (is_list || head == "Optional"))) {
    const bool is_suffix = text.ends_with('?') || text.ends_with("[]");
    const size_t start = is_suffix ? 0 : open + 1;
    const auto inner = type_from_text(text.substr(start, text.size() - start - 1 - text.ends_with("[]")), language);
    if (!inner) return std::nullopt;
    return is_list && !text.ends_with('?') ? ir::list_type(*inner) : ir::one_of({*inner, language.null});
  }
  if (open != 0) return from_word(text, language);
  const std::string_view inside = text.substr(1, text.size() - 2);
  if (text[0] == '(') return type_from_text(inside, language);
  if (text[0] == '{') return from_record(inside, language);
  const auto types = from_each(split_types(inside), language);
  return types ? std::optional(ir::tuple_type(*types, ir::Wire::Sequence)) : std::nullopt;
}

}  // namespace understudy::f4
