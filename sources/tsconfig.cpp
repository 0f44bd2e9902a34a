#include "sources/tsconfig.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

constexpr int kMostExtends = 30;

Node member(Node object, std::string_view key) {
  for (const Node pair : object.children()) {
    if (text_of(pair.field("key")) == key) return pair.field("value");
  }
  return {};
}

std::vector<std::string> texts_in(Node node) {
  std::vector<std::string> texts;
  for (const Node item : node.descendants()) {
    if (item.is("string")) texts.push_back(text_of(item).value_or(""));
  }
  return texts;
}

fs::path extended(const fs::path& folder, const std::string& name) {
  for (fs::path above = folder;; above = above.parent_path()) {
    const fs::path stem = name.starts_with('.') ? folder / name : above / "node_modules" / name;
    for (const char* ending : {"", ".json", "/tsconfig.json"}) {
      if (fs::is_regular_file(stem.native() + ending)) return fs::path(stem.native() + ending).lexically_normal();
    }
    if (above == above.parent_path()) return folder / name;
  }
}

void read_into(Tsconfig& config, const fs::path& path, int depth) {
  if (depth > kMostExtends) fail("{}: `extends` goes round in a circle", shown(path));
  const std::string text(without_byte_order_mark(read_file(path)));
  // With its comments and trailing commas, it is a JavaScript expression.
  const SourceFile source(*grammar_of("tsconfig.js"), "(" + text + "\n)");
  const Node top = source.root().child(0).child(0).child(0);
  if (source.root().has_error() || !top.is("object")) fail("{}: this is not a JSON object", shown(path));
  const fs::path folder = path.parent_path();
  for (const std::string& name : texts_in(member(top, "extends"))) read_into(config, extended(folder, name), depth + 1);
  const auto read_list = [&](std::string_view key, std::vector<fs::path>& into) {
    if (member(top, key)) into.clear();
    for (const std::string& name : texts_in(member(top, key))) into.push_back((folder / name).lexically_normal());
  };
  read_list("files", config.files);
  read_list("include", config.include);
  read_list("exclude", config.exclude);
  const Node options = member(top, "compilerOptions");
  if (const Node allow = member(options, "allowJs")) config.allow_js = allow.is("true");
  for (const std::string& name : texts_in(member(options, "baseUrl"))) config.base_url = folder / name;
  if (member(options, "paths")) config.paths.clear();
  for (const Node pair : member(options, "paths").children()) {
    for (const std::string& name : texts_in(pair.field("value"))) {
      config.paths.emplace_back(text_of(pair.field("key")).value_or(""),
                                (config.base_url.empty() ? folder : config.base_url) / name);
    }
  }
}

// A pattern that matches a folder matches all below it.
bool matches(fs::path::iterator pattern, const fs::path::iterator& pattern_end, fs::path::iterator name,
             const fs::path::iterator& name_end) {
  for (; pattern != pattern_end && !pattern->empty(); ++pattern, ++name) {
    if (name == name_end) return false;
    if (*pattern == "**") {
      return matches(std::next(pattern), pattern_end, name, name_end) ||
             matches(pattern, pattern_end, std::next(name), name_end);
    }
    if (*pattern != *name && fnmatch(pattern->c_str(), name->c_str(), 0) != 0) return false;
  }
  return true;
}

bool matches_any(const std::vector<fs::path>& patterns, const fs::path& file) {
  return std::ranges::any_of(patterns, [&](const fs::path& pattern) {
    return matches(pattern.begin(), pattern.end(), file.begin(), file.end());
  });
}

}  // namespace

Tsconfig Tsconfig::read(const fs::path& path) {
  const fs::path file = fs::absolute(fs::is_directory(path) ? path / "tsconfig.json" : path).lexically_normal();
  Tsconfig config;
  read_into(config, file, 0);
  if (config.files.empty() && config.include.empty()) config.include = {file.parent_path()};
  return config;
}

std::vector<fs::path> Tsconfig::sources() const {
  std::vector<fs::path> found = files;
  for (const fs::path& pattern : include) {
    fs::path top = pattern;
    while (top.native().find_first_of("*?") != std::string::npos) top = top.parent_path();
    if (!fs::exists(top)) continue;
    for (const fs::path& file : fs::is_directory(top) ? sources_below(top) : std::vector{top}) {
      const Grammar* grammar = grammar_of(file);
      const bool wanted = grammar && (grammar->name == "typescript" || (allow_js && grammar->name == "javascript"));
      if (wanted && matches_any({pattern}, file) && !matches_any(exclude, file)) found.push_back(file);
    }
  }
  return found;
}

std::vector<fs::path> sources_below(const fs::path& folder) {
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && grammar_of(name)) {
      found.push_back(entry->path());
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace understudy
