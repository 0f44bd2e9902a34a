#include "bundles/credentials.hpp"

#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>

#include "bundles/text.hpp"

namespace understudy {
namespace {

using Text = std::string_view;

bool has(Text text, int (*sort)(int)) {
  return std::ranges::any_of(text, [&](unsigned char c) { return sort(c); });
}

bool among(char c, Text characters) { return std::ranges::find(characters, c) != characters.end(); }

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) || among(c, "_-."); }

const RE2& token_shapes() {
  static const RE2 shapes(
      R"((\b(?:AKIA|ASIA)[A-Z0-9]{16}|\bgh[pousr]_\w{20,}|\bgithub_pat_\w{20,}|\bglpat-[\w-]{20,}|\bnpm_\w{30,})"
      R"(|\bxox[abeprs]-[\w-]{10,}|\b[sr]k_(?:live|test)_\w{10,}|\bsk-[\w-]{20,}|\bAIza[\w-]{35}|\bwhsec_\w{20,})"
      R"(|\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*PRIVATE KEY-----)?))"
      R"(|\bBearer ([\w.~+/-]{16,}=*)|://[^/:@\s]*:([^/@\s]+)@)",
      RE2::Latin1);
  return shapes;
}

// Every shape has a long word, a URL or a row of dashes; most text has none, and so skips the pattern.
bool may_hold_token(Text text) {
  size_t run = 0;
  for (const char c : text) {
    run = c > ' ' && c != ',' ? run + 1 : 0;
    if (run >= 10) return true;
  }
  return false;
}

