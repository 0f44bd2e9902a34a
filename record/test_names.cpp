#include "record/test_names.hpp"

#include <map>

#include "bundles/credentials.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

std::string as_pytest_spells(const std::string& secret) {
  std::string spelt;
  for (const uint32_t c : code_points(secret)) {
    if (c < 128) {
      spelt.append(c == '\\' ? 2 : 1, static_cast<char>(c));
    } else {
      spelt += fmt::format("\\{}{:0{}x}",
                           c < 0x100     ? 'x'
                           : c < 0x10000 ? 'u'
                                         : 'U',
                           c,
                           c < 0x100     ? 2
                           : c < 0x10000 ? 4
                                         : 8);
    }
  }
  return spelt;
}

class Hider {
 public:
  explicit Hider(const Secrets& secrets) {
    for (const std::string& secret : secrets) {
      if (secret.size() < kShortestSecret) continue;
      for (const std::string& spelt : {secret, as_pytest_spells(secret)}) {
        spellings_.insert(spelt);
        lengths_.insert(spelt.size());
      }
    }
  }

  std::string hidden(std::string name) const {
    for (size_t at = name.find(':') + 1; at < name.size(); ++at) {
      if (const size_t length = secret_at(name, at)) name.replace(at, length, "***");
    }
    return name;
  }

 private:
  // A password such as "test" leaves the test's own name alone: a plain word counts only among the parameters.
  size_t secret_at(std::string_view name, size_t at) const {
    const auto joins = [&](size_t place) {
      return place < name.size() && std::isalnum(static_cast<unsigned char>(name[place]));
    };
    if (joins(at - 1)) return 0;
    for (const size_t length : lengths_) {
      const std::string_view part = name.substr(at, length);
      if (part.size() < length || joins(at + length) || !spellings_.contains(part)) continue;
      if (!is_plain_word(part) || name.find_first_of("[(\"'") < at) return length;
    }
    return 0;
  }

  std::set<std::string, std::less<>> spellings_;
  std::set<size_t, std::greater<>> lengths_;
};

}  // namespace

void hide_in_test_names(ExampleSet& examples, const Secrets& secrets) {
  if (secrets.empty()) return;
  const Hider hider(secrets);
  std::map<std::string_view, std::string> names;  // both as JSON
  std::string changed;
  ExampleText text;
  for (size_t i = 0; i < examples.size(); ++i) {
    const std::string_view line = examples[i];
    text.scan(line);
    const auto [name, is_new] = names.try_emplace(text.from);
    if (is_new) name->second = to_json(hider.hidden(parse_json(text.from).string()));
    if (name->second == text.from) continue;
    changed.append(line.begin(), text.from.begin()).append(name->second).append(text.from.end(), line.end()) += '\n';
    examples.remove(i);
  }
  examples.add_lines(std::move(changed));
  examples.sort();
}

}  // namespace understudy
