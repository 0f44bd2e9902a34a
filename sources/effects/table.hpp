// What each built-in and library function does. The rows come from builtins/*.yml and from the user's own table;
// docs/effects.md gives their keys.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <unordered_map>

#include "sources/effects/effect.hpp"

namespace understudy {
class YamlNode;
}

namespace understudy::effects {

struct Builtin {
  std::vector<Allowance> call, read, write;  // a scope may be $0, $1, ..., $this or $name
  bool is_value = false;                     // a property, of the type `returns`
  std::string bare;     // `call` applies only without arguments: "true", or "new" if a call without `new` always has it
  bool shares = false;  // the result may be its receiver or first argument itself
  bool shared = false;  // `call` applies only to a handle that another function opened
  std::string returns;
  bool promise = false;
  std::string stores;    // "", "last", "all", "elements", "members", "produced", "unknown" or "traps"
  std::string callback;  // "", "now", "fold", "memo", "later", "promise" or "executor"
  std::string at;        // the argument that must be a function: an index, "last" or a keyword
  std::optional<std::string> alias;
  std::string base;                    // of an error class
  std::vector<std::string> release;    // the methods or functions that release what it returns
  std::string implicit;                // the methods that it calls on its receiver and arguments
  std::vector<std::string> accessors;  // the members of a descriptor that hold a getter, a setter and a value
};

// The text of builtins/LANGUAGE.yml.
std::string_view builtin_rows(std::string_view language);

class Table {
 public:
  // `language` is "javascript", "python" or "ruby". `extension` may be empty.
  Table(std::string_view language, const fs::path& extension);

  // "fs.readFile", or "Array#push" for a method. Falls back on a row whose name ends in `*`.
  const Builtin* find(std::string_view path) const;
  const Builtin* exactly(std::string_view path) const;
  // The path of the method that a call of `name` on a receiver of unknown type is taken for; else empty.
  std::string_view guess(std::string_view name) const;

 private:
  void add(const YamlNode& row);

  std::deque<Builtin> rows_;
  std::deque<std::string> paths_;
  std::unordered_map<std::string_view, const Builtin*> by_path_;
  std::unordered_map<std::string_view, std::string_view> guesses_;
};

}  // namespace understudy::effects
