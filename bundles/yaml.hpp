// YAML for configuration and for a bundle's head. Every node knows its place, so that every complaint can name it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/error.hpp"
#include "bundles/value.hpp"

namespace understudy {

class YamlNode {
 public:
  // `file` is for messages. Duplicate keys, a second document and runaway aliases are errors.
  static YamlNode parse(std::string_view text, const std::string& file);

  bool is_null() const { return shape_ == Shape::Null; }
  bool is_mapping() const { return shape_ == Shape::Mapping; }
  // Its key, if it is a member of a mapping.
  const std::string& key() const { return key_; }
  // "file:line:column" of its key, or else of itself.
  const std::string& place() const { return place_; }
  [[noreturn]] void reject(std::string_view cause) const;

  // Each of these rejects a node of another shape. Null counts as an empty mapping or list, and a scalar as a list of
  // one.
  const std::vector<YamlNode>& members() const;
  std::vector<YamlNode> items() const;
  std::string text() const;
  std::vector<std::string> texts() const;
  bool boolean() const;
  double number() const;
  Value value() const;

  // Rejects any other key, with a suggestion.
  void allow_only(const std::vector<std::string>& keys) const;
  const YamlNode* find(std::string_view key) const;
  // A null node if there is no such member.
  const YamlNode& operator[](std::string_view key) const;
  const YamlNode& required(std::string_view key) const;
  std::string text_or(std::string_view key, std::string_view otherwise = "") const;
  bool flag(std::string_view key) const;

  // Runs `read`, and gives any Error from it this node's place.
  template <typename Read>
  auto placing(Read read) const {
    try {
      return read();
    } catch (const Error& error) {
      reject(error.what());
    }
  }

 private:
  friend class YamlConverter;
  enum class Shape { Null, Plain, Quoted, List, Mapping };

  [[noreturn]] void expected(std::string_view what) const;

  Shape shape_ = Shape::Null;
  std::string key_, place_, scalar_;
  std::vector<YamlNode> children_;
};

// Without the members, at any depth, that are null or empty.
Value without_blanks(const Value& value);

// The members of a block mapping, which any YAML reader loads to the same values.
std::string to_yaml(const Record& members, size_t indent = 0);

}  // namespace understudy
