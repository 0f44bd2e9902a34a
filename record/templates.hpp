// The files below record/templates/, which are compiled in, and the ways in which users' text goes into them.
#pragma once

#include <string>
#include <string_view>

namespace understudy {

// `name` is such as "init/boundary.yml", and must exist.
std::string_view template_named(std::string_view name);

std::string replaced(std::string_view text, std::string_view part, std::string_view with);

// An ASCII identifier: "LruCache", for "LRU cache" or "lruCache". `otherwise` goes before one with no first letter.
std::string capitalised(std::string_view name, std::string_view otherwise);
std::string for_shell(const std::string& word);
// `text` as one line of printable ASCII without a backslash, which can end or continue a comment in no language.
std::string for_comment(std::string_view text);
// `text` as a YAML scalar, quoted only where it must be.
std::string for_yaml(const std::string& text);

}  // namespace understudy
