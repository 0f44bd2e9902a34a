// A place in a call or an observation, such as `return[0].weight`, and patterns of places, such as `return[*].weight`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace understudy {

struct PathStep {
  enum class Form { Key, Index, Any, Descend };  // .key  [0]  [*] or .*  .**

  Form form;
  std::string name;  // the key, or the index in digits; [0] and ["0"] are the same place

  static PathStep key(std::string_view name) { return {Form::Key, std::string(name)}; }
  static PathStep index(size_t number) { return {Form::Index, std::to_string(number)}; }
};

using Path = std::vector<PathStep>;

// Throws an Error that says what was expected.
Path parse_path(std::string_view text);
std::string path_text(const Path& path);

// Whether `path` is a place that `pattern` names.
bool matches(const Path& pattern, const Path& path);
// Whether it is such a place, or lies within one.
bool covers(const Path& pattern, const Path& path);

// With every index made [*].
Path any_index(Path path);

}  // namespace understudy
