#include "sources/effects/table.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy::effects {
namespace {

std::vector<std::string> words_in(const YamlNode& node) {
  std::vector<std::string> words = split(joined(node.texts(), " "), ' ');
  std::erase(words, "");
  return words;
}

std::vector<Allowance> effects_in(const YamlNode& node) {
  if (node.is_null()) return {};
  const std::string text = node.text();
  return node.placing([&] { return parse_bound(text); });
}

std::string choice_in(const YamlNode& row, std::string_view key, const std::vector<std::string>& choices) {
  std::string text = row.text_or(key);
  if (!text.empty() && std::ranges::count(choices, text) == 0)
    row[key].reject(fmt::format("`{}` cannot be \"{}\"{}", key, text, suggestion(text, choices)));
  return text;
}

}  // namespace

Table::Table(std::string_view language, const fs::path& extension) {
  for (const YamlNode& row : YamlNode::parse(builtin_rows(language), "built-ins").items()) add(row);
  if (extension.empty()) return;
  const YamlNode document = YamlNode::parse(read_file(extension), shown(extension));
  document.allow_only({"javascript", "python", "ruby"});
  for (const YamlNode& row : document[language].items()) add(row);
}

void Table::add(const YamlNode& row) {
  row.allow_only({"of",      "names",   "effect", "read",     "write",    "value",    "bare",
                  "returns", "promise", "stores", "callback", "at",       "alias",    "base",
                  "release", "guess",   "shared", "shares",   "implicit", "accessors"});
  Builtin& builtin = rows_.emplace_back(Builtin{
      .call = effects_in(row["effect"]),
      .read = effects_in(row["read"]),
      .write = effects_in(row["write"]),
      .is_value = row.find("value") != nullptr,
      .bare = choice_in(row, "bare", {"true", "new"}),
      .shares = row.flag("shares"),
      .shared = row.flag("shared"),
      .returns = row.text_or("value", row.text_or("returns")),
      .promise = row.flag("promise"),
      .stores = choice_in(row, "stores", {"last", "all", "elements", "members", "produced", "unknown", "traps"}),
      .callback = choice_in(row, "callback", {"now", "fold", "memo", "later", "promise", "executor"}),
      .at = row.text_or("at"),
      .base = row.text_or("base"),
      .release = words_in(row["release"]),
      .implicit = row.text_or("implicit"),
      .accessors = words_in(row["accessors"])});
  if (row.find("alias")) builtin.alias = row.text_or("alias");
  for (const std::string& owner : row.find("of") ? words_in(row["of"]) : std::vector<std::string>{""}) {
    for (const std::string& name : words_in(row.required("names"))) {
      std::string& path = paths_.emplace_back(owner);
      path += (owner.empty() || owner.ends_with('#') ? "" : ".") + name;
      by_path_[path] = &builtin;
      if (row.flag("guess")) guesses_.emplace(std::string_view(path).substr(owner.size()), path);
    }
  }
}

const Builtin* Table::exactly(std::string_view path) const {
  const auto found = by_path_.find(path);
  return found == by_path_.end() ? nullptr : found->second;
}

const Builtin* Table::find(std::string_view path) const {
  const Builtin* found = exactly(path);
  for (size_t cut = 0; !found && (cut = path.find_last_of(".#")) != std::string_view::npos;) {
    found = exactly(std::string(path.substr(0, cut + 1)) + "*");
    path = path.substr(0, cut);
  }
  return found;
}

std::string_view Table::guess(std::string_view name) const {
  const auto found = guesses_.find(name);
  return found == guesses_.end() ? "" : found->second;
}

}  // namespace understudy::effects
