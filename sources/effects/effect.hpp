// An effect, and the declared bounds that may allow it. docs/effects.md gives the notation.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bundles/files.hpp"

namespace understudy::effects {

// The scope of an effect whose argument is no literal, and of one that was declared with none.
inline constexpr std::string_view kComputed = "?", kEverything = "**";

struct Effect {
  std::string name;
  std::vector<std::string> scopes;  // none or one; Fetch has its method and its URL
  std::vector<std::string> bases;   // of the class that is thrown

  bool is_computed() const;
  // As a bound would allow it: `FsRead<"a.txt">`, or the bare name if the scope is computed.
  std::string text() const;
};

// One member of a bound.
struct Allowance {
  std::string name;
  std::vector<std::vector<std::string>> scopes;  // the choices for each; none allows all

  // One for each choice.
  std::vector<Effect> effects() const;
};

// "Console | Env<"A" | "B">", or "none". Throws an Error that gives the cause alone.
std::vector<Allowance> parse_bound(std::string_view text);

// Throws an Error if it looks like a built-in effect, mistyped, or names a method or an anchor that does not exist.
void check_spelling(const Allowance& allowance);
// Otherwise it is one that users define.
bool is_built_in(std::string_view effect);
size_t scope_count(std::string_view effect);

enum class Fit { No, Unsure, Yes };

// `file` holds the bound, and places its anchors.
Fit fit(const Effect& effect, const Allowance& allowance, const fs::path& file);

// "a.example:443" for a URL; a bare host stays as it is. kComputed for a relative URL.
std::string host_of(std::string_view url);

}  // namespace understudy::effects
