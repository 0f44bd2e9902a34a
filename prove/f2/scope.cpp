#include "prove/f2/scope.hpp"

#include <algorithm>
#include <charconv>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kLargestBound = 1000;

void read_bound(Scope& scope, std::string_view bound) {
  static const std::vector<std::string> names = {"size", "depth", "steps"};
  const size_t equals = bound.find('=');
  if (equals == bound.npos) fail("--scope takes bounds such as size=3,depth=2, not \"{}\"", bound);
  const std::string_view name = trimmed(bound.substr(0, equals));
  const std::string_view digits = trimmed(bound.substr(equals + 1));
  if (std::ranges::count(names, name) == 0) fail("--scope has no bound \"{}\"{}", name, suggestion(name, names));
  size_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc() || end != digits.end() || number > kLargestBound)
    fail("--scope: {} takes a whole number from 0 to {}, not \"{}\"", name, kLargestBound, digits);
  if (name == "depth") {
    scope.depth = number;
  } else {
    (name == "size" ? scope.size : scope.steps) = number;
  }
}

void read_values(Scope& scope, const std::string& text) try {
  const Value values = parse_json(text);
  if (!values.is(Kind::List) || values.list().empty()) fail("this is no list with something in it");
  for (const Value& value : values.list()) {
    if (!is_number(value) && !value.is(Kind::String)) fail("{} is neither", to_json(value));
    List& kept = is_number(value) ? scope.numbers : scope.words;
    if (std::ranges::count(kept, value) == 0) kept.push_back(value);
  }
} catch (const Error& error) {
  fail(R"(--values takes a JSON list of numbers and strings, such as [0, 99.5, "EU"]: {})", error.what());
}

}  // namespace

Scope parse_scope(const std::string& bounds, const std::string& alphabet, const std::string& values) {
  Scope scope;
  for (const std::string& bound : bounds.empty() ? std::vector<std::string>() : split(bounds, ','))
    read_bound(scope, bound);
  if (!is_utf8(alphabet)) fail("--alphabet is not UTF-8");
  if (!alphabet.empty()) {
    std::u32string& characters = scope.alphabet.emplace();
    std::ranges::copy_if(code_points(alphabet), std::back_inserter(characters),
                         [&](char32_t c) { return characters.find(c) == characters.npos; });
  }
  if (!values.empty()) read_values(scope, values);
  return scope;
}

}  // namespace understudy
