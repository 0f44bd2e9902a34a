// The methods that search a string for a regular expression or for other text: match, replace, split and their kin.
#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/expression/pattern.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

// The whole match, then its groups.
using Match = std::vector<std::string_view>;

// The receiver, searched for the first argument.
class Search {
 public:
  explicit Search(Call& call) : call_(call), pattern_(call.pattern(0)), text_(require_text(*call.self())) {
    if (pattern_ != nullptr) return;
    needle_ = call.text(0);
    // These can match half of a surrogate pair, so each half must stand alone.
    if (needle_.empty() || !is_utf8(needle_)) {
      text_ = halved(text_);
      needle_ = halved(needle_);
    }
  }

  std::string_view text() const { return text_; }
  const Pattern* pattern() const { return pattern_; }
  size_t begin(const Match& match) const { return match[0].data() - text_.data(); }
  size_t end(const Match& match) const { return begin(match) + match[0].size(); }
  size_t units_before(const Match& match) const { return to_utf16(text().substr(0, begin(match))).size(); }

  // Empty when there are no more.
  Match next() {
    if (from_ > text_.size()) return {};
    call_.budget().step();
    Match match;
    if (pattern_ != nullptr) {
      match = pattern_->match(text_, from_);
    } else if (const size_t at = text_.find(needle_, from_); at != std::string::npos) {
      match = {text().substr(at, needle_.size())};
    }
    if (match.empty()) return match;
    from_ = end(match) + (match[0].empty() ? 1 : 0);
    while (from_ < text_.size() && (text_[from_] & 0xC0) == 0x80) ++from_;
    return match;
  }

 private:
  static std::string halved(std::string_view text) {
    const std::u16string units = to_utf16(text);
    return from_code_points(std::u32string(units.begin(), units.end()));
  }

  Call& call_;
  const Pattern* pattern_;
  std::string text_;
  std::string needle_;
  size_t from_ = 0;
};

// Joins again what Search halved.
std::string mended(std::string_view text) {
  return text.find('\xED') == std::string_view::npos ? std::string(text) : from_utf16(to_utf16(text));
}

List groups_of(const Match& match) {
  List groups;
  for (const std::string_view group : match)
    groups.push_back(group.data() != nullptr ? mended(group) : undefined_value());
  return groups;
}

// What the `$` before `rest` stands for in a replacement. Takes the rest of its spelling off `rest`.
std::string_view take_reference(std::string_view& rest, const Search& search, const Match& match) {
  const auto taking = [&](size_t count, std::string_view meaning) {
    rest.remove_prefix(count);
    return meaning;
  };
  if (rest.starts_with('$')) return taking(1, "$");
  if (rest.starts_with('&')) return taking(1, match[0]);
  if (rest.starts_with('`')) return taking(1, search.text().substr(0, search.begin(match)));
  if (rest.starts_with('\'')) return taking(1, search.text().substr(search.end(match)));
  for (size_t digits = count_digits(rest.substr(0, 2), 10); digits > 0; --digits) {
    const size_t group = std::stoul(std::string(rest.substr(0, digits)));
    if (group > 0 && group < match.size()) return taking(digits, match[group]);
  }
  const size_t close = rest.starts_with('<') ? rest.find('>') : std::string_view::npos;
  if (close == std::string_view::npos || search.pattern() == nullptr) return "$";
  const auto& names = search.pattern()->group_names();
  if (names.empty()) return "$";
  const auto named = names.find(std::string(rest.substr(1, close - 1)));
  return taking(close + 1, named == names.end() ? "" : match[named->second]);
}

void append_replacement(std::string& out, Call& call, const Search& search, const Match& match) {
  if (call.is_function(1)) {
    List values = groups_of(match);
    call.budget().scan(search.begin(match));
    values.emplace_back(search.units_before(match));
    std::vector<const Value*> arguments;
    for (const Value& value : values) arguments.push_back(&value);
    arguments.push_back(&*call.self());
    append_text(out, scalar_text(*call.apply(1, arguments)));
    return;
  }
  for (std::string_view rest = call.text(1); !rest.empty();) {
    const std::string_view plain = rest.substr(0, rest.find('$'));
    rest.remove_prefix(std::max<size_t>(plain.size(), 1));
    append_text(out, plain.empty() ? take_reference(rest, search, match) : plain);
  }
}

void require_global(const Call& call) {
  if (call.pattern(0) != nullptr && !call.pattern(0)->is_global()) fail("this regular expression needs the flag g");
}

Held replace(Call& call, bool all) {
  Search search(call);
  std::string out;
  size_t copied = 0;
  for (Match match = search.next(); !match.empty(); match = all ? search.next() : Match()) {
    append_text(out, search.text().substr(copied, search.begin(match) - copied));
    append_replacement(out, call, search, match);
    copied = search.end(match);
  }
  return mended(out.append(search.text().substr(copied)));
}

Held split(Call& call) {
  if (!call.has(0)) return List{*call.self()};
  Search search(call);
  List parts;
  size_t copied = 0;
  for (Match match = search.next(); !match.empty(); match = search.next()) {
    if (search.text().empty()) return parts;
    if (search.end(match) == copied || search.begin(match) == search.text().size()) continue;
    parts.emplace_back(mended(search.text().substr(copied, search.begin(match) - copied)));
    std::ranges::move(groups_of({match.begin() + 1, match.end()}), std::back_inserter(parts));
    copied = search.end(match);
  }
  parts.emplace_back(mended(search.text().substr(copied)));
  if (const int64_t limit = call.integer(1, -1); limit >= 0) parts.resize(std::min<size_t>(limit, parts.size()));
  return parts;
}

Held match_all(Call& call, bool with_groups) {
  require_global(call);
  Search search(call);
  List found;
  for (Match match = search.next(); !match.empty(); match = search.next()) {
    found.push_back(with_groups ? Value(groups_of(match)) : Value(match[0]));
  }
  return found.empty() && !with_groups ? Value() : Value(std::move(found));
}

Value first_match(const Pattern& pattern, const std::string& text) {
  const Match match = pattern.match(text, 0);
  return match.empty() ? Value() : groups_of(match);
}

constexpr auto kTextMethods = std::to_array<Builtin>({
    {"match", "r",
     [](Call& call) -> Held {
       if (call.pattern(0)->is_global()) return match_all(call, false);
       return first_match(*call.pattern(0), require_text(*call.self()));
     }},
    {"matchAll", "r", [](Call& call) { return match_all(call, true); }},
    {"replace", "RF",
     [](Call& call) { return replace(call, call.pattern(0) != nullptr && call.pattern(0)->is_global()); }},
    {"replaceAll", "RF",
     [](Call& call) {
       require_global(call);
       return replace(call, true);
     }},
    {"search", "r",
     [](Call& call) -> Held {
       Search search(call);
       const Match match = search.next();
       return match.empty() ? Value(-1) : Value(search.units_before(match));
     }},
    {"split", "|Rv", split},
});

constexpr auto kRegexMethods = std::to_array<Builtin>({
    {"exec", "v", [](Call& call) -> Held { return first_match(call.self_pattern(), call.text(0)); }},
    {"test", "v", [](Call& call) -> Held { return !call.self_pattern().match(call.text(0), 0).empty(); }},
});

}  // namespace

std::vector<Family> matching_builtins() { return {{Receiver::Text, kTextMethods}, {Receiver::Regex, kRegexMethods}}; }

}  // namespace understudy::expressions