void add_tokens(Text text, std::vector<Embedded>& found) {
  if (!may_hold_token(text)) return;
  re2::StringPiece rest(text.data(), text.size());
  std::array<re2::StringPiece, 4> groups;
  while (token_shapes().Match(rest, 0, rest.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
    const re2::StringPiece token =
        *std::find_if(groups.begin() + 1, groups.end() - 1, [](auto group) { return !group.empty(); });
    found.push_back({{token.data(), token.size()}, false});
    rest.remove_prefix(token.data() + token.size() - rest.data());
  }
}

// `--no-password` and `--ask-password` take no value.
Naming naming_of_option(Text word) {
  const size_t start = word.find_first_not_of('-');
  if (start == 0 || start > 2 || !std::ranges::all_of(word, is_in_name)) return Naming::Ordinary;
  const auto leads = [&](Text verb) { return word.substr(start).starts_with(verb); };
  constexpr std::array kSwitches = {"no-", "ask-", "show-", "hide-", "prompt-", "with-", "without-"};
  return std::ranges::any_of(kSwitches, leads) ? Naming::Ordinary : naming(word);
}

// Where a word might as well be prose or code.
Naming doubted(Naming named) { return named == Naming::Credential ? Naming::CredentialUnlessWord : named; }

bool starts_with_setting(Text text) {
  const auto end = std::ranges::find_if_not(text.substr(0, 64), is_in_name);
  return end != text.begin() && end != text.end() && *end == '=';
}

// A password may hold any mark, so one ends it only where something else plainly starts.
Text unquoted_value(Text rest, bool spaces) {
  size_t end = 0;
  for (; end < rest.size() && static_cast<unsigned char>(rest[end]) >= ' '; ++end) {
    const Text after = rest.substr(end + 1);
    const bool last = after.empty() || static_cast<unsigned char>(after[0]) <= ' ';
    if (rest[end] == ' ' && (!spaces || last || among(after[0], "-#") || starts_with_setting(after))) break;
    if (among(rest[end], ";&,") && (last || starts_with_setting(after))) break;
    if (rest[end] == ';' && starts_with_setting(after.substr(after.substr(0, 16).find(' ') + 1))) break;
    if (among(rest[end], "\"')]}") && (last || among(after[0], ",;)]}>"))) break;
  }
  return rest.substr(0, end);
}

Text quoted_value(Text rest) {
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
  return rest.substr(1, end - 1);
}

// "${PASSWORD}", "%(password)s", "<secret>" and "****" stand where a secret would.
bool is_placeholder(Text value) {
  const bool variable = value.starts_with('$') && !has(value, islower) && is_plain_word(value.substr(1));
  const bool braced = (value.starts_with('{') && !has(value, isdigit)) || value.starts_with("${");
  return variable || braced || value.starts_with("%(") || value.starts_with('<') || !has(value, isalnum);
}

// The secret that the sign at `at` gives to the name before it, if any. The sign is `=`, `:` or an option's space.
Text assigned_at(Text text, size_t at) {
  size_t end = at;
  while (end > 0 && text[end - 1] == ' ') --end;
  if (end > 0 && among(text[end - 1], "\"'")) --end;
  size_t start = end;
  while (start > 0 && is_in_name(text[start - 1])) --start;
  const Text name = text.substr(start, end - start);
  Naming named = text[at] == ' ' ? naming_of_option(name) : naming(name);
  if (named == Naming::Ordinary) return {};

  Text rest = text.substr(at + 1);
  if (text[at] == '=' && rest.starts_with('>')) rest.remove_prefix(1);
  const bool tight = text[at] == '=' && end == at && !rest.starts_with(' ');
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (rest.empty() || among(rest[0], tight ? "=" : "=:-[")) return {};
  const bool quoted = among(rest[0], "\"'");
  const size_t scheme = quoted ? 0 : scheme_length(rest);
  const bool stands_alone = tight && (start == 0 || among(text[start - 1], "\n;"));
  const Text value = quoted ? quoted_value(rest) : unquoted_value(rest.substr(scheme), stands_alone);
  if (!quoted && !tight) named = value.find('(') == Text::npos ? doubted(named) : Naming::Ordinary;
  return is_credential(named, value) && !is_placeholder(value) ? value : Text();
}

// The secret in `<password>X</password>`, where `at` is the first `>`.
Text enclosed_at(Text text, size_t at) {
  size_t start = at;
  while (start > 0 && is_in_name(text[start - 1])) --start;
  const Naming named =
      start > 0 && among(text[start - 1], "<:") ? naming(text.substr(start, at - start)) : Naming::Ordinary;
  if (named == Naming::Ordinary) return {};
  const Text rest = text.substr(at + 1);
  const Text value = rest.substr(0, rest.find('<'));
  return rest.substr(value.size()).starts_with("</") && is_credential(named, value) && !is_placeholder(value) ? value
                                                                                                              : Text();
}

// The values of the credentials in this process's environment, which a program may pass on under any name.
void add_inherited(Text text, std::vector<Embedded>& found) {
  static const std::vector<std::string> inherited = [] {
    std::vector<std::string> values;
    for (char** entry = environ; *entry; ++entry) {
      const Text setting = *entry, name = setting.substr(0, setting.find('='));
      const Text value = setting.substr(std::min(name.size() + 1, setting.size()));
      if (value.size() >= kShortestEmbedded && is_credential(doubted(naming(name)), value)) values.emplace_back(value);
    }
    return values;
  }();
  for (const std::string& value : inherited) {
    for (size_t at = 0; (at = text.find(value, at)) != Text::npos; at += value.size())
      found.push_back({text.substr(at, value.size()), false});
  }
}

bool looks_random(Text text) {
  return text.size() >= 16 && has(text, isdigit) && has(text, isalpha) && !has(text, isspace);
}

bool is_random_cookie(Text cookie) {
  return starts_with_setting(trimmed(cookie)) && looks_random(cookie.substr(cookie.find('=') + 1));
}

Naming naming_by_ending(Text name) {
  static const std::set<std::string, std::less<>> credentials = {
      "passwd",       "passphrase",  "secret",     "authorization", "credential", "apikey",        "secretkey",
      "accesskey",    "privatekey",  "signingkey", "accesstoken",   "authtoken",  "apitoken",      "refreshtoken",
      "sessiontoken", "bearertoken", "cardnumber", "secretkeybase", "masterkey",  "encryptionkey", "cvv",
      "cvc"};
  static const std::set<std::string, std::less<>> repetitions = {"confirmation", "confirm", "again", "repeat"};
  const bool plural = (name.back() | 0x20) == 's';
  std::string ending;
  for (size_t at = name.size(); at-- > 0 && ending.size() < 14;) {
    const unsigned char c = name[at];
    if (!std::isalnum(c)) continue;
    ending.insert(ending.begin(), static_cast<char>(std::tolower(c)));
    const Text singular = Text(ending).substr(0, ending.size() - (plural ? 1 : 0));
    if (singular == "password") return Naming::Credential;  // PGPASSWORD is one word
    const unsigned char before = at == 0 ? '_' : name[at - 1];
    if (std::isalnum(before) && !(std::isupper(c) && !std::isupper(before))) continue;
    if (credentials.contains(singular)) return Naming::Credential;
    if (ending == "pwd" || ending == "pass") return Naming::CredentialUnlessWord;
    if (repetitions.contains(ending)) return naming(name.substr(0, at - (std::isalnum(before) || at == 0 ? 0 : 1)));
  }
  return ending.ends_with("token") || ending.ends_with("cookie") ? Naming::CredentialIfRandom : Naming::Ordinary;
}

}  // namespace

