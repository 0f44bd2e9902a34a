#include "bundles/path.hpp"

#include <algorithm>
#include <span>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/json_scan.hpp"

namespace understudy {
namespace {

using Form = PathStep::Form;
using Steps = std::span<const PathStep>;

bool is_name_byte(unsigned char c) { return std::isalnum(c) || c == '_' || c == '$'; }

bool fits(Steps pattern, Steps path, bool or_within) {
  for (; !pattern.empty(); pattern = pattern.subspan(1), path = path.subspan(1)) {
    if (pattern[0].form == Form::Descend) {
      return fits(pattern.subspan(1), path, or_within) || (!path.empty() && fits(pattern, path.subspan(1), or_within));
    }
    if (path.empty() || (pattern[0].form != Form::Any && pattern[0].name != path[0].name)) return false;
  }
  return path.empty() || or_within;
}

PathStep take_bracketed(std::string_view& rest) {
  rest.remove_prefix(1);
  const std::string_view inside = rest.starts_with('"') ? json_value_at(rest) : rest.substr(0, rest.find(']'));
  rest.remove_prefix(inside.size());
  if (!rest.starts_with(']')) fail("a ] is missing");
  rest.remove_prefix(1);
  if (inside == "*") return {Form::Any};
  if (inside.starts_with('"')) return PathStep::key(parse_json(inside).string());
  if (inside.size() > 1 && inside.starts_with('\'')) return PathStep::key(inside.substr(1, inside.size() - 2));
  if (inside.empty() || inside.find_first_not_of("0123456789") != std::string_view::npos) {
    fail("[{}] is not an index, a quoted key or *", inside);
  }
  return {Form::Index, std::string(inside)};
}

PathStep take_name(std::string_view& rest) {
  const std::string_view name = rest.substr(0, rest.find_first_of(".["));
  rest.remove_prefix(name.size());
  if (name.empty()) fail("a name is missing");
  if (name == "*" || name == "**") return {name == "*" ? Form::Any : Form::Descend};
  return PathStep::key(name);
}

}  // namespace

Path parse_path(std::string_view text) {
  try {
    std::string_view rest = text;
    Path path{take_name(rest)};
    while (!rest.empty()) {
      const bool bracketed = rest[0] == '[';
      if (!bracketed && rest[0] != '.') fail("expected . or [ before {}", rest);
      path.push_back(bracketed ? take_bracketed(rest) : take_name(rest = rest.substr(1)));
    }
    return path;
  } catch (const Error& error) {
    fail("\"{}\" is not a path like return[*].weight: {}", text, error.what());
  }
}

std::string path_text(const Path& path) {
  std::string text;
  for (const auto& [form, name] : path) {
    const char* dot = text.empty() ? "" : ".";
    if (form == Form::Any) {
      text += text.empty() ? "*" : "[*]";
    } else if (form == Form::Descend) {
      text.append(dot).append("**");
    } else if (form == Form::Index) {
      text += "[" + name + "]";
    } else if (!name.empty() && std::ranges::all_of(name, is_name_byte) && !std::isdigit(name[0])) {
      text.append(dot).append(name);
    } else {
      const std::string quoted = to_json(name);
      text += quoted[0] == '"' ? "[" + quoted + "]" : "[*]";
    }
  }
  return text;
}

bool matches(const Path& pattern, const Path& path) { return fits(pattern, path, false); }

bool covers(const Path& pattern, const Path& path) { return fits(pattern, path, true); }

Path any_index(Path path) {
  for (PathStep& step : path) {
    if (step.form == Form::Index) step = {Form::Any};
  }
  return path;
}

}  // namespace understudy
