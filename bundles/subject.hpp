// A subject: a module, class or object whose behaviour is recorded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bundles/expression.hpp"

namespace understudy {

class YamlNode;

struct Operation {
  std::string name;
  std::vector<std::string> parameters;
  // Inferred from the examples; docs/bundle.md has the notation.
  std::vector<std::string> args;
  std::string returns;
  std::vector<std::string> errors;
  uint64_t examples = 0;  // calls, in traces too
  std::string place;      // where boundary.yml names it, if it does
};

struct Subject {
  std::string name;
  std::string target;  // empty for the top-level functions
  // In a boundary, empty means every public one.
  std::vector<Operation> operations;
  std::optional<Expression> state;
  bool stateful = false;
  std::string place;

  const Operation* find(std::string_view operation) const;
  Operation* find(std::string_view operation);
  std::vector<std::string> operation_names() const;
};

const Subject* find_subject(const std::vector<Subject>& subjects, std::string_view name);
// Throws an Error, with a suggestion, if there is none.
const Operation& find_operation(const std::vector<Subject>& subjects, std::string_view subject, std::string_view name);
std::vector<std::string> subject_names(const std::vector<Subject>& subjects);

// Reads all but the operations, which a boundary lists and a bundle describes.
Subject read_subject(const YamlNode& node);

}  // namespace understudy
