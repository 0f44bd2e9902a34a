#include "sources/effects/effect.hpp"

#include <algorithm>
#include <cctype>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/syntax.hpp"

namespace understudy::effects {
namespace {

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names = split(
      "Console Random Clock Timer FsRead FsWrite Fetch Net Env Run Sys Mutate Throw Dom CookieRead CookieWrite "
      "LocalStorageRead LocalStorageWrite",
      ' ');
  return names;
}

bool is_word_character(unsigned char c) {
  return std::isalnum(c) || c >= 0x80 || std::string_view("_$.:#@").find(static_cast<char>(c)) != std::string::npos;
}

class BoundParser {
 public:
  explicit BoundParser(std::string_view text) : rest_(text) {}

  std::vector<Allowance> bound() {
    if (trimmed(rest_) == "none") return {};
    std::vector<Allowance> members = {member()};
    while (take('|')) members.push_back(member());
    if (!rest_.empty()) fail("expected `|` before `{}`", rest_);
    return members;
  }

 private:
  bool take(char wanted) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string word(std::string_view what) {
    rest_ = trimmed(rest_);
    const auto* end = std::ranges::find_if_not(rest_, is_word_character);
    std::string found(rest_.begin(), end);
    if (found.empty()) fail("expected {} {}", what, rest_.empty() ? "at the end" : fmt::format("before `{}`", rest_));
    rest_.remove_prefix(found.size());
    return found;
  }

  std::string scope() {
    for (const char quote : {'"', '\''}) {
      if (!take(quote)) continue;
      std::string text;
      for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
        if (rest_.starts_with('\\')) rest_.remove_prefix(1);
        if (rest_.empty()) fail("a quotation mark is not closed");
        text += rest_[0];
      }
      rest_.remove_prefix(1);
      return text;
    }
    const std::string first = word("a scope");
    return first == "typeof" ? word("a variable") : first;
  }

  Allowance member() {
    Allowance allowance{word("an effect or `none`")};
    if (allowance.name == "none") fail("`none` stands alone");
    if (!take('<')) return allowance;
    for (bool more = true; more; more = take(',')) {
      allowance.scopes.push_back({scope()});
      while (take('|')) allowance.scopes.back().push_back(scope());
    }
    if (!take('>')) fail("expected `>` after the scope of {}", allowance.name);
    if (is_built_in(allowance.name) && allowance.scopes.size() > scope_count(allowance.name))
      fail("{} takes {}", allowance.name, counted(scope_count(allowance.name), "scope"));
    return allowance;
  }

  std::string_view rest_;
};

// With `slashes`, `*` stops at one. Stars in `text` stand for a declared pattern, which only as many stars cover.
bool glob_matches(std::string_view pattern, std::string_view text, bool slashes) {
  std::vector<bool> reached(text.size() + 1);
  reached[0] = true;
  while (!pattern.empty()) {
    const size_t stars = std::min(pattern.find_first_not_of('*'), pattern.size());
    std::vector<bool> next(reached.size());
    // `a/**/b` matches `a/b`.
    const bool optional_folder = slashes && stars > 1 && pattern.substr(stars).starts_with('/');
    bool open = false;
    for (size_t i = 0; i <= text.size(); ++i) {
      const bool stops = i > 0 && slashes && stars == 1 && (text[i - 1] == '/' || text.substr(i - 1, 2) == "**");
      open = reached[i] || (open && !stops);
      next[i] = stars == 0 ? i > 0 && reached[i - 1] && text[i - 1] == pattern[0] : open;
      if (optional_folder) next[i] = reached[i] || (open && text[i - 1] == '/');
    }
    pattern.remove_prefix(std::max<size_t>(stars, 1) + (optional_folder ? 1 : 0));
    reached = std::move(next);
  }
  return reached.back();
}

fs::path nearest_with(const fs::path& file, std::string_view marker) {
  for (fs::path folder = file.parent_path(); folder != folder.parent_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / marker)) return folder;
  }
  return fs::current_path();
}

// A relative path stays relative, as the program may run in any folder.
std::string normal_path(const std::string& path, const fs::path& file, bool relative) {
  const std::string anchor = path.substr(0, path.find('/'));
  fs::path start = anchor;
  if (anchor == "$SOURCE_DIR") start = file.parent_path();
  if (anchor == "$PACKAGE_ROOT") start = nearest_with(file, "package.json");
  if (anchor == "$WORKSPACE_ROOT") start = nearest_with(file, ".git");
  if (relative && start.is_absolute()) start = start.lexically_relative(fs::current_path());
  if (anchor == "$CWD") start = ".";
  if (anchor == "$TEMP") start = "/tmp";
  std::string normal = fs::path(start.native() + path.substr(anchor.size())).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal.starts_with('/') || normal == "." || (normal + "/").starts_with("../") ? normal : "./" + normal;
}

bool path_fits(const std::string& path, const std::string& pattern, const fs::path& file) {
  return std::ranges::any_of(std::vector{true, false}, [&](bool relative) {
    const std::string wanted = normal_path(pattern, file, relative), found = normal_path(path, file, relative);
    const bool climbs = wanted.size() > 3 && found.starts_with(wanted.substr(0, wanted.find('*')) + "..");
    return (glob_matches(wanted, found, true) && !climbs) || wanted == found + "/**";
  });
}

std::string normal_url(const std::string& url, bool keep_query) {
  const size_t query = std::min(url.find_first_of("?#"), url.size()), scheme = url.find("://");
  const size_t path = std::min(query, scheme < query ? url.find('/', scheme + 3) : 0);
  const std::string rest = fs::path(url.substr(path, query - path)).lexically_normal();
  return url.substr(0, path) + (rest.empty() ? "/" : rest) + (keep_query ? url.substr(query) : "");
}

