// What a program says of itself in reply to $hello. Only a shim need say any of it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

struct Greeting {
  // Each operation, with its parameters' names.
  using Operations = std::map<std::string, std::vector<std::string>, std::less<>>;

  std::string language, runtime;
  bool keywords = true;
  bool observes = false;
  std::map<std::string, std::string> names;  // top-level names, with their kinds
  // A subject that is not here is taken on trust. One without a value does not exist.
  std::map<std::string, std::optional<Operations>> subjects;
  std::vector<std::string> files;

  // Throws an Error, placed at `place`, unless the program has the subject. Returns nullptr if it does not say.
  const Operations* operations_of(const std::string& subject, const std::string& target,
                                  const std::string& place) const;
};

Greeting read_greeting(const Value& reply);

// One spelling for each language: "python" is "python3", and "node" is "javascript".
std::string language_name(std::string name);

template <typename Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace understudy