Naming naming(Text name) {
  if (name.ends_with('1') || name.ends_with('2')) name.remove_suffix(1);
  const bool possible =
      name.size() >= 3 && name.size() <= 256 && among(static_cast<char>(name.back() | 0x20), "detnlsyrvcm");
  return possible ? naming_by_ending(name) : Naming::Ordinary;
}

Naming naming_of_next(Text word, Text next, bool in_pair) {
  if (word.starts_with('-')) return next.starts_with('-') ? Naming::Ordinary : naming_of_option(word);
  const Naming named = in_pair ? naming(word) : Naming::Ordinary;
  return named != Naming::Ordinary && std::ranges::all_of(word, is_in_name) ? doubted(named) : Naming::Ordinary;
}

bool is_credential(Naming named, Text text) {
  if (text.size() < kShortestSecret) return false;
  switch (named) {
    case Naming::Credential: return true;
    case Naming::CredentialUnlessWord: return has(text, isalpha) && !is_plain_word(text) && !text.starts_with('/');
    case Naming::CredentialIfRandom:
      return looks_random(text) ||
             (text.find("; ") != Text::npos && std::ranges::any_of(split(text, ';'), is_random_cookie));
    default: return false;
  }
}

bool is_plain_word(Text text) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) || among(static_cast<char>(c), "_-. "); };
  return std::ranges::all_of(text, is_letter) && !(has(text, islower) && has(text.substr(1), isupper));
}

size_t scheme_length(Text text) {
  for (const Text scheme : {"Basic ", "Bearer ", "Token "}) {
    if (text.starts_with(scheme)) return scheme.size();
  }
  return 0;
}

std::vector<Embedded> secrets_within(Text text) {
  std::vector<Embedded> found;
  add_tokens(text, found);
  add_inherited(text, found);
  bool in_option = false;
  for (size_t at = 1; at + kShortestSecret < text.size(); ++at) {
    const char c = text[at];
    in_option = in_option || (c == '-' && text[at - 1] == '-');
    if (c != '=' && c != ':' && c != '>' && !(c == ' ' && std::exchange(in_option, false))) continue;
    const Text value = c == '>' ? enclosed_at(text, at) : assigned_at(text, at);
    if (value.empty()) continue;
    found.push_back({value, true});
    at = value.data() + value.size() - text.data();
  }
  if (found.size() < 2) return found;

  std::ranges::stable_sort(found, {}, [](const Embedded& each) { return each.text.data(); });
  std::vector<Embedded> apart;
  for (const Embedded& each : found) {
    if (apart.empty() || each.text.begin() >= apart.back().text.end()) {
      apart.push_back(each);
    } else {
      apart.back() = {{apart.back().text.begin(), std::max(apart.back().text.end(), each.text.end())}, false};
    }
  }
  return apart;
}

}  // namespace understudy