Fit scope_fit(const Effect& effect, size_t index, const std::string& pattern, const fs::path& file) {
  if (pattern == kEverything) return Fit::Yes;
  const std::string scope = index < effect.scopes.size() ? effect.scopes[index] : std::string(kEverything);
  if (scope == kComputed) return Fit::Unsure;
  if (scope == kEverything) return Fit::No;
  bool fits = glob_matches(pattern, scope, false);
  if (effect.name.starts_with("Fs")) fits = path_fits(scope, pattern, file);
  if (effect.name == "Throw") fits = fits || std::ranges::count(effect.bases, pattern) > 0;
  if (effect.name == "Mutate") {
    fits = (scope + ".").starts_with(pattern + ".");
    if (!fits && pattern.starts_with(scope + ".")) return Fit::Unsure;
  }
  if (effect.name == "Net" && !fits) {
    if (pattern.starts_with(scope + ":")) return Fit::Unsure;
    fits = glob_matches(pattern + ":*", scope, false);
  }
  if (effect.name == "Fetch" && index == 1) {
    const bool query = pattern.find('?') != std::string::npos;
    fits = glob_matches(normal_url(pattern, query), normal_url(scope, query), true);
  }
  return fits ? Fit::Yes : Fit::No;
}

std::string scope_text(const Effect& effect, size_t index) {
  const std::string& scope = effect.scopes[index];
  if (scope == kComputed || scope == kEverything) return "\"**\"";
  const bool is_word = !scope.empty() && std::ranges::all_of(scope, is_word_character);
  if (is_word && effect.name == "Mutate") return "typeof " + scope;
  if (is_word && (is_among(effect.name, {"Throw", "Sys"}) || (effect.name == "Fetch" && index == 0))) return scope;
  std::string text = "\"";
  for (const char c : scope) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return text + "\"";
}

}  // namespace

bool Effect::is_computed() const { return std::ranges::count(scopes, kComputed) > 0; }

std::string Effect::text() const {
  std::vector<std::string> parts(scopes.size());
  for (size_t i = 0; i < scopes.size(); ++i) parts[i] = scope_text(*this, i);
  while (!parts.empty() && parts.back() == "\"**\"") parts.pop_back();
  return parts.empty() ? name : fmt::format("{}<{}>", name, joined(parts, ", "));
}

std::vector<Effect> Allowance::effects() const {
  std::vector<Effect> all = {{name}};
  for (const std::vector<std::string>& choices : scopes) {
    std::vector<Effect> longer;
    for (const Effect& effect : all) {
      for (const std::string& choice : choices) longer.emplace_back(effect).scopes.push_back(choice);
    }
    all = std::move(longer);
  }
  return all;
}

std::vector<Allowance> parse_bound(std::string_view text) { return BoundParser(text).bound(); }

void check_spelling(const Allowance& allowance) {
  const std::string& effect = allowance.name;
  for (const std::string& scope : allowance.scopes.empty() ? std::vector<std::string>() : allowance.scopes[0]) {
    const std::string anchor = scope.substr(0, scope.find('/'));
    if (is_among(effect, {"FsRead", "FsWrite"}) && anchor.starts_with('$') &&
        !is_among(anchor, {"$CWD", "$TEMP", "$WORKSPACE_ROOT", "$PACKAGE_ROOT", "$SOURCE_DIR"}))
      fail("there is no anchor {}; write $CWD, $TEMP, $WORKSPACE_ROOT, $PACKAGE_ROOT or $SOURCE_DIR", anchor);
    if (effect == "Fetch" && scope.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ*") != std::string::npos)
      fail("Fetch takes its methods first, in capitals, as in Fetch<GET, \"https://a.example/**\">");
  }
  if (is_built_in(effect) || effect.find('.') != std::string::npos) return;
  const std::string hint = suggestion(effect, built_in_names());
  if (hint.starts_with("; did you mean"))
    fail("there is no effect {}{} For one of your own, write app.{}", effect, hint, effect);
}

bool is_built_in(std::string_view effect) { return std::ranges::count(built_in_names(), effect) > 0; }

size_t scope_count(std::string_view effect) {
  if (is_among(effect, {"Console", "Random", "Clock", "Timer"})) return 0;
  return effect == "Fetch" ? 2 : 1;
}

Fit fit(const Effect& effect, const Allowance& allowance, const fs::path& file) {
  Fit worst = effect.name == allowance.name ? Fit::Yes : Fit::No;
  for (size_t i = 0; i < allowance.scopes.size() && worst != Fit::No; ++i) {
    Fit best = Fit::No;
    for (const std::string& pattern : allowance.scopes[i]) best = std::max(best, scope_fit(effect, i, pattern, file));
    worst = std::min(worst, best);
  }
  return worst;
}

std::string host_of(std::string_view url) {
  const size_t scheme = url.find("://");
  if (scheme == std::string_view::npos) return std::string(url.find('/') == std::string_view::npos ? url : kComputed);
  std::string host = lower_case(url.substr(scheme + 3, url.find_first_of("/?#\\", scheme + 3) - scheme - 3));
  host.erase(0, host.rfind('@') + 1);
  if (host.find(':') != std::string::npos && !host.ends_with(']')) return host;
  return host + (is_among(url.substr(0, scheme), {"https", "wss"}) ? ":443" : ":80");
}

}  // namespace understudy::effects
